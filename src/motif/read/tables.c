/* The formats that are a header and then a table, for each motif: JASPAR, HOMER, HOCOMOCO, CIS-BP,
 * UniPROBE, Cluster-Buster and spreadsheets. They differ in their headers, which are read here, and
 * in how the table lies, which grid.c works out. */
#include "motif/read/grid.h"

#include <math.h>
#include <string.h>

#define SPACES " \t"

typedef struct {
    ms_draft *draft;
    ms_layout layout; /* of bare tables: as the format says, or as the first one lay */

    ms_text comment; /* the last one that is a heading, or empty */
    int comment_cells;
    ms_text header; /* the motif's '>' line, or empty */
    bool titled;    /* it has lines of text in its place */
    bool has_id, is_cisbp, says_probabilities;
    char separator; /* of its rows */
    ms_grid grid;
} table_reader;

static const char *skip_word(const char *text)
{
    text += strcspn(text, SPACES);
    return text + strspn(text, SPACES);
}

static bool is_number_at(const char *text)
{
    char word[64] = "";
    double value;
    strncat(word, text, MS_MIN(strcspn(text, SPACES), sizeof word - 1));
    return ms_parse_real(word, &value);
}

/* From "ID a name", up to any of `stops`. */
static ms_status take_id_and_name(ms_draft *draft, const char *text, const char *stops,
                                  ms_error *error)
{
    text += strspn(text, SPACES);
    if (!*text)
        return MS_OK;
    MS_TRY(ms_draft_label(draft, &draft->id, text, SPACES, error));
    text += draft->id.count;
    return ms_draft_label(draft, &draft->name, text + strspn(text, *stops ? " " : SPACES), stops,
                          error);
}

/* HOMER's header is ">consensus name threshold ...". Gives the name, or NULL for another header. */
static const char *homer_name(const ms_text *header)
{
    if (header->count == 0)
        return NULL;
    const char *end = header->at + 1 + strspn(header->at + 1, "ACGTURYSWKMBDHVNacgturyswkmbdhvn");
    if (end == header->at + 1 || !*end || !strchr(SPACES, *end))
        return NULL;
    const char *name = end + strspn(end, SPACES), *tab = strchr(name, '\t');
    return is_number_at(tab ? tab + strspn(tab, SPACES) : skip_word(name)) ? name : NULL;
}

/* ---- The end of a motif ---- */

/* How much the sums of a square's rows, or of its columns, differ, as a share of the largest. */
static double spread_of_sums(const double *square, ms_layout layout)
{
    double least = INFINITY, most = 0;
    for (int k = 0; k < 4; k++) {
        double sum = 0;
        for (int base = 0; base < 4; base++)
            sum += square[layout == MS_ROW_PER_BASE ? 4 * base + k : 4 * k + base];
        least = fmin(least, sum);
        most = fmax(most, sum);
    }
    return least > 0 ? 1 - least / most : 1;
}

/* JASPAR and Cluster-Buster both write a motif of four positions as a '>' line and a bare square.
 * Each position has as many sites as the next, which each base seldom has. */
static ms_layout guess_square(table_reader *self)
{
    ms_draft *draft = self->draft;
    const double by_base = spread_of_sums(self->grid.values, MS_ROW_PER_BASE);
    const double by_position = spread_of_sums(self->grid.values, MS_ROW_PER_POSITION);
    if (homer_name(&self->header) && by_position < 0.1 && ms_sums_to_one(self->grid.values))
        return MS_ROW_PER_POSITION;
    if (!(fmin(by_base, by_position) < 0.011 && fmax(by_base, by_position) > 0.1))
        return MS_EITHER_WAY;
    if (!draft->warned_of_square)
        MS_WARN_MOTIF(draft,
                      "a 4 x 4 table without labels is read with a row for each %s, since that "
                      "gives every position the same sum; --motif-format settles it",
                      by_base < by_position ? "base" : "position");
    draft->warned_of_square = true;
    return by_base < by_position ? MS_ROW_PER_BASE : MS_ROW_PER_POSITION;
}

