/* TRANSFAC: records of lines that start with a two-letter tag, each ended by "//". The matrix has a
 * numbered row for each position, under a "P0" line that gives the order of the bases. */
#include "motif/read/grid.h"

#include <string.h>

/* The tags that can name a motif, the best first. */
enum { ACCESSION, IDENTIFIER, NAME, DESCRIPTION, TAGS };

typedef struct {
    ms_draft *draft;
    ms_text values[TAGS];
    ms_grid grid;
} transfac_reader;

static bool has(const transfac_reader *self, int tag)
{
    return self->values[tag].count > 0;
}

/* The ID is the first word of the best tag. The name is NA, or else an ID beside an AC. */
static ms_status name_motif(transfac_reader *self, ms_error *error)
{
    ms_draft *draft = self->draft;
    int best = 0;
    while (!has(self, best))
        best++;
    MS_TRY(ms_draft_label(draft, &draft->id, self->values[best].at, " \t", error));
    const char *name = self->values[best].at + draft->id.count;
    if (has(self, NAME))
        name = self->values[NAME].at;
    else if (best == ACCESSION && has(self, IDENTIFIER))
        name = self->values[IDENTIFIER].at;
    name += strspn(name, " \t");
    return ms_draft_label(draft, &draft->name, strcmp(name, draft->id.at) == 0 ? "" : name, "",
                          error);
}

static ms_status end_record(transfac_reader *self, ms_error *error)
{
    ms_layout layout = MS_ROW_PER_POSITION;
    if (self->draft->first_line == 0)
        return MS_OK;
    MS_TRY(ms_grid_finish(&self->grid, self->draft, &layout, error));
    ms_grid_clear(&self->grid);
    for (int tag = 0; tag < TAGS; tag++)
        self->values[tag].count = 0;
    return ms_draft_end(self->draft, MS_ANY_VALUES, 0, error);
}

static ms_status enter_record(ms_draft *draft, ms_error *error)
{
    return draft->first_line == 0 ? ms_draft_begin(draft, error) : MS_OK;
}

/* Many files leave out the "//", so a tag may show that the next record has begun. */
static bool begins_record(const transfac_reader *self, int tag)
{
    if (tag == ACCESSION || tag == IDENTIFIER)
        return has(self, tag) || self->grid.rows > 0;
    return self->grid.rows > 0 && has(self, tag) && !has(self, ACCESSION) && !has(self, IDENTIFIER);
}

static ms_status read_tag(transfac_reader *self, const char *line, ms_error *error)
{
    static const char *const tags[TAGS] = {"AC", "ID", "NA", "DE"};
    for (int tag = 0; tag < TAGS; tag++) {
        const char *value = ms_line_after(line, tags[tag]);
        if (!value || !*value)
            continue;
        if (begins_record(self, tag))
            MS_TRY(end_record(self, error));
        MS_TRY(enter_record(self->draft, error));
        if (has(self, tag))
            return MS_OK;
        MS_TRY(ms_text_append(&self->values[tag], value, (int64_t)strlen(value), error));
        return name_motif(self, error);
    }
    return MS_OK;
}

static ms_status read_heading(transfac_reader *self, ms_error *error)
{
    int columns[4];
    if (self->grid.rows > 0)
        MS_TRY(end_record(self, error));
    MS_TRY(enter_record(self->draft, error));
    if (!ms_row_is_heading(&self->draft->row, columns))
        return MS_FAIL_DRAFT(self->draft, error,
                             "the heading must name each of A, C, G and T once");
    return ms_grid_head(&self->grid, self->draft, error);
}

static ms_status read_line(transfac_reader *self, const char *line, ms_error *error)
{
    ms_draft *draft = self->draft;
    if (ms_starts_with(line, "//"))
        return end_record(self, error);
    if (ms_line_is_comment(line) || ms_line_is_decoration(line))
        return MS_OK;
    const bool is_heading = ms_line_after(line, "P0") || ms_line_after(line, "PO");
    if (!is_heading && ms_is_letter(line[0]) && ms_is_letter(line[1]) && strchr(" \t", line[2]))
        return read_tag(self, line, error);
    MS_TRY(ms_row_split(&draft->row, line, error));
    if (is_heading)
        return read_heading(self, error);
    if (!ms_row_is_data(&draft->row) && !self->grid.headed)
        return MS_FAIL_LINE(&draft->lines, error,
                            "'%.40s' is neither a tag of TRANSFAC's nor a row of a matrix", line);
    MS_TRY(enter_record(draft, error));
    /* Rows are numbered whether or not there is a heading. */
    if (!self->grid.headed) {
        MS_TRY(ms_row_split(&draft->row, "P0 A C G T", error));
        MS_TRY(ms_grid_head(&self->grid, draft, error));
        MS_TRY(ms_row_split(&draft->row, line, error));
    }
    return ms_grid_add(&self->grid, draft, error);
}

static ms_status read_lines(transfac_reader *self, ms_error *error)
{
    while (self->draft->lines.text) {
        MS_TRY(read_line(self, self->draft->lines.text, error));
        MS_TRY(ms_draft_next_line(self->draft, error));
    }
    return end_record(self, error);
}

ms_status ms_read_transfac(ms_draft *draft, ms_layout layout, ms_error *error)
{
    (void)layout;
    transfac_reader self = {.draft = draft};
    const ms_status status = read_lines(&self, error);
    for (int tag = 0; tag < TAGS; tag++)
        free(self.values[tag].at);
    return status;
}
