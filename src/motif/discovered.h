/* The settings that `discover` leaves in its MEME file, so that a scan can find the same sites. The
 * background and the strands are in MEME's own lines, and the rest in comments. */
#ifndef MS_MOTIF_DISCOVERED_H
#define MS_MOTIF_DISCOVERED_H

#include "motif/write_meme.h"

/* A zeroed one may be freed. */
typedef struct {
    char background[128]; /* as "A,C,G,T" */
    int strands;
    bool skip_masked;
    double *thresholds; /* each motif's least score, in nats */
} ms_discovered;

/* The first follows the header, and the second each motif. */
ms_status ms_discovered_format_settings(bool skip_masked, ms_text *text, ms_error *error);
ms_status ms_discovered_format_threshold(double threshold, ms_text *text, ms_error *error);

/* Reads the settings for some or all of the motifs that were read from the same file. */
ms_status ms_discovered_read(ms_discovered *discovered, const char *path, const ms_motifs *motifs,
                             ms_error *error);
void ms_discovered_free(ms_discovered *discovered);

#endif
