/* The cells of a table's row, as programs and spreadsheets write them. */
#ifndef MS_IO_CELLS_H
#define MS_IO_CELLS_H

#include <stdbool.h>
#include <stdint.h>

/* Cuts a line into at most `most` cells, in place, and counts them. Empty ones at its end do not
 * count. The separator is the first that gives `fewest` cells: tabs, semicolons or commas in the
 * first word, spaces, and then semicolons or commas anywhere. A cell loses its outer spaces and its
 * double quotes, and holds no tab. */
int ms_split_cells(char *line, int fewest, char **cells, int most);

typedef enum { MS_WHOLE, MS_NOT_WHOLE, MS_PERHAPS_ROUNDED } ms_wholeness;

/* A whole number, also as 12.0 or with an exponent. That is in doubt if it leaves digits out, as
 * 1.23E+08 does, unless it is how R shortens a round number, as in 1e+05. */
ms_wholeness ms_parse_whole(const char *cell, int64_t *value);

#endif
