#include "sequence/regions.h"

#include "io/cells.h"
#include "io/lines.h"

#include <string.h>
#include <strings.h>

typedef enum { SEQUENCE, START, END, NAME, STRAND, ROLES } role;

enum { SUMMIT = 9, NARROW_PEAK_FIELDS = 10, MOST_FIELDS = 32, ABSENT = MOST_FIELDS };

static const int64_t FARTHEST = (int64_t)1 << 60;

typedef struct {
    ms_regions *regions;
    ms_lines lines;
    int64_t center;
    const ms_warner *warner;
    int columns[ROLES];
    char *fields[MOST_FIELDS]; /* of the current line */
    int count;
} parser;

static const char *field_of(const parser *self, role wanted)
{
    return self->columns[wanted] < self->count ? self->fields[self->columns[wanted]] : "";
}

static bool is_remark(const char *line)
{
    const size_t word = strcspn(line, " \t");
    return line[0] == '#' || (word == 5 && ms_starts_with(line, "track")) ||
           (word == 7 && ms_starts_with(line, "browser"));
}

static bool is_heading(const parser *self)
{
    if (self->count < 3 || self->regions->list.count > 0)
        return false;
    for (int column = 0; column < 3; column++)
        if (strpbrk(self->fields[column], "0123456789"))
            return false;
    return true;
}

/* The heading's first column that has one of the titles, or ABSENT. */
static int find_column(const parser *self, const char *const *titles)
{
    for (int column = 0; column < self->count; column++)
        for (const char *const *title = titles; *title; title++)
            if (strcasecmp(self->fields[column], *title) == 0)
                return column;
    return ABSENT;
}

/* A heading places the columns that it names. The rest stay where BED has them, if that is free. */
static void take_heading(parser *self)
{
    static const char *const titles[ROLES][6] = {
        {"chrom", "chr", "chromosome", "seqnames", "sequence"},
        {"start", "chromStart"},
        {"end", "chromEnd", "stop"},
        {"name"},
        {"strand"}};
    int named[ROLES];
    for (role each = 0; each < ROLES; each++) {
        named[each] = find_column(self, titles[each]);
        for (role other = 0; other < ROLES; other++)
            if (self->columns[other] == named[each])
                self->columns[other] = ABSENT;
    }
    for (role each = 0; each < ROLES; each++)
        if (named[each] != ABSENT)
            self->columns[each] = named[each];
    /* Bioconductor's tables have a width, and MACS's a length. */
    const int size = find_column(self, (const char *const[]){"width", "length", NULL});
    if (size != ABSENT)
        ms_warn(self->warner,
                "%s:%lld: tables with a '%s' often count from 1, but starts are read as BED's, "
                "which count from 0",
                self->regions->file, (long long)self->lines.number, self->fields[size]);
    if (size == self->columns[NAME])
        self->columns[NAME] = ABSENT;
}

static ms_status parse_coordinate(const parser *self, role edge, int64_t *value, ms_error *error)
{
    const char *which = edge == START ? "start" : "end", *field = field_of(self, edge);
    const ms_wholeness kind = ms_parse_whole(field, value);
    if (kind == MS_PERHAPS_ROUNDED)
        return MS_FAIL_LINE(&self->lines, error,
                            "the %s, '%.40s', may have been rounded; write all of its digits",
                            which, field);
    if (kind == MS_NOT_WHOLE)
        return MS_FAIL_LINE(&self->lines, error,
                            "expected the %s in column %d, as a whole number, but found '%.40s'",
                            which, self->columns[edge] + 1, field);
    return MS_OK;
}

static ms_status parse_interval(const parser *self, ms_region *region, ms_error *error)
{
    if (self->count < 3)
        return MS_FAIL_LINE(
            &self->lines, error,
            "expected a sequence name, a start and an end, but found only '%.40s%s%.40s'; "
            "a remark starts with '#'",
            self->fields[0], self->count > 1 ? " " : "", self->count > 1 ? self->fields[1] : "");
    if (self->columns[SEQUENCE] == ABSENT || self->columns[START] == ABSENT ||
        self->columns[END] == ABSENT)
        return MS_FAIL_LINE(&self->lines, error,
                            "the heading is not in BED's order, so it must name the columns "
                            "'chrom', 'start' and 'end'");
    MS_TRY(parse_coordinate(self, START, &region->start, error));
    MS_TRY(parse_coordinate(self, END, &region->end, error));
    if (region->start < 0 || region->end < region->start || region->end > FARTHEST)
        return MS_FAIL_LINE(&self->lines, error, "%lld to %lld is no interval: %s",
                            (long long)region->start, (long long)region->end,
                            region->start < 0        ? "the start is negative"
                            : region->end > FARTHEST ? "the end is past the limit of 2^60"
                                                     : "the start is after the end");
    region->stated_end = region->end;
    return MS_OK;
}

static ms_status center_region(const parser *self, ms_region *region, ms_error *error)
{
    int64_t summit;
    if (self->count != NARROW_PEAK_FIELDS ||
        ms_parse_whole(self->fields[SUMMIT], &summit) != MS_WHOLE)
        summit = -1;
    if (summit > region->end - region->start)
        return MS_FAIL_LINE(&self->lines, error,
                            "the summit, %lld in column 10, lies outside the peak; it counts from "
                            "the peak's start",
                            (long long)summit);
    const int64_t middle =
        region->start + (summit >= 0 ? summit : (region->end - region->start) / 2);
    const int64_t center = MS_MIN(self->center, FARTHEST);
    region->end = middle - center / 2 + center;
    region->start = MS_MAX(middle - center / 2, 0);
    return MS_OK;
}

