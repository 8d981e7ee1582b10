/* MEME's text formats. Only "ALPHABET", "MOTIF" and "letter-probability matrix" lines and the rows
 * under the last matter, so the full output of MEME, STREME and DREME reads as the minimal form. */
#include "motif/draft.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool starts_with_word(const char *line, const char *word)
{
    return ms_starts_with(line, word) && strchr(" \t=", line[strlen(word)]);
}

static ms_status check_alphabet(const ms_lines *lines, ms_error *error)
{
    const char *rest = lines->text + strlen("ALPHABET");
    rest += strspn(rest, " \t=");
    if (strcmp(rest, "ACGT") == 0 || strcmp(rest, "ACGU") == 0 || strstr(rest, "DNA") ||
        strstr(rest, "RNA"))
        return MS_OK;
    return MS_FAIL_LINE(lines, error,
                        "the alphabet is %.40s; DNA or RNA motifs are needed, not protein", rest);
}

static ms_status read_header(ms_draft *draft, ms_error *error)
{
    char *rest = draft->lines->text + strlen("MOTIF");
    const char *id = ms_next_word(&rest);
    if (!id)
        return MS_FAIL_LINE(draft->lines, error, "MOTIF has no ID after it");
    /* MEME's full output goes on with "width = 18 sites = 14". */
    char *figures = strstr(rest, "width =");
    const char *name = rest + strspn(rest, " \t");
    if (figures) {
        *figures = '\0';
        name = ms_next_word(&rest);
    }
    return ms_draft_begin(draft, id, name, error);
}

/* The number after "key=" on the matrix's line. `value` stays as it is without such a key. */
static ms_status read_setting(const ms_draft *draft, const char *key, double *value,
                              ms_error *error)
{
    const char *line = draft->lines->text;
    for (const char *at = line + 1; (at = strstr(at, key)); at++) {
        const char *after = at + strlen(key);
        after += strspn(after, " \t");
        if (!strchr(" \t:", at[-1]) || *after != '=')
            continue;
        char word[64];
        after += 1 + strspn(after + 1, " \t");
        snprintf(word, sizeof word, "%.*s", (int)strcspn(after, " \t"), after);
        if (!ms_parse_real(word, value) || *value < 0)
            return MS_FAIL_DRAFT(draft, error, "%s= is followed by '%s', which is no count", key,
                                 word);
        break;
    }
    return MS_OK;
}

static bool is_row(const char *line)
{
    return strchr("0123456789.+", line[0]) || (line[0] == '-' && line[1] != '-') ||
           strncasecmp(line, "nan", 3) == 0 || strncasecmp(line, "inf", 3) == 0;
}

/* Several numbers and nothing else. A lone one may end a wrapped line of MEME's full output. */
static bool is_only_numbers(const char *line)
{
    return line[strspn(line, "0123456789. \t")] == '\0' && strpbrk(line, " \t");
}

static ms_status read_row(ms_draft *draft, double sites, ms_error *error)
{
    char *rest = draft->lines->text;
    for (int base = 0; base < 4; base++) {
        const char *word = ms_next_word(&rest);
        if (!word)
            return MS_FAIL_DRAFT(draft, error, "a row has %d numbers, not 4", base);
        MS_TRY(ms_draft_set(draft, draft->width, base, word, error));
    }
    if (ms_next_word(&rest))
        return MS_FAIL_DRAFT(draft, error,
                             "a row has more than 4 numbers; is this a protein motif?");
    double *column = draft->counts[draft->width++];
    const double sum = ms_column_sum(column);
    if (fabs(sum - 1) > 0.1)
        return MS_FAIL_DRAFT(draft, error, "a row of probabilities sums to %g, not 1", sum);
    for (int base = 0; base < 4; base++)
        column[base] *= sites;
    return MS_OK;
}

/* Leaves the lines at the first one after the matrix. */
static ms_status read_matrix(ms_draft *draft, ms_error *error)
{
    double width = -1, sites = 0;
    if (draft->first_line == 0)
        return MS_FAIL_LINE(draft->lines, error, "a matrix without a MOTIF line before it");
    MS_TRY(read_setting(draft, "w", &width, error));
    MS_TRY(read_setting(draft, "nsites", &sites, error));
    MS_TRY(ms_lines_next(draft->lines, error));
    while (draft->lines->text && is_row(draft->lines->text)) {
        MS_TRY(read_row(draft, sites > 0 ? sites : MS_UNSTATED_SITES, error));
        MS_TRY(ms_lines_next(draft->lines, error));
    }
    if (width >= 0 && width != draft->width)
        return MS_FAIL_DRAFT(draft, error, "w= says %g rows, but there are %d", width,
                             draft->width);
    return ms_draft_end(draft, error);
}

ms_status ms_read_meme(ms_draft *draft, ms_error *error)
{
    ms_lines *lines = draft->lines;
    while (lines->text) {
        if (ms_starts_with(lines->text, "letter-probability")) {
            MS_TRY(read_matrix(draft, error));
            continue;
        }
        if (starts_with_word(lines->text, "ALPHABET")) {
            MS_TRY(check_alphabet(lines, error));
        } else if (starts_with_word(lines->text, "MOTIF")) {
            if (draft->first_line > 0)
                break;
            MS_TRY(read_header(draft, error));
        } else if (draft->first_line == 0 && draft->width > 0 && is_only_numbers(lines->text)) {
            return MS_FAIL_DRAFT(draft, error, "a row of numbers stands apart from its matrix");
        }
        MS_TRY(ms_lines_next(lines, error));
    }
    return draft->first_line > 0 ? ms_draft_end(draft, error) : MS_OK;
}
