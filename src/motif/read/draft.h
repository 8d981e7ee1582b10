/* What the readers of every format share: the lines, and a motif while it is being read. */
#ifndef MS_MOTIF_READ_DRAFT_H
#define MS_MOTIF_READ_DRAFT_H

#include "base/names.h"
#include "motif/read/row.h"

/* What the rows of a table stand for. */
typedef enum { MS_EITHER_WAY, MS_ROW_PER_BASE, MS_ROW_PER_POSITION } ms_layout;

typedef struct {
    /* For all the files of one call. */
    ms_motifs *motifs;
    const ms_warner *warner;
    ms_names ids;
    bool in_folder, warned_of_repeat, warned_of_square;
    unsigned warned_of_weights; /* a bit for each way of converting them */
    int64_t empty_files;        /* CIS-BP's, passed over in a folder */

    /* For one file. */
    ms_lines lines;
    ms_text held; /* lines to be read again: each one's number, and then its text */
    int64_t held_at;
    int64_t motifs_before;
    ms_column background;
    ms_row row;

    /* For one motif. */
    ms_text id, name;
    int64_t first_line; /* 0 between motifs */
    int width;
    ms_column values[MS_MAX_WIDTH];
} ms_draft;

/* Bad input in the current motif, as "file:line: motif ID: ...". */
#define MS_FAIL_DRAFT_AT(draft, line, error, format, ...)                               \
    MS_FAIL(error, INPUT, "%s:%lld: motif %.100s: " format, (draft)->lines.cursor.name, \
            (long long)(line), (draft)->id.at, ##__VA_ARGS__)

#define MS_FAIL_DRAFT(draft, error, ...) \
    MS_FAIL_DRAFT_AT(draft, (draft)->lines.number, error, __VA_ARGS__)

#define MS_FAIL_MOTIF(draft, error, ...) \
    MS_FAIL_DRAFT_AT(draft, (draft)->first_line, error, __VA_ARGS__)

#define MS_WARN_MOTIF(draft, format, ...)                                                  \
    ms_warn((draft)->warner, "%s:%lld: motif %.100s: " format, (draft)->lines.cursor.name, \
            (long long)(draft)->first_line, (draft)->id.at, ##__VA_ARGS__)

#define MS_FAIL_TOO_WIDE(draft, error) \
    MS_FAIL_DRAFT(draft, error, "wider than the limit of %d columns", MS_MAX_WIDTH)

#define MS_WRONG_WAY_ROUND "this is a sequence, not a matrix; motifs come first, then sequences"

/* Ends the file before, if any, and opens one at its first line. */
ms_status ms_draft_open(ms_draft *draft, const ms_origin *origin, ms_error *error);
void ms_draft_free(ms_draft *draft);

ms_status ms_draft_next_line(ms_draft *draft, ms_error *error);

/* For looking ahead, even in a pipe: the first keeps the current line, and the second goes back to
 * the first that was kept. All lines up to the current one must have been kept. */
ms_status ms_draft_hold_line(ms_draft *draft, ms_error *error);
ms_status ms_draft_rewind(ms_draft *draft, ms_error *error);

/* Begins a motif at the current line. It has the file's name as its ID until it is given one. */
ms_status ms_draft_begin(ms_draft *draft, ms_error *error);

/* Sets the draft's `id` or `name` to the start of `text`, up to any of `stops`. */
ms_status ms_draft_label(ms_draft *draft, ms_text *label, const char *text, const char *stops,
                         ms_error *error);

/* What a format says of its numbers. */
typedef enum {
    MS_ANY_VALUES,           /* counts, unless they are plainly probabilities or weights */
    MS_LIKELY_PROBABILITIES, /* the same, but a lone 1 in each column is not one site's counts */
    MS_PROBABILITIES,
    MS_WEIGHTS,
} ms_values;

/* Checks the motif, turns its values into counts, and adds it to the set. `sites` is 0 where the
 * file states none. */
ms_status ms_draft_end(ms_draft *draft, ms_values kind, double sites, ms_error *error);

/* Replaces log-odds weights with probabilities, and warns of it. */
ms_status ms_draft_convert_weights(ms_draft *draft, ms_error *error);

/* Each reads from the current line to the end of the file. */
typedef ms_status ms_motif_reader(ms_draft *draft, ms_layout layout, ms_error *error);
ms_motif_reader ms_read_meme, ms_read_transfac, ms_read_tables;

/* Chooses among them by the file's first lines, and comes back to its start. */
ms_status ms_detect_reader(ms_draft *draft, ms_motif_reader **reader, ms_error *error);

#endif
