/* What the readers of every format share: a motif while it is being read, and its checks. */
#ifndef MS_MOTIF_DRAFT_H
#define MS_MOTIF_DRAFT_H

#include "io/lines.h"
#include "motif/motifs.h"

typedef struct {
    ms_lines *lines;
    ms_motifs *motifs;
    ms_text id, name;
    int64_t first_line; /* 0 between motifs */
    int width;
    ms_column counts[MS_MAX_WIDTH];
} ms_draft;

/* Bad input in the current motif, as "file:line: motif ID: ...". */
#define MS_FAIL_DRAFT_AT(draft, line, error, format, ...)                                \
    MS_FAIL(error, INPUT, "%s:%lld: motif %.100s: " format, (draft)->lines->cursor.name, \
            (long long)(line), (draft)->id.at, ##__VA_ARGS__)

#define MS_FAIL_DRAFT(draft, error, ...) \
    MS_FAIL_DRAFT_AT(draft, (draft)->lines->number, error, __VA_ARGS__)

/* Begins a motif at the current line. `name` may be NULL. */
ms_status ms_draft_begin(ms_draft *draft, const char *id, const char *name, ms_error *error);

/* Sets one count from its text. */
ms_status ms_draft_set(ms_draft *draft, int column, int base, const char *word, ms_error *error);

/* Checks the motif and adds it to the set. */
ms_status ms_draft_end(ms_draft *draft, ms_error *error);

/* Each reads from the current line to the end of the file. */
ms_status ms_read_meme(ms_draft *draft, ms_error *error);
ms_status ms_read_jaspar(ms_draft *draft, ms_error *error);

#endif
