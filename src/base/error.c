#include "base/error.h"

#include "base/print.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

/* Names from files end up in messages, which must stay one printable line. */
static void format_line(char *line, size_t size, const char *format, va_list arguments)
{
    ms_print_list(line, size, format, arguments);
    for (; *line; line++)
        if ((unsigned char)*line < ' ' || *line == 127)
            *line = '?';
}

void ms_describe(ms_error *error, ms_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    format_line(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void ms_describe_errno(ms_error *error, const char *name, const char *action)
{
    char reason[128];
    ms_describe(error, MOTIFSCAN_ERROR_SYSTEM, "%s: cannot %s: %s", name, action,
                strerror_r(errno, reason, sizeof reason));
}

void ms_warn(const ms_warner *warner, const char *format, ...)
{
    if (!warner || !warner->warn)
        return;
    ms_error line;
    va_list arguments;
    va_start(arguments, format);
    format_line(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    warner->warn(warner->context, line.message);
}
