#include "motif/read/grid.h"

#include "sequence/bases.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { AMINO_ACIDS = 20 };

#define HOW_TO_LABEL "start each row with its base's letter, or put 'A C G T' above the columns"

void ms_grid_clear(ms_grid *grid)
{
    memset(grid, 0, offsetof(ms_grid, values));
}

static bool is_one_letter(const ms_cell *cell)
{
    return ms_is_letter(cell->text[0]) && (!cell->text[1] || strcmp(cell->text + 1, ":") == 0);
}

static ms_status note_mark(ms_grid *grid, const ms_draft *draft, const ms_cell *cell,
                           ms_error *error)
{
    if (!grid->mark) {
        grid->mark = cell->mark;
        grid->doubtful_line = draft->lines.number;
        snprintf(grid->doubtful, sizeof grid->doubtful, "%.7s", cell->text);
    }
    grid->is_decimal |= !cell->is_doubtful;
    grid->has_semicolons |= draft->row.separator == ';';
    if (cell->mark == grid->mark)
        return MS_OK;
    return MS_FAIL_DRAFT(draft, error,
                         "'%.40s' has a '%c', but an earlier number has a '%c'; use one decimal "
                         "mark, and none for thousands",
                         cell->text, cell->mark, grid->mark);
}

static bool has_even_sums(const ms_draft *draft)
{
    for (int k = 1; k < draft->width; k++)
        if (fabs(ms_column_sum(draft->values[k]) / ms_column_sum(draft->values[0]) - 1) > 0.02)
            return false;
    return true;
}

/* A point is a decimal one, unless something speaks of a spreadsheet that writes 1200 as 1.200. */
static ms_status check_mark(const ms_grid *grid, const ms_draft *draft, ms_error *error)
{
    if (!grid->mark || grid->is_decimal)
        return MS_OK;
    if (grid->mark == '.' && !grid->has_semicolons &&
        !(grid->is_sheet && grid->has_whole_numbers && !has_even_sums(draft)))
        return MS_OK;
    return MS_FAIL_DRAFT_AT(draft, grid->doubtful_line, error,
                            "'%s' may have a decimal mark or one for thousands; write thousands "
                            "without a mark, or add a 0 to the decimals",
                            grid->doubtful);
}

/* As "1,200.5", or with a no-break space. */
static bool groups_digits(const char *text)
{
    const char *mark = strpbrk(text, ".,\xa0");
    return ms_is_digit(*text) && mark && (*mark == '\xa0' || strpbrk(mark + 1, ".,"));
}

/* `index` is among the row's cells, and may lie outside them. */
static ms_status take(ms_grid *grid, const ms_draft *draft, int index, double *value,
                      ms_error *error)
{
    const ms_row *row = &draft->row;
    if (index < 0 || index >= row->count || !*row->cells[index].text)
        return MS_FAIL_DRAFT(draft, error, "cell %d of the row is empty", row->indent + index + 1);
    const ms_cell *cell = &row->cells[index];
    if (!cell->is_number)
        return MS_FAIL_DRAFT(draft, error, "'%.40s' is not a number%s", cell->text,
                             groups_digits(cell->text) ? "; write thousands without a mark" : "");
    *value = cell->value;
    grid->has_whole_numbers |= !cell->mark;
    return cell->mark ? note_mark(grid, draft, cell, error) : MS_OK;
}

/* ---- Columns under a heading ---- */

ms_status ms_grid_head(ms_grid *grid, ms_draft *draft, ms_error *error)
{
    const ms_row *row = &draft->row;
    if (grid->headed || grid->rows > 0)
        return MS_FAIL_DRAFT(draft, error,
                             "a heading inside a matrix; give each motif a '>ID' line of its own");
    grid->headed = ms_row_is_heading(row, grid->columns);
    grid->heading_end = row->indent + row->count;
    grid->position_column = -1;
    int letters = 0;
    for (int i = 0; i < row->count; i++) {
        const char *text = row->cells[i].text;
        letters += is_one_letter(&row->cells[i]);
        if (strncasecmp(text, "pos", 3) == 0 || strcmp(text, "P0") == 0 || strcmp(text, "PO") == 0)
            grid->position_column = row->indent + i;
    }
    if (letters >= AMINO_ACIDS)
        return MS_FAIL_DRAFT(
            draft, error, "the heading has %d letters; DNA or RNA motifs are needed, not protein",
            letters);
    return MS_OK;
}

/* Positions go up by one, though they may skip 0. */
static bool follows(double position, double before)
{
    return position == before + 1 || (position == 1 && before == -1);
}

/* A position may have letters first, as in "V1". */
static ms_status check_position(ms_grid *grid, const ms_draft *draft, int index, ms_error *error)
{
    const ms_row *row = &draft->row;
    const char *text = index >= 0 && index < row->count ? row->cells[index].text : "";
    double position;
    if (!ms_parse_real(text + strcspn(text, "-0123456789"), &position))
        return MS_FAIL_DRAFT(draft, error, "'%.40s' is not a position's number", text);
    if (grid->rows > 0 && !follows(position, grid->position))
        return MS_FAIL_DRAFT(draft, error, "position '%.40s' follows %g; is a row missing?", text,
                             grid->position);
    grid->position = position;
    return MS_OK;
}

