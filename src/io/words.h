/* The words and numbers in a line of text, or in an argument. */
#ifndef MS_IO_WORDS_H
#define MS_IO_WORDS_H

#include "base/error.h"

static inline bool ms_is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline bool ms_is_letter(char character)
{
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

bool ms_starts_with(const char *text, const char *start);

/* Cuts the next word off `*rest`, in place, at any of `separators`. NULL when none is left. */
char *ms_next_field(char **rest, const char *separators);

static inline char *ms_next_word(char **rest)
{
    return ms_next_field(rest, " \t");
}

/* Whether all of `word`, which may be NULL, is a finite number. The locale plays no part. */
bool ms_parse_real(const char *word, double *value);
bool ms_parse_integer(const char *word, int64_t *value);

/* The place of `word` among `choices`, which are joined by '|'. NULL is the first. */
ms_status ms_choose_word(const char *name, const char *word, const char *choices, int *place,
                         ms_error *error);

#endif
