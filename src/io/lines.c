#include "io/lines.h"

#include "io/foreign.h"

#include <string.h>

ms_status ms_lines_open(ms_lines *lines, const char *path, const ms_warner *warner, ms_error *error)
{
    return ms_lines_open_origin(lines, &(ms_origin){.path = path}, warner, error);
}

ms_status ms_lines_open_origin(ms_lines *lines, const ms_origin *origin, const ms_warner *warner,
                               ms_error *error)
{
    *lines = (ms_lines){0};
    MS_TRY(ms_cursor_open(&lines->cursor, origin, 1, warner, error));
    if (ms_starts_twobit(lines->cursor.at, lines->cursor.end - lines->cursor.at))
        return MS_FAIL(error, INPUT, "%s: this is a .2bit file; motifs come first, then sequences",
                       lines->cursor.name);
    return ms_lines_next(lines, error);
}

static char *trim(ms_text *line)
{
    while (line->count > 0 && strchr(" \t", line->at[line->count - 1]))
        line->at[--line->count] = '\0';
    return line->at + strspn(line->at, " \t");
}

ms_status ms_lines_next(ms_lines *lines, ms_error *error)
{
    do {
        int next;
        lines->text = NULL;
        MS_TRY(ms_cursor_skip_mark(&lines->cursor, error));
        MS_TRY(ms_cursor_peek(&lines->cursor, &next, error));
        if (next == MS_END_OF_TEXT)
            return MS_OK;
        lines->number = lines->cursor.line;
        MS_TRY(ms_cursor_take_line(&lines->cursor, MS_MAX_LINE + 1, &lines->storage, error));
        if ((int64_t)strlen(lines->storage.at) != lines->storage.count)
            return MS_FAIL_LINE(lines, error, "binary data in what should be a text file");
        if (lines->storage.count > MS_MAX_LINE)
            return MS_FAIL_LINE(lines, error, "the line is longer than the limit of 1 MB");
        lines->text = trim(&lines->storage);
    } while (!*lines->text);
    return MS_OK;
}

void ms_lines_close(ms_lines *lines)
{
    ms_cursor_close(&lines->cursor);
    free(lines->storage.at);
    *lines = (ms_lines){0};
}
