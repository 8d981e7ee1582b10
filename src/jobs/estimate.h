#ifndef MS_JOBS_ESTIMATE_H
#define MS_JOBS_ESTIMATE_H

#include "jobs/job.h"

/* Estimates a Markov background of the options' order, and writes it in MEME's format. */
ms_status ms_job_estimate(const ms_job_options *options, ms_error *error);

#endif
