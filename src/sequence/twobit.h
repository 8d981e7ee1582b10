/* Random access to a UCSC .2bit file, of either byte order and either version. */
#ifndef MS_SEQUENCE_TWOBIT_H
#define MS_SEQUENCE_TWOBIT_H

#include "io/cursor.h"

typedef struct ms_twobit ms_twobit;

/* Whether a cursor that has just been opened is on such a file. */
bool ms_twobit_comes(const ms_cursor *cursor);

/* Checks the layout of the whole file. One that is compressed or a pipe is first copied to a
 * scratch file. The cursor may be closed afterwards. Close the file even if this fails. */
ms_status ms_twobit_open(ms_cursor *cursor, bool skip_masked, ms_twobit **file, ms_error *error);
void ms_twobit_close(ms_twobit *file);

/* There is at least one record. */
int64_t ms_twobit_count(const ms_twobit *file);
const char *ms_twobit_name(const ms_twobit *file, int64_t record);
int64_t ms_twobit_length(const ms_twobit *file, int64_t record);

/* How far into the file a base lies, from 0 to 1. */
double ms_twobit_share(const ms_twobit *file, int64_t record, int64_t position);

/* `count` bases that lie inside the record. */
ms_status ms_twobit_fetch(ms_twobit *file, int64_t record, int64_t start, int64_t count,
                          uint8_t *codes, ms_error *error);

/* The same as letters, in lower case where they are masked. */
ms_status ms_twobit_fetch_letters(ms_twobit *file, int64_t record, int64_t start, int64_t count,
                                  char *letters, ms_error *error);

#endif
