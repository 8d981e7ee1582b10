#ifndef MS_JOBS_REDUCE_H
#define MS_JOBS_REDUCE_H

#include "jobs/job.h"
#include "report/reduced_rows.h"

/* Where counts of hits go in place of a table. */
typedef struct {
    int (*on_counts)(void *context, const char *sequence, const char *region,
                     const int64_t *counts);
    void *context;
} ms_count_callback;

/* One result for each sequence and motif, as TSV, a matrix or .npy. `callback` is NULL, or takes
 * the place of the output for MS_REDUCE_COUNT. */
ms_status ms_job_reduce(const ms_job_options *options, const ms_motifs *motifs,
                        ms_reduction reduction, const ms_count_callback *callback,
                        ms_job_summary *summary, ms_error *error);

#endif
