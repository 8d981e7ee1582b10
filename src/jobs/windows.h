#ifndef MS_JOBS_WINDOWS_H
#define MS_JOBS_WINDOWS_H

#include "jobs/job.h"

/* Writes every window's score as TSV, bedGraph or .npy. */
ms_status ms_job_windows(const ms_job_options *options, const ms_motifs *motifs,
                         ms_job_summary *summary, ms_error *error);

#endif
