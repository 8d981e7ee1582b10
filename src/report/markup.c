#include "report/markup.h"

#include <stdarg.h>
#include <string.h>

void ms_mark(ms_markup *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (out->status == MS_OK)
        out->status = ms_text_print_list(out->text, out->error, format, arguments);
    va_end(arguments);
}

int ms_character_length(const char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return 0;
    const int length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t point = bytes[0] & 0x7F >> length;
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        point = point << 6 | (bytes[i] & 0x3F);
    }
    const bool reserved = (point >= 0xD800 && point < 0xE000) || (point | 1) == 0xFFFF;
    return point >= least[length] && point <= 0x10FFFF && !reserved ? length : 0;
}

void ms_mark_text(ms_markup *out, const char *text)
{
    while (*text) {
        const int length = ms_character_length(text);
        if (length == 0 || (uint8_t)*text < ' ')
            ms_mark(out, "&#xFFFD;");
        else if (strchr("<>&\"'", *text))
            ms_mark(out, "&#%d;", *text);
        else
            ms_mark(out, "%.*s", length, text);
        text += MS_MAX(length, 1);
    }
}
