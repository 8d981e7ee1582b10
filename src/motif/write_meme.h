#ifndef MS_MOTIF_WRITE_MEME_H
#define MS_MOTIF_WRITE_MEME_H

#include "motif/motifs.h"

enum { MS_PROBABILITY_TEXT = 32 };

/* What a file says of all its motifs. */
typedef struct {
    double b0[4];
    int strands;
    bool rna;
} ms_meme_header;

/* Each appends to a text in MEME's minimal format. `e_value` is a number as text. */
ms_status ms_meme_format_header(const ms_meme_header *header, ms_text *text, ms_error *error);
ms_status ms_meme_format_motif(const ms_motif *motif, const char *e_value, ms_text *text,
                               ms_error *error);

/* A probability to two digits, from its natural logarithm, however far below a double's range. */
const char *ms_spell_log_probability(double log_p, char text[static MS_PROBABILITY_TEXT]);

#endif
