#ifndef MS_MOTIF_WRITE_MEME_H
#define MS_MOTIF_WRITE_MEME_H

#include "motif/motifs.h"

/* Appends the motifs in MEME's minimal format. */
ms_status ms_motifs_format_meme(const ms_motifs *motifs, const double b0[4], int strands,
                                ms_text *text, ms_error *error);

#endif
