/* Threads that read and encode a FASTA file ahead of its parser, which is one thread and would
 * otherwise set the pace of a whole scan.
 *
 * A block of nothing but bases and LFs means the same wherever it falls in a record's sequence, so
 * it can be encoded before anything is known of what precedes it. The parser takes such a block as
 * codes if it meets it inside a sequence, and any block as text otherwise. */
#ifndef MS_SEQUENCE_READ_AHEAD_H
#define MS_SEQUENCE_READ_AHEAD_H

#include "io/cursor.h"

typedef struct ms_read_ahead ms_read_ahead;

/* Takes over the cursor's reading. It must be on a regular file, so that no read waits for ever. */
ms_status ms_read_ahead_start(ms_cursor *cursor, int threads, bool skip_masked,
                              ms_read_ahead **ahead, ms_error *error);
void ms_read_ahead_stop(ms_read_ahead *ahead);

/* For a cursor that has used up its buffer inside a sequence: up to `wanted` codes of the next
 * block, or none if that must be read as text. After a block's last code, it sets the cursor's line
 * and says whether the block ended with one. */
int64_t ms_read_ahead_codes(ms_read_ahead *ahead, uint8_t *codes, int64_t wanted,
                            bool *at_line_start);

#endif
