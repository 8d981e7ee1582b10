#include "io/words.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool ms_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

char *ms_next_field(char **rest, const char *separators)
{
    char *field = *rest + strspn(*rest, separators);
    *rest = field + strcspn(field, separators);
    if (**rest)
        *(*rest)++ = '\0';
    return *field ? field : NULL;
}

bool ms_parse_real(const char *word, double *value)
{
    const locale_t plain = word ? newlocale(LC_ALL_MASK, "C", (locale_t)0) : (locale_t)0;
    if (!plain)
        return false;
    char *end;
    *value = strtod_l(word, &end, plain);
    freelocale(plain);
    return end != word && !*end && isfinite(*value);
}

bool ms_parse_integer(const char *word, int64_t *value)
{
    if (!word)
        return false;
    char *end;
    errno = 0;
    *value = strtoll(word, &end, 10);
    return end != word && !*end && errno == 0;
}

ms_status ms_choose_word(const char *name, const char *word, const char *choices, int *place,
                         ms_error *error)
{
    *place = 0;
    for (const char *choice = choices; word; ++*place) {
        const size_t length = strcspn(choice, "|");
        if (strlen(word) == length && strncmp(word, choice, length) == 0)
            break;
        if (!choice[length])
            return MS_FAIL(error, ARGUMENT, "%s takes %s, not '%.40s'", name, choices, word);
        choice += length + 1;
    }
    return MS_OK;
}
