/* Discovery from files to a folder of results. */
#ifndef MS_JOBS_DISCOVER_H
#define MS_JOBS_DISCOVER_H

#include "ga/discovery.h"
#include "jobs/job.h"

typedef struct {
    /* Its source, which has one path, and its strands, device and threads. `output` is a folder. */
    ms_job_options job;
    ms_discovery_options search; /* the job sets its strands, start, warner, and widths of 0 */
    const char *control;         /* a file of sequences, or NULL */
    const char *control_regions; /* on `control` if there is one, and else on the input */
    const char *start;           /* a motif file, or NULL */
    const char *known;           /* a motif file, "none", or NULL for the default */
    const char *motif_format;    /* of those two, as ms_motifs_read_as takes it */
    bool rna;
    const char *command; /* for the record */
} ms_discover_options;

/* Writes motifs.meme, sites.tsv, generations.tsv, summary.json and report.html, and appends a short
 * table of the results to `table`. */
ms_status ms_job_discover(const ms_discover_options *options, ms_text *table, ms_error *error);

#endif