static ms_status add_headed(ms_grid *grid, ms_draft *draft, ms_error *error)
{
    const ms_row *row = &draft->row;
    const int *columns = grid->columns;
    const int leftmost = MS_MIN(MS_MIN(columns[0], columns[1]), MS_MIN(columns[2], columns[3]));
    int end = row->indent + row->count;
    if (grid->rows == MS_MAX_WIDTH)
        return MS_FAIL_TOO_WIDE(draft, error);
    /* TRANSFAC ends a row with its consensus, and R gives the rows' names no heading. */
    end -= end > grid->heading_end && row->count > 4 && is_one_letter(&row->cells[row->count - 1]);
    if (grid->rows == 0)
        grid->shift = end == grid->heading_end + 1 && leftmost == 0 && grid->position_column < 0;
    const int extra = end - grid->shift - grid->heading_end, origin = grid->shift - row->indent;
    /* Only commas and semicolons show which cell is the empty one. */
    if (extra > 0 || (extra < 0 && !strchr(",;", row->separator)))
        return MS_FAIL_DRAFT(draft, error, "the row has %d cells, but the heading calls for %d",
                             end, grid->heading_end + grid->shift);
    if (grid->position_column >= 0)
        MS_TRY(check_position(grid, draft, origin + grid->position_column, error));
    else if (origin + leftmost > 0)
        MS_TRY(check_position(grid, draft, 0, error));
    for (int base = 0; base < 4; base++)
        MS_TRY(take(grid, draft, origin + columns[base], &draft->values[grid->rows][base], error));
    draft->width = ++grid->rows;
    return MS_OK;
}

/* ---- Rows that start with their base ---- */

bool ms_counts_up(const double *values, int count, int stride)
{
    for (int i = 0; i < count; i++)
        if (values[(ptrdiff_t)i * stride] != values[0] + i)
            return false;
    return values[0] == 0 || values[0] == 1;
}

static ms_status add_labelled(ms_grid *grid, ms_draft *draft, int base, ms_error *error)
{
    const int length = draft->row.count - 1;
    if (length > MS_MAX_WIDTH)
        return MS_FAIL_TOO_WIDE(draft, error);
    if (ms_grid_is_bare(grid)) {
        if (grid->rows > 1 || !ms_counts_up(grid->values, grid->length, 1))
            return MS_FAIL_DRAFT(draft, error, "this row has a label, but the one before has none");
        grid->numbered = grid->length;
        grid->rows = 0;
    }
    if (grid->labels & 1 << base)
        return MS_FAIL_DRAFT(draft, error, "a second row for %c", MS_LETTERS[base]);
    for (int k = 0; k < length; k++)
        MS_TRY(take(grid, draft, k + 1, &draft->values[k][base], error));
    if (grid->rows > 0 ? length != grid->length : grid->numbered > 0 && length != grid->numbered)
        return MS_FAIL_DRAFT(draft, error, "the row for %c has %d counts, but the first has %d",
                             MS_LETTERS[base], length, grid->rows ? grid->length : grid->numbered);
    grid->labels |= 1 << base;
    grid->rows++;
    draft->width = grid->length = length;
    return MS_OK;
}

/* ---- Bare rows ---- */

/* Takes a line such as "base,1,2,3" above rows that have labels. */
static ms_status number_positions(ms_grid *grid, const ms_draft *draft, ms_error *error)
{
    const ms_cell *cells = draft->row.cells;
    for (int i = 1; i < draft->row.count; i++)
        if (!cells[i].is_number || (i > 1 && !follows(cells[i].value, cells[i - 1].value)))
            return MS_FAIL_DRAFT(draft, error,
                                 "'%.40s' is not a number; if the line is a heading, '%.40s' is "
                                 "not the next position",
                                 cells[0].text, cells[i].text);
    grid->numbered = draft->row.count - 1;
    return MS_OK;
}

static ms_status refuse_shape(const ms_draft *draft, int64_t line, int rows, int length,
                              bool is_whole, ms_error *error)
{
    const bool protein =
        (length >= AMINO_ACIDS && length <= AMINO_ACIDS + 1) || rows == AMINO_ACIDS;
    return MS_FAIL_DRAFT_AT(draft, line, error,
                            "%s%d row%s of %d numbers; a matrix has 4 rows or 4 columns, one for "
                            "each base%s",
                            is_whole ? "" : "at least ", rows, rows == 1 ? "" : "s", length,
                            protein ? "; is this a protein motif?" : "");
}