static bool ends_with_totals(const ms_draft *draft)
{
    for (int base = 0; base < 4; base++) {
        double sum = 0;
        for (int k = 0; k < draft->width - 1; k++)
            sum += draft->values[k][base];
        if (!(fabs(sum - draft->values[draft->width - 1][base]) <= 1e-3 * fabs(sum)))
            return false;
    }
    return draft->width >= 4 && ms_column_sum(draft->values[draft->width - 1]) > 0;
}

/* A table with no '>' line may hold more than a motif, or be something else. */
static ms_status check_sheet(const table_reader *self, ms_error *error)
{
    const ms_draft *draft = self->draft;
    const double *first = draft->values[0];
    if (ends_with_totals(draft))
        return MS_FAIL_MOTIF(draft, error,
                             "the last position is the sum of the others; delete the totals");
    if (draft->width > 1 && ms_grid_is_bare(&self->grid) && ms_counts_up(first, 4, 1) &&
        ms_column_sum(first) != ms_column_sum(draft->values[1]))
        return MS_FAIL_MOTIF(draft, error,
                             "the first position, %g %g %g %g, may only number the bases; delete "
                             "it, or label them A, C, G and T",
                             first[0], first[1], first[2], first[3]);
    if (draft->width == 1 && self->grid.labels && !self->titled && ms_sums_to_one(first))
        return MS_FAIL_MOTIF(draft, error,
                             "one frequency for each base is a background, for --background; a "
                             "motif of one column needs a '>ID' line");
    return MS_OK;
}

/* Only the table shows whether ">GATA factor 1" is HOMER's, or a spreadsheet padded the line. */
static ms_status settle_header(table_reader *self, ms_error *error)
{
    ms_draft *draft = self->draft;
    ms_text *header = &self->header;
    const char *name = homer_name(header);
    const bool has_tabs = name && strchr(name, '\t');
    if (name && !self->grid.labels && (self->grid.headed || self->layout == MS_ROW_PER_POSITION) &&
        (has_tabs || ms_sums_to_one(draft->values[0]))) {
        self->says_probabilities = true;
        return has_tabs ? take_id_and_name(draft, name, "\t", error)
                        : ms_draft_label(draft, &draft->id, name, SPACES, error);
    }
    while ((self->separator == ',' || self->separator == ';') &&
           header->at[header->count - 1] == self->separator)
        header->at[--header->count] = '\0';
    return take_id_and_name(draft, header->at + 1, "", error);
}

static ms_status end_motif(table_reader *self, ms_error *error)
{
    ms_draft *draft = self->draft;
    ms_grid *grid = &self->grid;
    if (draft->first_line == 0)
        return MS_OK;
    if (self->header.count > 0 && self->layout == MS_EITHER_WAY && ms_grid_is_bare(grid) &&
        grid->rows == 4 && grid->length == 4)
        self->layout = guess_square(self);
    grid->is_sheet = self->header.count == 0;
    MS_TRY(ms_grid_finish(grid, draft, &self->layout, error));
    if (draft->width > 0)
        MS_TRY(grid->is_sheet ? check_sheet(self, error) : settle_header(self, error));
    return ms_draft_end(draft, self->says_probabilities ? MS_LIKELY_PROBABILITIES : MS_ANY_VALUES,
                        0, error);
}

static ms_status begin_motif(table_reader *self, ms_error *error)
{
    MS_TRY(end_motif(self, error));
    ms_grid_clear(&self->grid);
    self->header.count = 0;
    self->separator = ' ';
    self->titled = self->has_id = self->is_cisbp = self->says_probabilities = false;
    return ms_draft_begin(self->draft, error);
}

/* ---- Lines of text ---- */

