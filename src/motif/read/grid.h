/* One motif's rows of numbers, gathered until it is clear what they stand for. Bases may label the
 * rows, head the columns, or be told by the shape alone; positions may be numbered. */
#ifndef MS_MOTIF_READ_GRID_H
#define MS_MOTIF_READ_GRID_H

#include "motif/read/draft.h"

/* A table of MS_MAX_WIDTH positions has at most so many rows one way, and so many the other. */
enum { MS_GRID_LONG = MS_MAX_WIDTH + 1, MS_GRID_SHORT = 5 };

typedef struct {
    int rows, length, indent; /* of the numbers, without labels or a heading */
    int labels;               /* a bit for each base that has labelled a row */
    int numbered;             /* the positions that a line above those rows numbers, or 0 */
    bool headed;
    int columns[4], position_column, heading_end; /* places in the heading; -1 for none */
    int shift;                                    /* 1 if rows have a cell before all those */
    double position;
    bool is_sheet;   /* set by the caller: it may come from a spreadsheet */
    char mark;       /* the '.' or ',' in its numbers */
    bool is_decimal; /* a number has shown that this is no mark for thousands */
    bool has_whole_numbers, has_semicolons;
    char doubtful[8];                            /* the first number with the mark */
    int64_t doubtful_line;                       /* and its line */
    double values[MS_GRID_LONG * MS_GRID_SHORT]; /* rows that have neither labels nor a heading */
} ms_grid;

/* Whether values, so far apart, count up from 0 or 1. */
bool ms_counts_up(const double *values, int count, int stride);

void ms_grid_clear(ms_grid *grid);

/* Each takes the draft's row: one that ms_row_is_heading accepts, or any other. */
ms_status ms_grid_head(ms_grid *grid, ms_draft *draft, ms_error *error);
ms_status ms_grid_add(ms_grid *grid, ms_draft *draft, ms_error *error);

static inline bool ms_grid_is_bare(const ms_grid *grid)
{
    return grid->rows > 0 && !grid->labels && !grid->headed;
}

/* Puts the values in the draft. A bare grid must have `*layout`, which its shape sets if it is
 * MS_EITHER_WAY. */
ms_status ms_grid_finish(ms_grid *grid, ms_draft *draft, ms_layout *layout, ms_error *error);

#endif
