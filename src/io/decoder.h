/* UTF-16 and UTF-32 text as UTF-8. Windows saves such files, with a byte order mark first. */
#ifndef MS_IO_DECODER_H
#define MS_IO_DECODER_H

#include "io/input.h"

typedef struct ms_decoder ms_decoder;

/* `first` is what has been read of the input so far. Leaves `decoder` NULL unless that starts with
 * such a mark. Free the decoder even if this fails. */
ms_status ms_decoder_start(ms_input *input, const char *name, const uint8_t *first, int64_t count,
                           ms_decoder **decoder, ms_error *error);
void ms_decoder_free(ms_decoder *decoder);

/* `size` is at least 4, the longest character. Gives no bytes only at the end. */
ms_status ms_decoder_read(ms_decoder *decoder, void *bytes, int64_t size, int64_t *count,
                          ms_error *error);

#endif
