/* The frame of an HTML page: one file without scripts, which loads nothing. */
#ifndef MS_REPORT_PAGE_H
#define MS_REPORT_PAGE_H

#include "report/markup.h"

/* `style` adds to the rules that all pages have. */
void ms_page_begin(ms_markup *out, const char *title, const char *style);
void ms_page_end(ms_markup *out);

#endif
