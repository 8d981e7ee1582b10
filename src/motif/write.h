/* Motifs as the text of a file, in the formats that other tools read. */
#ifndef MS_MOTIF_WRITE_H
#define MS_MOTIF_WRITE_H

#include "motif/motifs.h"

/* Each appends a whole file to `text`. With `rna`, T is written as U. */
typedef ms_status ms_motif_writer(const ms_motifs *motifs, bool rna, ms_text *text,
                                  ms_error *error);

ms_motif_writer ms_write_meme, ms_write_jaspar, ms_write_homer, ms_write_transfac;

#endif
