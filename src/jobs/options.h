/* The options that all jobs share, and their checks. */
#ifndef MS_JOBS_OPTIONS_H
#define MS_JOBS_OPTIONS_H

#include "io/output.h"
#include "motif/thresholds.h"
#include "sequence/source.h"

typedef struct {
    ms_source_options source; /* the job sets the last three flags, and `threads` if it is 0 */
    const char *background;   /* as ms_background_parse takes it, or "input" */
    int order;                /* with "input" */
    int strands;
    double pseudocount;
    const char *device;
    int threads;       /* 0 for all */
    int shard, shards; /* from 1; both 0 for the whole input */
    bool index, q_values;
    int64_t chunk_bases;    /* 0 lets the job choose */
    const char *motif_path; /* so that no result replaces it; may be NULL */
    const char *output, *format;
    ms_output *destination; /* if set, `output` as the caller has opened it and will commit it */
    ms_threshold threshold;
    int (*progress)(void *context, const motifscan_progress *progress);
    void *progress_context;
} ms_job_options;

/* The defaults, without any input. */
ms_job_options ms_job_defaults(void);

/* Whether the background is to be estimated from the input. */
bool ms_job_estimates(const ms_job_options *options);

/* Refuses options that are out of range or at odds, and settles the number of threads. */
ms_status ms_job_check_options(ms_job_options *options, ms_error *error);

/* Refuses to read standard input twice, and to write over an input. The inputs are the options' and
 * `count` others. Any of those, and `output`, may be NULL. */
ms_status ms_job_check_files(const ms_job_options *options, const char *const *others, int count,
                             const char *output, ms_error *error);

/* The one of those inputs that writing `output` would replace, or NULL. */
const char *ms_job_input_replaced(const ms_job_options *options, const char *const *others,
                                  int count, const char *output);

#endif
