/* A line of a matrix as its cells, whichever way a program, a person or a spreadsheet set them
 * apart: spaces, tabs, commas or semicolons, with quotes, brackets or bars. */
#ifndef MS_MOTIF_READ_ROW_H
#define MS_MOTIF_READ_ROW_H

#include "io/lines.h"
#include "motif/motifs.h"

/* More than the widest row has. */
enum { MS_MOST_CELLS = MS_MAX_WIDTH + 4 };

typedef struct {
    const char *text;
    double value;
    bool is_number;   /* finite, or minus infinity, which a weight may be */
    char mark;        /* its '.' or ',', or 0 */
    bool is_doubtful; /* the mark may be one for thousands */
} ms_cell;

typedef struct {
    ms_cell cells[MS_MOST_CELLS]; /* from the first to the last that is not empty */
    int count;
    int indent;     /* the empty cells before them */
    int numbers;    /* with "NaN" and its like */
    char separator; /* ' ' stands for any run of spaces and tabs */
    ms_text storage;
} ms_row;

ms_status ms_row_split(ms_row *row, const char *line, ms_error *error);

/* The base that the first cell names, as in "A" or "A:", or -1. */
int ms_row_label(const ms_row *row);

/* Whether it is a row of numbers, though one may be spoilt, and not a line of text. */
bool ms_row_is_data(const ms_row *row);

/* Whether it has no numbers, and names each base once. If so, `columns` has their places in the
 * line, empty cells counted. */
bool ms_row_is_heading(const ms_row *row, int columns[4]);

/* How many of its cells name a base, as a heading's do. */
int ms_row_count_bases(const ms_row *row);

/* A line that starts with '#' and is no spreadsheet's error value. */
bool ms_line_is_comment(const char *line);

/* A rule, an empty row of a spreadsheet, its "sep=;" line, or Markdown's code fence. */
bool ms_line_is_decoration(const char *line);

/* What follows `key` and the spaces after it, or NULL if the line starts otherwise. */
const char *ms_line_after(const char *line, const char *key);

#endif
