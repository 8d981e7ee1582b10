#include "io/cursor.h"

#include "io/foreign.h"

#include <string.h>

/* The fuzzers' build has a small buffer, so that small inputs cross its end. */
#ifndef MS_CURSOR_BYTES
#define MS_CURSOR_BYTES (1 << 17)
#endif

enum { BUFFER_BYTES = MS_CURSOR_BYTES };

static ms_status supply_decoded(void *decoder, void *bytes, int64_t size, int64_t *count,
                                ms_error *error)
{
    return ms_decoder_read(decoder, bytes, size, count, error);
}

static ms_status choose_encoding(ms_cursor *cursor, ms_error *error)
{
    MS_TRY(ms_cursor_fill(cursor, MS_TELLING_BYTES, error));
    MS_TRY(ms_decoder_start(cursor->input, cursor->name, cursor->at, cursor->end - cursor->at,
                            &cursor->decoder, error));
    if (!cursor->decoder)
        return MS_OK;
    cursor->supply = supply_decoded;
    cursor->supplier = cursor->decoder;
    cursor->at = cursor->end;
    cursor->drained = false;
    return ms_cursor_fill(cursor, MS_TELLING_BYTES, error);
}

ms_status ms_cursor_open(ms_cursor *cursor, const ms_origin *origin, int threads,
                         const ms_warner *warner, ms_error *error)
{
    *cursor = (ms_cursor){.line = 1, .name = ms_display_name(origin->path)};
    MS_TRY(ms_input_open(origin, threads, warner, &cursor->input, error));
    MS_TRY(MS_NEW(cursor->buffer, BUFFER_BYTES, error));
    cursor->at = cursor->end = cursor->buffer;
    MS_TRY(choose_encoding(cursor, error));
    MS_TRY(ms_cursor_skip_mark(cursor, error));
    return ms_refuse_foreign(cursor->name, cursor->at, cursor->end - cursor->at, error);
}

void ms_cursor_close(ms_cursor *cursor)
{
    ms_decoder_free(cursor->decoder);
    ms_input_close(cursor->input);
    free(cursor->buffer);
    *cursor = (ms_cursor){0};
}

ms_status ms_cursor_fill(ms_cursor *cursor, int count, ms_error *error)
{
    while (cursor->end - cursor->at < count && !cursor->drained) {
        const int64_t kept = cursor->end - cursor->at;
        uint8_t *room = (uint8_t *)memmove(cursor->buffer, cursor->at, kept) + kept;
        int64_t got;
        if (cursor->supply) {
            MS_TRY(cursor->supply(cursor->supplier, room, BUFFER_BYTES - kept, &got, error));
            cursor->drained = got == 0;
        } else {
            MS_TRY(ms_input_read(cursor->input, room, BUFFER_BYTES - kept, &got, error));
            cursor->drained = kept + got < BUFFER_BYTES;
        }
        if (!cursor->supply || cursor->decoder)
            cursor->position = ms_input_position(cursor->input);
        cursor->at = cursor->buffer;
        cursor->end = room + got;
    }
    return MS_OK;
}

ms_status ms_cursor_skip_mark(ms_cursor *cursor, ms_error *error)
{
    MS_TRY(ms_cursor_fill(cursor, 3, error));
    if (cursor->end - cursor->at >= 3 && memcmp(cursor->at, "\xef\xbb\xbf", 3) == 0)
        cursor->at += 3;
    return MS_OK;
}

/* The cursor is at an LF or a CR. */
static ms_status pass_line_end(ms_cursor *cursor, ms_error *error)
{
    cursor->line++;
    if (*cursor->at++ == '\n')
        return MS_OK;
    int next;
    MS_TRY(ms_cursor_peek(cursor, &next, error));
    cursor->at += next == '\n';
    return MS_OK;
}

static ms_status pass_line(ms_cursor *cursor, int64_t most, ms_text *line, ms_error *error)
{
    for (;;) {
        const uint8_t *from = cursor->at, *stop = from;
        while (stop < cursor->end && *stop != '\n' && *stop != '\r')
            stop++;
        if (line) {
            stop = from + MS_MIN(stop - from, most - line->count);
            MS_TRY(ms_text_append(line, from, stop - from, error));
        }
        cursor->at = stop;
        if (line && line->count == most)
            return MS_OK;
        if (stop < cursor->end)
            return pass_line_end(cursor, error);
        if (cursor->drained)
            return MS_OK;
        MS_TRY(ms_cursor_fill(cursor, 1, error));
    }
}

ms_status ms_cursor_skip_line(ms_cursor *cursor, ms_error *error)
{
    return pass_line(cursor, 0, NULL, error);
}

ms_status ms_cursor_take_line(ms_cursor *cursor, int64_t most, ms_text *line, ms_error *error)
{
    line->count = 0;
    return pass_line(cursor, most, line, error);
}
