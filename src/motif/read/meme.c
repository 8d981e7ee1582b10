/* MEME's text formats. Only the alphabet, the background, "MOTIF" lines and the matrices matter, so
 * the full output of MEME, STREME and DREME reads as the minimal form. */
#include "motif/read/draft.h"

#include "sequence/bases.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    ms_draft *draft;
    int order[4];          /* the base of each of a row's numbers */
    bool after_header;     /* the line before starts with '>' */
    bool may_skip_weights; /* the last motif had its probabilities first */
} meme_reader;

static ms_status read_alphabet(meme_reader *self, ms_error *error)
{
    const char *rest = self->draft->lines.text + strlen("ALPHABET");
    rest += strspn(rest, " \t=");
    const bool is_named = strstr(rest, "DNA") || strstr(rest, "RNA");
    int seen = 0;
    for (int i = 0; i < 4 && (is_named || strlen(rest) == 4); i++) {
        self->order[i] = is_named ? i : ms_encode_base(rest[i], false);
        seen |= 1 << self->order[i];
    }
    if (seen == 0xF)
        return MS_OK;
    return MS_FAIL_LINE(&self->draft->lines, error,
                        "the alphabet is %.40s; DNA or RNA motifs are needed, not protein", rest);
}

static bool starts_with_letter_and_number(const char *line)
{
    const char *after = line + 1 + strspn(line + 1, " \t");
    return ms_is_letter(line[0]) && after > line + 1 && (ms_is_digit(*after) || *after == '.');
}

static ms_status read_frequencies(ms_draft *draft, int *seen, ms_error *error)
{
    char *rest = draft->lines.text;
    for (const char *letter; (letter = ms_next_word(&rest));) {
        const int base = letter[1] ? MS_UNKNOWN : ms_encode_base(letter[0], false);
        if (base >= MS_UNKNOWN)
            return MS_FAIL_LINE(&draft->lines, error,
                                "the background has '%.40s'; DNA or RNA motifs are needed, not "
                                "protein",
                                letter);
        double *frequency = &draft->background[base];
        if (!ms_parse_real(ms_next_word(&rest), frequency) || *frequency < 0 || *frequency > 100)
            return MS_FAIL_LINE(&draft->lines, error, "the background has no frequency for %s",
                                letter);
        *seen |= 1 << base;
    }
    return MS_OK;
}

/* Leaves the lines at the first one after the frequencies. */
static ms_status read_background(ms_draft *draft, ms_error *error)
{
    const int64_t line = draft->lines.number;
    int seen = 0;
    MS_TRY(ms_draft_next_line(draft, error));
    while (draft->lines.text && starts_with_letter_and_number(draft->lines.text)) {
        MS_TRY(read_frequencies(draft, &seen, error));
        MS_TRY(ms_draft_next_line(draft, error));
    }
    if (seen == 0 || seen == 0xF)
        return MS_OK;
    return MS_FAIL(error, INPUT, "%s:%lld: the background needs a frequency for each of 4 bases",
                   draft->lines.cursor.name, (long long)line);
}

/* A motif that has only weights stays open, in case its probabilities follow. */
static ms_status end_motif(ms_draft *draft, ms_error *error)
{
    return draft->first_line > 0 ? ms_draft_end(draft, MS_WEIGHTS, 0, error) : MS_OK;
}

static ms_status read_header(ms_draft *draft, const char *rest, ms_error *error)
{
    MS_TRY(end_motif(draft, error));
    if (!*rest)
        return MS_FAIL_LINE(&draft->lines, error, "MOTIF has no ID after it");
    MS_TRY(ms_draft_begin(draft, error));
    MS_TRY(ms_draft_label(draft, &draft->id, rest, " \t", error));
    rest += draft->id.count;
    /* MEME's full output goes on with a tab and "width = 18 sites = 14". */
    const char *figures = strstr(rest, "\twidth =");
    rest += strspn(rest, " \t");
    return ms_draft_label(draft, &draft->name, figures && figures < rest ? "" : rest,
                          figures ? "\t" : "", error);
}

