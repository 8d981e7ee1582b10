#ifndef MS_JOBS_DISCOVERED_H
#define MS_JOBS_DISCOVERED_H

#include "jobs/job.h"
#include "motif/discovered.h"

/* Gives the options the background, strands, masking and thresholds that `discover` recorded in the
 * file that the motifs came from. They then point into `discovered`; free it even if this fails. */
ms_status ms_job_as_discovered(ms_job_options *options, ms_discovered *discovered, const char *path,
                               const ms_motifs *motifs, ms_error *error);

#endif
