/* Text for HTML and SVG. The first failure is kept and later calls do nothing, so that a page reads
 * as a page and is checked once, at its end. */
#ifndef MS_REPORT_MARKUP_H
#define MS_REPORT_MARKUP_H

#include "base/memory.h"

typedef struct {
    ms_text *text;
    ms_error *error;
    ms_status status;
} ms_markup;

/* Appends markup. Anything that came from outside goes through ms_mark_text. */
void ms_mark(ms_markup *out, const char *format, ...) MS_PRINTF(2);

/* Appends text that stays text, in an element or in a quoted attribute. */
void ms_mark_text(ms_markup *out, const char *text);

/* The bytes of the character that starts `text`, or 0 if it is not well-formed UTF-8. */
int ms_character_length(const char *text);

#endif
