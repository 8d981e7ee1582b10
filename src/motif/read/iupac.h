/* A word such as TGASTCA as a motif, whose ID it is. */
#ifndef MS_MOTIF_READ_IUPAC_H
#define MS_MOTIF_READ_IUPAC_H

#include "motif/motifs.h"

bool ms_is_iupac_word(const char *word);

/* Each appends one motif. The text need not end with a zero, and may end with white space. */
ms_status ms_iupac_add(ms_motifs *motifs, const char *word, ms_error *error);
ms_status ms_iupac_add_text(ms_motifs *motifs, const char *text, int64_t size, ms_error *error);

#endif
