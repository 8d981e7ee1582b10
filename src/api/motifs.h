#ifndef MS_API_MOTIFS_H
#define MS_API_MOTIFS_H

#include "api/structs.h"
#include "motif/motifs.h"

struct motifscan_motifs {
    ms_motifs list;
};

#endif
