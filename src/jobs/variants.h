#ifndef MS_JOBS_VARIANTS_H
#define MS_JOBS_VARIANTS_H

#include "jobs/job.h"
#include "report/effect_rows.h"

typedef struct {
    /* Its source is the reference: one path, and no regions. Shards and q_values play no part.
     * Progress counts each alternative allele as a sequence, and its fraction is the VCF file's. */
    ms_job_options job;
    const char *variants; /* VCF, gzipped VCF or BCF */

    /* If set, it gets the rows in place of any output: in order, from one thread at a time, and
     * valid until it returns. Non-zero cancels. */
    int (*on_rows)(void *context, const ms_effect *rows, int64_t count);
    void *context;
} ms_variants_options;

/* A row for each record, alternative allele and motif where either allele has a hit. `summary` may
 * be NULL. */
ms_status ms_job_variants(const ms_variants_options *options, const ms_motifs *motifs,
                          ms_job_summary *summary, ms_error *error);

#endif