/* The number after "key=" on the matrix's line. `value` stays as it is without such a key. */
static ms_status read_setting(const ms_draft *draft, const char *key, double *value,
                              ms_error *error)
{
    const char *line = draft->lines.text;
    for (const char *at = line + 1; *at; at++) {
        if (!strchr(" \t:", at[-1]) || !ms_starts_with(at, key))
            continue;
        const char *after = at + strlen(key);
        after += strspn(after, " \t");
        if (*after != '=')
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

static ms_status read_row(meme_reader *self, ms_values kind, ms_error *error)
{
    ms_draft *draft = self->draft;
    const ms_row *row = &draft->row;
    if (draft->width == MS_MAX_WIDTH)
        return MS_FAIL_TOO_WIDE(draft, error);
    if (row->count != 4)
        return MS_FAIL_DRAFT(draft, error, "a row has %d numbers, not 4%s", row->count,
                             row->count >= 20 ? "; is this a protein motif?" : "");
    double *column = draft->values[draft->width++];
    for (int i = 0; i < 4; i++) {
        const ms_cell *cell = &row->cells[i];
        if (!cell->is_number || (kind == MS_WEIGHTS && cell->mark == ','))
            return MS_FAIL_DRAFT(draft, error, "'%.40s' is not a number", cell->text);
        if (kind == MS_PROBABILITIES && cell->value < 0)
            return MS_FAIL_DRAFT(draft, error,
                                 "%.40s is negative; log-odds go under 'log-odds matrix:'",
                                 cell->text);
        column[self->order[i]] = cell->value;
    }
    if (kind == MS_PROBABILITIES && !ms_sums_to_one(column))
        return MS_FAIL_DRAFT(draft, error, "a row of probabilities sums to %g, not 1",
                             ms_column_sum(column));
    return MS_OK;
}

/* Leaves the lines at the first one after the rows. */
static ms_status read_rows(meme_reader *self, ms_values kind, bool wanted, ms_error *error)
{
    ms_draft *draft = self->draft;
    for (;;) {
        MS_TRY(ms_draft_next_line(draft, error));
        const char *line = draft->lines.text;
        if (line && ms_line_is_comment(line))
            continue;
        if (!line || ms_line_after(line, "MOTIF") || strstr(line, "matrix"))
            return MS_OK;
        MS_TRY(ms_row_split(&draft->row, line, error));
        if (!ms_is_digit(line[0]) && !ms_row_is_data(&draft->row))
            return MS_OK;
        if (wanted)
            MS_TRY(read_row(self, kind, error));
    }
}

static ms_status read_matrix(meme_reader *self, ms_values kind, ms_error *error)
{
    ms_draft *draft = self->draft;
    double width = -1, sites = 0;
    if (draft->first_line == 0 && kind == MS_WEIGHTS && self->may_skip_weights) {
        self->may_skip_weights = false;
        return read_rows(self, kind, false, error);
    }
    if (draft->first_line == 0 || (kind == MS_WEIGHTS && draft->width > 0))
        return MS_FAIL_LINE(&draft->lines, error, "a matrix without a MOTIF line before it");
    self->may_skip_weights = kind == MS_PROBABILITIES && draft->width == 0;
    draft->width = 0;
    MS_TRY(read_setting(draft, "w", &width, error));
    MS_TRY(read_setting(draft, "nsites", &sites, error));
    if (width > MS_MAX_WIDTH)
        return MS_FAIL_TOO_WIDE(draft, error);
    MS_TRY(read_rows(self, kind, true, error));
    if (width >= 0 && width != draft->width)
        return MS_FAIL_DRAFT(draft, error, "w= says %g rows, but there are %d", width,
                             draft->width);
    return kind == MS_WEIGHTS ? MS_OK : ms_draft_end(draft, kind, sites, error);
}

/* The full output is mostly lines that do not matter, but no matrix may be lost among them. */
static ms_status pass_line(meme_reader *self, const char *line, ms_error *error)
{
    ms_draft *draft = self->draft;
    const ms_row *row = &draft->row;
    int columns[4];
    if (ms_line_is_comment(line))
        return MS_OK;
    MS_TRY(ms_row_split(&draft->row, line, error));
    const bool is_data = ms_row_is_data(row) && line[0] != '>';
    if ((self->after_header && is_data) || (is_data && ms_row_label(row) >= 0 && line[1] == ':') ||
        (line[0] == 'P' && row->count == 5 && ms_row_is_heading(row, columns)))
        return MS_FAIL_LINE(&draft->lines, error,
                            "this matrix is not in MEME's format; a file has one format, but a "
                            "folder may have many");
    self->after_header = line[0] == '>';
    if (draft->width > 0 && row->count == 4 && row->numbers >= 3 && !strchr(line, '['))
        return MS_FAIL_DRAFT(draft, error, "a row of numbers stands apart from its matrix");
    return MS_OK;
}

/* Goes on to the next line that is not yet read. */
static ms_status read_part(meme_reader *self, ms_error *error)
{
    ms_draft *draft = self->draft;
    const char *line = draft->lines.text, *rest;
    if (ms_starts_with(line, "letter-probability"))
        return read_matrix(self, MS_PROBABILITIES, error);
    if (ms_starts_with(line, "log-odds matrix"))
        return read_matrix(self, MS_WEIGHTS, error);
    if (ms_starts_with(line, "Background letter frequencies")) {
        MS_TRY(end_motif(draft, error));
        return read_background(draft, error);
    }
    if (ms_line_after(line, "ALPHABET") || ms_starts_with(line, "ALPHABET="))
        MS_TRY(read_alphabet(self, error));
    else if ((rest = ms_line_after(line, "MOTIF")))
        MS_TRY(read_header(draft, rest, error));
    else
        MS_TRY(pass_line(self, line, error));
    return ms_draft_next_line(draft, error);
}

ms_status ms_read_meme(ms_draft *draft, ms_layout layout, ms_error *error)
{
    (void)layout;
    meme_reader self = {.draft = draft, .order = {0, 1, 2, 3}};
    while (draft->lines.text)
        MS_TRY(read_part(&self, error));
    return end_motif(draft, error);
}