static ms_status add_label(const parser *self, const ms_region *region, ms_error *error)
{
    ms_text *labels = &self->regions->labels;
    const char *name = field_of(self, NAME), *sequence = field_of(self, SEQUENCE);
    if (strlen(name) > MS_MAX_NAME || strlen(sequence) > MS_MAX_NAME)
        return MS_FAIL_LINE(&self->lines, error, "the name is longer than the limit of 64 KB");
    if (*name && strcmp(name, ".") != 0)
        MS_TRY(ms_text_append(labels, name, (int64_t)strlen(name), error));
    else
        MS_TRY(ms_text_printf(labels, error, "%s:%lld-%lld", sequence, (long long)region->start,
                              (long long)region->end));
    labels->count++;
    return MS_OK;
}

static ms_status parse_region(const parser *self, ms_error *error)
{
    ms_regions *regions = self->regions;
    ms_region region = {.line = self->lines.number, .label = regions->labels.count, .strand = '.'};
    MS_TRY(parse_interval(self, &region, error));
    MS_TRY(add_label(self, &region, error));
    const char *strand = field_of(self, STRAND);
    if (strcmp(strand, "+") == 0 || strcmp(strand, "-") == 0)
        region.strand = strand[0];
    if (self->center > 0)
        MS_TRY(center_region(self, &region, error));
    MS_TRY(
        ms_names_add(&regions->chromosomes, field_of(self, SEQUENCE), &region.chromosome, error));
    MS_TRY_APPEND(regions->list, region, error);
    return MS_OK;
}

static ms_status parse_regions(parser *self, ms_error *error)
{
    ms_lines *lines = &self->lines;
    while (lines->text) {
        self->count =
            is_remark(lines->text) ? 0 : ms_split_cells(lines->text, 3, self->fields, MOST_FIELDS);
        if (is_heading(self))
            take_heading(self);
        else if (self->count > 0)
            MS_TRY(parse_region(self, error));
        MS_TRY(ms_lines_next(lines, error));
    }
    return self->regions->list.count > 0
               ? MS_OK
               : MS_FAIL(error, INPUT, "%s: no regions", self->regions->file);
}

ms_status ms_regions_read(ms_regions *regions, const ms_origin *origin, int64_t center,
                          const ms_warner *warner, ms_error *error)
{
    *regions = (ms_regions){.file = ms_display_name(origin->path)};
    parser self = {
        .regions = regions, .center = center, .warner = warner, .columns = {0, 1, 2, 3, 5}};
    ms_status status = ms_lines_open_origin(&self.lines, origin, warner, error);
    if (status == MS_OK)
        status = parse_regions(&self, error);
    ms_lines_close(&self.lines);
    return status;
}

void ms_regions_free(ms_regions *regions)
{
    ms_names_free(&regions->chromosomes);
    free(regions->labels.at);
    free(regions->list.at);
    *regions = (ms_regions){0};
}

static int by_place(const void *left, const void *right)
{
    const ms_region *a = left, *b = right;
    if (a->chromosome != b->chromosome)
        return a->chromosome < b->chromosome ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

ms_status ms_regions_merge(const ms_region_list *regions, int64_t lead, char ignored_strand,
                           ms_region_list *merged, ms_error *error)
{
    MS_TRY(MS_RESERVE(*merged, regions->count, error));
    int64_t count = 0;
    for (int64_t i = 0; i < regions->count; i++) {
        const ms_region *region = &regions->at[i];
        if (region->strand != ignored_strand && region->end > region->start)
            merged->at[count++] = (ms_region){.chromosome = region->chromosome,
                                              .start = MS_MAX(region->start - lead, 0),
                                              .end = region->end};
    }
    qsort(merged->at, count, sizeof *merged->at, by_place);
    merged->count = MS_MIN(count, 1);
    for (int64_t i = 1; i < count; i++) {
        ms_region *last = &merged->at[merged->count - 1];
        if (merged->at[i].chromosome == last->chromosome && merged->at[i].start <= last->end)
            last->end = MS_MAX(last->end, merged->at[i].end);
        else
            merged->at[merged->count++] = merged->at[i];
    }
    return MS_OK;
}

int64_t ms_regions_find(const ms_region_list *merged, int64_t chromosome, int64_t position)
{
    int64_t low = 0, high = merged->count;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        const ms_region *region = &merged->at[middle];
        if (region->chromosome > chromosome ||
            (region->chromosome == chromosome && region->end > position))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

int64_t ms_regions_count_windows(const ms_region_list *merged, int64_t chromosome,
                                 motifscan_range starts, int width)
{
    const int64_t end = starts.first + starts.count;
    int64_t count = 0;
    for (int64_t i = ms_regions_find(merged, chromosome, starts.first);
         i < merged->count && merged->at[i].chromosome == chromosome && merged->at[i].start < end;
         i++)
        count += MS_MAX(MS_MIN(end, merged->at[i].end - width + 1) -
                            MS_MAX(starts.first, merged->at[i].start),
                        0);
    return count;
}