static ms_status read_header(table_reader *self, const char *line, ms_error *error)
{
    MS_TRY(begin_motif(self, error));
    MS_TRY(ms_text_append(&self->header, line, (int64_t)strlen(line), error));
    /* For messages, until the table has settled it. */
    const char *name = homer_name(&self->header);
    const char *id = name && strchr(name, '\t') ? name : line + 1 + strspn(line + 1, SPACES);
    return *id && *id != ',' && *id != ';'
               ? ms_draft_label(self->draft, &self->draft->id, id, SPACES, error)
               : MS_OK;
}

static ms_status take_id(table_reader *self, const char *text, ms_error *error)
{
    if (!*text)
        return MS_OK;
    /* A second ID is the next motif's. */
    if (self->has_id)
        return MS_FAIL_MOTIF(self->draft, error, "no matrix follows the header");
    self->has_id = true;
    return ms_draft_label(self->draft, &self->draft->id, text, SPACES, error);
}

/* What a spreadsheet put around a title's cell. */
static const char *trim_title(char *line)
{
    line += strspn(line, ",;" SPACES);
    size_t length = strlen(line);
    while (length > 0 && strchr(",;" SPACES, line[length - 1]))
        length--;
    const bool quoted = length >= 2 && line[0] == '"' && line[length - 1] == '"';
    line[length - quoted] = '\0';
    return line + quoted + strspn(line + quoted, SPACES);
}

/* CIS-BP has a line for each of several keys, and UniPROBE one with its protein. Any other title is
 * the ID if it is one word, and else the name. */
static ms_status read_title(table_reader *self, char *line, ms_error *error)
{
    ms_draft *draft = self->draft;
    const char *title = trim_title(line), *value;
    self->titled = true;
    self->is_cisbp |= ms_line_after(title, "TF") != NULL;
    if ((value = ms_line_after(title, "TF Name")))
        return ms_draft_label(draft, &draft->name, value, "", error);
    if (self->is_cisbp)
        return (value = ms_line_after(title, "Motif")) ? take_id(self, value, error) : MS_OK;
    if ((value = ms_line_after(title, "Gene:")) || (value = ms_line_after(title, "Protein:")))
        return self->has_id ? MS_OK : take_id(self, value, error);
    if (draft->row.count >= 3 && draft->row.separator != ' ')
        return MS_OK; /* the names of the columns */
    if (!strpbrk(title, SPACES))
        return take_id(self, title, error);
    return draft->name.count > 0 ? MS_OK : ms_draft_label(draft, &draft->name, title, "", error);
}

static ms_status refuse_other_content(const table_reader *self, const char *line, ms_error *error)
{
    const ms_draft *draft = self->draft;
    size_t letters = 0;
    while (ms_is_letter(line[letters]) ||
           (letters > 0 && line[letters] && strchr("-*", line[letters])))
        letters++;
    if (self->header.count > 0 && self->grid.rows == 0 && letters > 3 && !line[letters])
        return MS_FAIL_LINE(&draft->lines, error, MS_WRONG_WAY_ROUND);
    if (ms_starts_with(line, "MEME version") || ms_starts_with(line, "letter-probability") ||
        ms_starts_with(line, "log-odds matrix:") || strcmp(line, "//") == 0 ||
        strcmp(line, "XX") == 0)
        return MS_FAIL_LINE(&draft->lines, error,
                            "this line is in %s format, but the lines before it or --motif-format "
                            "are not; only a folder may mix formats",
                            strlen(line) == 2 ? "TRANSFAC's" : "MEME's");
    return MS_OK;
}

/* Text that is not a title is a spoilt row, and must not cut a motif in two. */
static bool can_be_title(const table_reader *self)
{
    const ms_grid *grid = &self->grid;
    const ms_row *row = &self->draft->row;
    if (self->draft->first_line == 0)
        return true;
    if (self->header.count > 0)
        return false;
    if (grid->labels)
        return self->titled && grid->rows == 4;
    if (grid->rows == 0 && !grid->headed)
        return !grid->numbered;
    const char *first = row->count > 0 ? row->cells[0].text : "";
    if ((!self->titled && grid->rows > 0) ||
        !(ms_is_letter(*first) || ms_is_digit(*first) || *first & 0x80))
        return false;
    return row->count < 4 || row->count < grid->length ||
           (row->numbers == 0 && row->separator == ' ' && first[1]);
}

