#ifndef MS_JOBS_SCAN_H
#define MS_JOBS_SCAN_H

#include "jobs/job.h"

/* Where hits go in place of a table. */
typedef struct {
    int (*on_hits)(void *context, const motifscan_hit *hits, int64_t count);
    void *context;
} ms_hit_callback;

/* Finds every hit, and writes it as TSV, BED6 or GFF3 unless there is a `callback`. */
ms_status ms_job_scan(const ms_job_options *options, const ms_motifs *motifs,
                      const ms_hit_callback *callback, ms_job_summary *summary, ms_error *error);

#endif
