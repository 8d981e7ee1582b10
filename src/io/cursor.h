/* A place in a text file, and its line number. Every parser reads through this: sequences straight
 * from the buffer, the others a line at a time. The text is inflated and in UTF-8, however the file
 * has it, and its lines end with LF, CRLF or CR. */
#ifndef MS_IO_CURSOR_H
#define MS_IO_CURSOR_H

#include "base/memory.h"
#include "io/decoder.h"

enum { MS_MAX_NAME = 1 << 16, MS_MAX_LINE = 1 << 20, MS_END_OF_TEXT = -1 };

typedef struct {
    const uint8_t *at, *end; /* the buffered bytes that are not yet used */
    int64_t line;            /* the line of `at`, from 1 */
    const char *name;        /* the file, for messages */
    ms_input *input;
    ms_decoder *decoder; /* NULL unless it is the supplier */
    uint8_t *buffer;
    bool drained;
    int64_t position; /* how much of the file, as stored, has come this far */
    /* If set, it stands between the input and the cursor. It gives no bytes only at the end. */
    ms_status (*supply)(void *supplier, void *bytes, int64_t size, int64_t *count, ms_error *error);
    void *supplier;
} ms_cursor;

/* The arguments are ms_input_open's. Archives, documents and the like are refused by name. Close
 * the cursor even if this fails. */
ms_status ms_cursor_open(ms_cursor *cursor, const ms_origin *origin, int threads,
                         const ms_warner *warner, ms_error *error);
void ms_cursor_close(ms_cursor *cursor);

/* Buffers at least `count` bytes, a few hundred at most, unless the file ends first. */
ms_status ms_cursor_fill(ms_cursor *cursor, int count, ms_error *error);

/* The next byte, which stays unused, or MS_END_OF_TEXT. */
static inline ms_status ms_cursor_peek(ms_cursor *cursor, int *byte, ms_error *error)
{
    if (cursor->at == cursor->end)
        MS_TRY(ms_cursor_fill(cursor, 1, error));
    *byte = cursor->at < cursor->end ? *cursor->at : MS_END_OF_TEXT;
    return MS_OK;
}

/* Passes a byte order mark, if one comes next. Joined files have them at the start of any line. */
ms_status ms_cursor_skip_mark(ms_cursor *cursor, ms_error *error);

/* Passes the rest of the line and its end. */
ms_status ms_cursor_skip_line(ms_cursor *cursor, ms_error *error);

/* As ms_cursor_skip_line, and puts the line in `line`. If that gets to `most` bytes, it stops
 * there, inside the line. */
ms_status ms_cursor_take_line(ms_cursor *cursor, int64_t most, ms_text *line, ms_error *error);

#endif