static ms_status read_text(table_reader *self, char *line, ms_error *error)
{
    ms_draft *draft = self->draft;
    const ms_row *row = &draft->row;
    const int bases = ms_row_count_bases(row);
    if (draft->first_line == 0 || self->grid.rows > 0 || self->grid.headed)
        MS_TRY(begin_motif(self, error));
    if (bases >= 3 && 2 * bases > row->count && row->numbers == 0)
        return MS_FAIL_DRAFT(draft, error, "the heading must name each of A, C, G and T once");
    return read_title(self, line, error);
}

/* ---- The file ---- */

static ms_status read_heading(table_reader *self, ms_error *error)
{
    if (self->draft->first_line == 0)
        MS_TRY(begin_motif(self, error));
    self->says_probabilities |= strcmp(self->draft->row.cells[0].text, "Pos") == 0;
    return ms_grid_head(&self->grid, self->draft, error);
}

/* NumPy and others write the heading as a comment. */
static ms_status read_comment(table_reader *self, const char *line, ms_error *error)
{
    ms_row *row = &self->draft->row;
    int columns[4];
    line += strspn(line, "#");
    MS_TRY(ms_row_split(row, line, error));
    if (!ms_row_is_heading(row, columns) || row->count > 5 || strchr(line, ':'))
        return MS_OK;
    self->comment.count = 0;
    self->comment_cells = row->count;
    return ms_text_append(&self->comment, line, (int64_t)strlen(line), error);
}

static ms_status read_row(table_reader *self, const char *line, ms_error *error)
{
    ms_draft *draft = self->draft;
    ms_row *row = &draft->row;
    if (draft->first_line == 0)
        MS_TRY(begin_motif(self, error));
    if (self->comment.count > 0 && row->count == self->comment_cells && ms_row_label(row) < 0 &&
        self->grid.rows == 0 && !self->grid.headed && self->layout != MS_ROW_PER_BASE) {
        MS_TRY(ms_row_split(row, self->comment.at, error));
        MS_TRY(read_heading(self, error));
        MS_TRY(ms_row_split(row, line, error));
    }
    self->separator = row->separator;
    self->says_probabilities |= self->titled && ms_row_label(row) >= 0 && line[1] == ':';
    return ms_grid_add(&self->grid, draft, error);
}

static ms_status read_line(table_reader *self, char *line, ms_error *error)
{
    ms_draft *draft = self->draft;
    const ms_row *row = &draft->row;
    int columns[4];
    if (line[0] == '>')
        return read_header(self, line, error);
    if (ms_line_is_comment(line))
        return read_comment(self, line, error);
    if (ms_line_is_decoration(line))
        return MS_OK;
    MS_TRY(ms_row_split(&draft->row, line, error));
    if (ms_row_is_heading(row, columns))
        return read_heading(self, error);
    if (!ms_row_is_data(row)) {
        MS_TRY(refuse_other_content(self, line, error));
        if (can_be_title(self))
            return read_text(self, line, error);
    }
    return read_row(self, line, error);
}

static ms_status read_lines(table_reader *self, ms_error *error)
{
    ms_draft *draft = self->draft;
    while (draft->lines.text) {
        MS_TRY(read_line(self, draft->lines.text, error));
        MS_TRY(ms_draft_next_line(draft, error));
    }
    /* CIS-BP's folder has a file with only a heading for each motif that it may not pass on. */
    if (draft->in_folder && self->says_probabilities && self->grid.rows == 0 && !self->titled &&
        self->header.count == 0) {
        draft->empty_files++;
        return MS_OK;
    }
    return end_motif(self, error);
}

ms_status ms_read_tables(ms_draft *draft, ms_layout layout, ms_error *error)
{
    table_reader self = {.draft = draft, .layout = layout};
    const ms_status status = read_lines(&self, error);
    free(self.header.at);
    free(self.comment.at);
    return status;
}
