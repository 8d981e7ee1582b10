/* Files that people give by mistake, and that no parser here reads. */
#ifndef MS_IO_FOREIGN_H
#define MS_IO_FOREIGN_H

#include "base/error.h"

/* How many of a file's first bytes tell them all apart. */
enum { MS_TELLING_BYTES = 265 };

/* Fails, and names the kind of file, if these first bytes are those of one. They are taken after
 * inflating and decoding. */
ms_status ms_refuse_foreign(const char *name, const uint8_t *first, int64_t count, ms_error *error);

/* Whether they are those of a .2bit file, which is foreign to all parsers but that of sequences. */
bool ms_starts_twobit(const uint8_t *first, int64_t count);

#endif
