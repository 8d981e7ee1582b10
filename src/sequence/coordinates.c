#include "sequence/coordinates.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 15 };

/* Whether `text` starts with two numbers that have `between` between them. */
static bool starts_with_range(const char *text, char between)
{
    const size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits <= MOST_DIGITS && text[digits] == between &&
           text[digits + 1] >= '0' && text[digits + 1] <= '9';
}

/* The end of a name of so many fields that starts at `at`, if a range follows it; else NULL. */
static char *end_of_name(char *at, const char *separators, int fields, char between)
{
    for (int field = 0; field < fields; field++) {
        const size_t length = strcspn(at, separators);
        if (length == 0 || at[length] != separators[0])
            return NULL;
        at += length + 1;
    }
    return starts_with_range(at, between) ? at - 1 : NULL;
}

static bool find(char *at, const char *separators, int fields, char between, char **name,
                 int64_t *start)
{
    for (; *at; at += strcspn(at, separators), at += *at != '\0') {
        char *end = end_of_name(at, separators, fields, between);
        if (end) {
            *name = at;
            *start = strtoll(end + 1, NULL, 10);
            *end = '\0';
            return true;
        }
    }
    return false;
}

bool ms_header_coordinates(char *header, char **name, int64_t *start)
{
    return find(header, ": \t", 1, '-', name, start) || find(header, "_ \t", 2, '_', name, start);
}
