#ifndef MS_JOBS_CONVERT_H
#define MS_JOBS_CONVERT_H

#include "motif/motifs.h"

#define MS_CONVERT_FORMATS "meme|jaspar|homer|transfac|svg"

/* Appends the text of a whole file in one of those formats. With `rna`, T is written as U. */
ms_status ms_motifs_format(const ms_motifs *motifs, const char *format, bool rna, ms_text *text,
                           ms_error *error);

/* `to` is one of them, or NULL for the one that the output's name ends with. */
ms_status ms_job_convert(const ms_motifs *motifs, const char *to, bool rna, const char *output,
                         ms_error *error);

#endif
