/* snprintf with a decimal point, whatever locale the program that calls the library has set. */
#ifndef MS_BASE_PRINT_H
#define MS_BASE_PRINT_H

#include "base/error.h"

#include <stdarg.h>

int ms_print(char *text, size_t size, const char *format, ...) MS_PRINTF(3);
int ms_print_list(char *text, size_t size, const char *format, va_list arguments);

#endif
