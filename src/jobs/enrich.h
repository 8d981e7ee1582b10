#ifndef MS_JOBS_ENRICH_H
#define MS_JOBS_ENRICH_H

#include "jobs/job.h"
#include "report/enrichment.h"

typedef struct {
    /* Its source has one path. Shards, the index and q_values play no part. Progress counts the
     * motifs that are done as rows, and its fraction is theirs. */
    ms_job_options job;
    const char *control;         /* a sequence file, or NULL */
    const char *control_regions; /* on `control` if there is one, and else on the input */
    uint64_t seed;               /* of the shuffles that are the controls without either */
    bool fixed_threshold;        /* job.threshold, in place of each motif's best */

    /* If set, it gets the ranked rows in place of any output. Non-zero cancels. */
    int (*on_rows)(void *context, const ms_enrichment *rows, int64_t count);
    void *context;
} ms_enrich_options;

/* The defaults, without any input. */
ms_enrich_options ms_enrich_defaults(void);

/* Ranks the motifs, and writes them as TSV or HTML. `summary` may be NULL. */
ms_status ms_job_enrich(const ms_enrich_options *options, const ms_motifs *motifs,
                        ms_job_summary *summary, ms_error *error);

#endif
