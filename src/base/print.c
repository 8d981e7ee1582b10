#include "base/print.h"

#include <locale.h>
#include <stdio.h>

/* The C library keeps the "C" locale ready, so asking for it allocates nothing. */
int ms_print_list(char *text, size_t size, const char *format, va_list arguments)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);
    const int length = vsnprintf(text, size, format, arguments);
    uselocale(before);
    if (plain)
        freelocale(plain);
    return length;
}

int ms_print(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = ms_print_list(text, size, format, arguments);
    va_end(arguments);
    return length;
}
