/* What the parts of the fimo job share. fimo.c finds the hits, in the order of the input. Either
 * text.c or ranked.c then puts them in FIMO's order, through sorters. */
#ifndef MS_JOBS_FIMO_PARTS_H
#define MS_JOBS_FIMO_PARTS_H

#include "io/sorter.h"
#include "jobs/fimo.h"
#include "jobs/search.h"
#include "motif/fimo_scores.h"
#include "report/fimo_rows.h"

enum { MS_FIMO_SORTER_BYTES = 32 << 20 };

/* A hit in a worker's chunk. */
typedef struct {
    int32_t position, record, matrix, depth;
} ms_fimo_hit;

/* An output with a buffer. */
typedef struct {
    ms_output *output; /* NULL if it is not wanted */
    ms_text text;
    int64_t rows;
} ms_fimo_file;

enum { MS_FIMO_TSV, MS_FIMO_GFF, MS_FIMO_PEAKS, MS_FIMO_FILES };

/* From the files on, members change only in a worker's turn. */
typedef struct {
    ms_job job;
    const ms_fimo_options *options;
    ms_search search;
    ms_fimo_scores scores;
    ms_row_motifs names;
    ms_output *leader; /* one of the files, which owns the others */
    ms_fimo_file files[MS_FIMO_FILES];
    ms_sorter *by_motif, *by_p_value;
    int64_t records; /* in earlier chunks */
    uint64_t windows[MS_MAX_WIDTH + 1];
} ms_fimo_job;

/* Makes room for `bytes` more of the file's text, by writing it if it is long. */
ms_status ms_fimo_file_room(ms_fimo_file *file, int64_t bytes, ms_error *error);

/* Sets a row's motif and numbers, but for its q-value. */
void ms_fimo_describe(const ms_fimo_job *self, int32_t matrix, int32_t depth, ms_fimo_row *row);

/* Sets its place, and its site, for which `spare` has room. */
void ms_fimo_locate(const ms_chunk *chunk, const ms_fimo_hit *hit, char *spare, ms_fimo_row *row);

/* Each mode takes hits in batches, and writes its files at the end. A worker's first scratch array
 * holds the batch, and the others are free. */
ms_status ms_fimo_text_add(ms_fimo_job *self, ms_worker *worker, const ms_fimo_hit *hits,
                           int64_t count, ms_error *error);
ms_status ms_fimo_text_write(ms_fimo_job *self, ms_error *error);
ms_status ms_fimo_ranked_add(ms_fimo_job *self, ms_worker *worker, const ms_fimo_hit *hits,
                             int64_t count, ms_error *error);
ms_status ms_fimo_ranked_write(ms_fimo_job *self, ms_error *error);

#endif
