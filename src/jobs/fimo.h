/* FIMO's numbers, in FIMO's files. */
#ifndef MS_JOBS_FIMO_H
#define MS_JOBS_FIMO_H

#include "jobs/job.h"

typedef struct {
    /* Its `background` is FIMO's --bfile, its threshold a p-value, and its q_values are on by
     * default. It has no regions. Shards, the format and the index play no part. */
    ms_job_options job;
    motifscan_fimo_mode mode;
    const char *folder;
    bool keep_folder;        /* one that exists is an error */
    bool threshold_q_values; /* the threshold applies to q-values too */
    bool max_strand;
    bool skip_matched_sequence; /* with MOTIFSCAN_FIMO_TEXT */
    bool parse_coordinates;
    const char *command; /* for the last line of fimo.tsv */
} ms_fimo_options;

#define MS_FIMO_VERSION "5.4.1"

/* FIMO's defaults, without any input. */
ms_fimo_options ms_fimo_defaults(void);

/* `summary` may be NULL. */
ms_status ms_job_fimo(const ms_fimo_options *options, const ms_motifs *motifs,
                      ms_job_summary *summary, ms_error *error);

#endif
