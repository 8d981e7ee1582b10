/* Background models as text: on a command line, and in MEME's file format. */
#ifndef MS_SEQUENCE_BACKGROUND_FILE_H
#define MS_SEQUENCE_BACKGROUND_FILE_H

#include "sequence/background.h"

/* `choice` is "uniform" (or NULL), four frequencies as "A,C,G,T", or a file. Free the model even if
 * this fails. */
ms_status ms_background_parse(ms_background *background, const char *choice, int strands,
                              const ms_warner *warner, ms_error *error);

/* Appends the model in MEME's background format. */
ms_status ms_background_format(const ms_background *background, ms_text *text, ms_error *error);

#endif
