/* A text file as its lines that are not blank. */
#ifndef MS_IO_LINES_H
#define MS_IO_LINES_H

#include "io/cursor.h"
#include "io/words.h"

typedef struct {
    char *text;     /* the current line without its outer spaces, or NULL after the last */
    int64_t number; /* of that line, or of the last one */
    ms_cursor cursor;
    ms_text storage;
} ms_lines;

/* Opens at the first line. Close the lines even if this fails. */
ms_status ms_lines_open(ms_lines *lines, const char *path, const ms_warner *warner,
                        ms_error *error);
ms_status ms_lines_open_origin(ms_lines *lines, const ms_origin *origin, const ms_warner *warner,
                               ms_error *error);
ms_status ms_lines_next(ms_lines *lines, ms_error *error);
void ms_lines_close(ms_lines *lines);

/* Bad input at the current line, as "file:line: ...". */
#define MS_FAIL_LINE(lines, error, format, ...)                                                 \
    MS_FAIL(error, INPUT, "%s:%lld: " format, (lines)->cursor.name, (long long)(lines)->number, \
            ##__VA_ARGS__)

#endif
