/* Motif files, told apart by their content. */
#ifndef MS_MOTIF_READ_H
#define MS_MOTIF_READ_H

#include "io/input.h"
#include "motif/motifs.h"

/* Appends the motifs of a MEME or JASPAR file, which may be gzipped. A file without one is an
 * error. */
ms_status ms_motifs_read(ms_motifs *motifs, const char *path, const ms_warner *warner,
                         ms_error *error);
ms_status ms_motifs_read_origin(ms_motifs *motifs, const ms_origin *origin, const ms_warner *warner,
                                ms_error *error);

#endif
