#ifndef MS_JOBS_CONVERT_H
#define MS_JOBS_CONVERT_H

#include "motif/motifs.h"

/* `to` is "meme" or "svg", or NULL for the one that the output's name ends with. With
 * `rna`, T is written as U. */
ms_status ms_job_convert(const ms_motifs *motifs, const char *to, bool rna, const char *output,
                         ms_error *error);

#endif
