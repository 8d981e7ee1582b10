/* JASPAR: ">ID name", then a row of counts for each base, bare or as "A [ 3 0 7 ]". A file of one
 * motif may lack the header. */
#include "motif/draft.h"

#include "sequence/bases.h"

#include <math.h>
#include <string.h>

static const char SEPARATORS[] = " \t[]|:";

/* A motif without an ID takes the file's name, up to its first dot. */
static ms_status begin_unnamed(ms_draft *draft, ms_error *error)
{
    const char *path = draft->lines->cursor.name, *slash = strrchr(path, '/');
    MS_TRY(ms_draft_begin(draft, slash ? slash + 1 : path, NULL, error));
    char *id = draft->id.at;
    if (id[0] != '.')
        id[strcspn(id, ".")] = '\0';
    for (char *space = id; (space = strpbrk(space, " \t\r\n"));)
        *space = '_';
    return MS_OK;
}

static ms_status read_header(ms_draft *draft, ms_error *error)
{
    if (draft->lines->text[0] != '>')
        return begin_unnamed(draft, error);
    char *rest = draft->lines->text + 1;
    const char *id = ms_next_word(&rest);
    MS_TRY(id ? ms_draft_begin(draft, id, rest + strspn(rest, " \t"), error)
              : begin_unnamed(draft, error));
    return ms_lines_next(draft->lines, error);
}

static bool is_sequence(const char *word)
{
    return strlen(word) > 3 && word[strspn(word, "ACGTUNacgtun")] == '\0';
}

/* A row's base is its label, or else its place. `seen` has a bit for each base read so far. */
static ms_status read_row(ms_draft *draft, int row, int *seen, ms_error *error)
{
    char *rest = draft->lines->text;
    const char *word = ms_next_field(&rest, SEPARATORS);
    if (word && is_sequence(word))
        return MS_FAIL_LINE(draft->lines, error,
                            "this is a sequence, not a matrix; motifs come first, then sequences");
    int base = row;
    if (word && !word[1] && ms_encode_base(word[0], false) < MS_UNKNOWN) {
        base = ms_encode_base(word[0], false);
        word = ms_next_field(&rest, SEPARATORS);
    }
    if (*seen & 1 << base)
        return MS_FAIL_DRAFT(draft, error, "a second row for %c", MS_LETTERS[base]);
    *seen |= 1 << base;
    int width = 0;
    for (; word; word = ms_next_field(&rest, SEPARATORS))
        MS_TRY(ms_draft_set(draft, width++, base, word, error));
    if (row > 0 && width != draft->width)
        return MS_FAIL_DRAFT(draft, error, "the row for %c has %d counts, but the first has %d",
                             MS_LETTERS[base], width, draft->width);
    draft->width = width;
    return MS_OK;
}

/* Columns that all sum to 1, and are not a single site's counts, are probabilities. */
static void scale_probabilities(ms_draft *draft)
{
    bool fractions = false;
    for (int k = 0; k < draft->width; k++) {
        if (fabs(ms_column_sum(draft->counts[k]) - 1) > 0.02)
            return;
        for (int base = 0; base < 4; base++)
            fractions |= draft->counts[k][base] != floor(draft->counts[k][base]);
    }
    for (int k = 0; fractions && k < draft->width; k++)
        for (int base = 0; base < 4; base++)
            draft->counts[k][base] *= MS_UNSTATED_SITES;
}

static ms_status read_motif(ms_draft *draft, ms_error *error)
{
    ms_lines *lines = draft->lines;
    int rows = 0, seen = 0;
    MS_TRY(read_header(draft, error));
    while (lines->text && lines->text[0] != '>') {
        if (lines->text[0] != '#') {
            if (rows == 4)
                return MS_FAIL_DRAFT(draft, error,
                                     "more than four rows; a JASPAR matrix has one for each base");
            MS_TRY(read_row(draft, rows++, &seen, error));
        }
        MS_TRY(ms_lines_next(lines, error));
    }
    if (rows > 0 && rows < 4)
        return MS_FAIL_DRAFT_AT(draft, draft->first_line, error,
                                "%d rows; a JASPAR matrix has one for each of A, C, G and T", rows);
    scale_probabilities(draft);
    return ms_draft_end(draft, error);
}

ms_status ms_read_jaspar(ms_draft *draft, ms_error *error)
{
    while (draft->lines->text)
        MS_TRY(read_motif(draft, error));
    return MS_OK;
}