static ms_status add_bare(ms_grid *grid, ms_draft *draft, ms_error *error)
{
    const ms_row *row = &draft->row;
    /* Positions may end with their consensus. */
    const int length = row->count - (row->count >= 5 && row->count <= 6 &&
                                     is_one_letter(&row->cells[row->count - 1]));
    if (length > MS_GRID_LONG || grid->rows == MS_GRID_LONG)
        return MS_FAIL_TOO_WIDE(draft, error);
    double values[MS_GRID_LONG];
    for (int i = 0; i < length; i++)
        MS_TRY(take(grid, draft, i, &values[i], error));
    if (grid->rows > 0 && length != grid->length)
        return MS_FAIL_DRAFT(draft, error, "the row has %d numbers, but the first has %d", length,
                             grid->length);
    if (grid->rows > 0 && row->indent != grid->indent)
        return MS_FAIL_DRAFT(draft, error, "the row starts in cell %d, but the first in cell %d",
                             row->indent + 1, grid->indent + 1);
    if (grid->rows >= MS_GRID_SHORT && length > MS_GRID_SHORT)
        return refuse_shape(draft, draft->lines.number, grid->rows + 1, length, false, error);
    memcpy(grid->values + (ptrdiff_t)grid->rows++ * length, values, length * sizeof *values);
    grid->length = length;
    grid->indent = row->indent;
    return MS_OK;
}

ms_status ms_grid_add(ms_grid *grid, ms_draft *draft, ms_error *error)
{
    const ms_row *row = &draft->row;
    if (grid->headed)
        return add_headed(grid, draft, error);
    const int base = ms_row_label(row);
    if (base >= 0)
        return add_labelled(grid, draft, base, error);
    if (row->count > 1 && is_one_letter(&row->cells[0]))
        return MS_FAIL_DRAFT(draft, error,
                             "a row for %c; DNA or RNA motifs are needed, with rows for A, C, G "
                             "and T, not protein",
                             row->cells[0].text[0]);
    if (grid->labels || grid->numbered)
        return MS_FAIL_DRAFT(draft, error,
                             "the row starts with '%.40s', but %s calls for A, C, G or T",
                             row->count > 0 ? row->cells[0].text : "",
                             grid->labels ? "the one before" : "the line of positions above");
    if (grid->rows == 0 && row->count > 2 && ms_is_letter(row->cells[0].text[0]) &&
        row->numbers > 0 && row->numbers < row->count)
        return number_positions(grid, draft, error);
    return add_bare(grid, draft, error);
}

static bool can_lie(const ms_grid *grid, ms_layout layout)
{
    const bool by_base = layout == MS_ROW_PER_BASE;
    const int bases = by_base ? grid->rows : grid->length;
    const int positions = by_base ? grid->length : grid->rows;
    return bases == 4 || (bases == 5 && positions > 1 &&
                          ms_counts_up(grid->values, positions, by_base ? 1 : grid->length));
}

static ms_status choose_layout(const ms_grid *grid, const ms_draft *draft, ms_layout *layout,
                               ms_error *error)
{
    const bool by_base = can_lie(grid, MS_ROW_PER_BASE);
    const bool by_position = can_lie(grid, MS_ROW_PER_POSITION);
    if (!by_base && !by_position)
        return refuse_shape(draft, draft->first_line, grid->rows, grid->length, true, error);
    if (*layout == MS_EITHER_WAY && by_base && by_position)
        return MS_FAIL_MOTIF(draft, error,
                             "a %d x %d table without labels can be read either way; " HOW_TO_LABEL
                             ", or give --motif-format jaspar (a row for each base) or "
                             "cluster-buster (a row for each position)",
                             grid->rows, grid->length);
    if (*layout == MS_EITHER_WAY)
        *layout = by_base ? MS_ROW_PER_BASE : MS_ROW_PER_POSITION;
    if (!can_lie(grid, *layout))
        return MS_FAIL_MOTIF(draft, error,
                             "%d rows of %d numbers, where the format or the motifs before call "
                             "for a %s for each base; " HOW_TO_LABEL,
                             grid->rows, grid->length,
                             *layout == MS_ROW_PER_BASE ? "row" : "column");
    return MS_OK;
}

static ms_status place_bare(const ms_grid *grid, ms_draft *draft, ms_layout layout, ms_error *error)
{
    const bool by_base = layout == MS_ROW_PER_BASE;
    const int first = (by_base ? grid->rows : grid->length) - 4;
    const int width = by_base ? grid->length : grid->rows;
    if (width > MS_MAX_WIDTH)
        return MS_FAIL_MOTIF(draft, error, "wider than the limit of %d columns", MS_MAX_WIDTH);
    for (int k = 0; k < width; k++)
        for (int base = 0; base < 4; base++)
            draft->values[k][base] = grid->values[by_base ? (first + base) * grid->length + k
                                                          : k * grid->length + first + base];
    draft->width = width;
    return MS_OK;
}

ms_status ms_grid_finish(ms_grid *grid, ms_draft *draft, ms_layout *layout, ms_error *error)
{
    for (int base = 0; grid->labels && base < 4; base++)
        if (!(grid->labels & 1 << base))
            return MS_FAIL_MOTIF(draft, error, "there is no row for %c", MS_LETTERS[base]);
    if (ms_grid_is_bare(grid)) {
        MS_TRY(choose_layout(grid, draft, layout, error));
        MS_TRY(place_bare(grid, draft, *layout, error));
    }
    return check_mark(grid, draft, error);
}
