/* The set-up that the jobs which stream sequences past motifs have in common. */
#ifndef MS_JOBS_JOB_H
#define MS_JOBS_JOB_H

#include "jobs/options.h"
#include "report/format.h"
#include "scan/pipeline.h"

typedef struct {
    motifscan_progress totals;
    int threads;
    char device[320];
} ms_job_summary;

/* What a job asks of the set-up. */
typedef struct {
    const char *name; /* for messages, such as "every window's score" */
    unsigned formats; /* a bit for each that it writes; 0 if it writes nothing */
    bool by_sequence; /* its results are one for each sequence, not for each window */
    bool reads_twice;
    bool order_0_only; /* it has p-values */
} ms_job_needs;

typedef struct {
    ms_job_options options;
    const ms_motifs *motifs;
    int strands; /* to score: 2 also where regions choose between them */
    ms_format format;
    ms_output *output;
    ms_source *source;
    ms_background background;
    ms_thetas thetas;
    ms_device *device;
    ms_chunking chunking;
    const char *heading; /* the job sets it before its last pass; may be NULL */
    motifscan_progress totals;
} ms_job;

/* Checks the options, and opens everything. Close the job even if this fails. */
ms_status ms_job_open(ms_job *job, const ms_job_options *options, const ms_motifs *motifs,
                      ms_job_needs needs, ms_error *error);

/* `summary` may be NULL. */
void ms_job_close(ms_job *job, ms_job_summary *summary);

/* Chooses the chunks' size: at most `most_bases`, which memory allows, and small enough to occupy
 * every thread, given what a base costs. */
void ms_job_size_chunks(ms_job *job, double most_bases, double seconds_per_base);

/* The bases and the records that the pipeline will see, by a reading of its own. */
ms_status ms_job_count(ms_job *job, int64_t *bases, int64_t *records, ms_error *error);

/* One pass over the input. */
ms_status ms_job_run(ms_job *job, ms_lay lay, ms_status (*work)(void *, ms_worker *, ms_error *),
                     void *context, ms_error *error);

/* Commits the output, and indexes it if that was asked for. `farthest` is its largest coordinate.
 */
ms_status ms_job_finish(ms_job *job, int64_t farthest, ms_error *error);

#endif
