/* The default library of known motifs. It is built in, so a program that is copied still has it. */
#ifndef MS_MOTIF_LIBRARY_H
#define MS_MOTIF_LIBRARY_H

#include "motif/motifs.h"

#define MS_LIBRARY_NAME "JASPAR CORE vertebrates"

/* Appends its motifs. */
ms_status ms_library_read(ms_motifs *motifs, ms_error *error);

#endif
