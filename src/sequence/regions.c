#include "sequence/regions.h"

#include "io/cells.h"
#include "io/lines.h"

#include <string.h>
#include <strings.h>

enum { NAME = 3, STRAND = 5, SUMMIT = 9, NARROW_PEAK_FIELDS = 10, MOST_FIELDS = 11 };

static const int64_t FARTHEST = (int64_t)1 << 60;

typedef struct {
    ms_regions *regions;
    ms_lines lines;
    int64_t center;
    const ms_warner *warner;
    int strand_column;
    char *fields[MOST_FIELDS]; /* of the current line */
    int count;
} parser;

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

/* Bioconductor's tables have a width in the fourth column, and MACS's a length. */
static void take_heading(parser *self)
{
    for (int column = NAME; column < self->count; column++)
        if (strcasecmp(self->fields[column], "strand") == 0)
            self->strand_column = column;
    const char *fourth = self->count > NAME ? self->fields[NAME] : "";
    if (strcmp(fourth, "width") == 0 || strcmp(fourth, "length") == 0)
        ms_warn(self->warner,
                "%s:%lld: tables with a '%s' often count from 1, but starts are read as BED's, "
                "which count from 0",
                self->regions->file, (long long)self->lines.number, fourth);
}

static ms_status parse_coordinate(const parser *self, int column, int64_t *value, ms_error *error)
{
    const char *role = column == 1 ? "start" : "end", *field = self->fields[column];
    const ms_wholeness kind = ms_parse_whole(field, value);
    if (kind == MS_PERHAPS_ROUNDED)
        return MS_FAIL_LINE(&self->lines, error,
                            "the %s, '%.40s', may have been rounded; write all of its digits", role,
                            field);
    if (kind == MS_NOT_WHOLE)
        return MS_FAIL_LINE(&self->lines, error,
                            "expected the %s in column %d, as a whole number, but found '%.40s'",
                            role, column + 1, field);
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
    MS_TRY(parse_coordinate(self, 1, &region->start, error));
    MS_TRY(parse_coordinate(self, 2, &region->end, error));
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
    const char *name = self->count > NAME && self->strand_column != NAME ? self->fields[NAME] : "";
    if (strlen(name) > MS_MAX_NAME || strlen(self->fields[0]) > MS_MAX_NAME)
        return MS_FAIL_LINE(&self->lines, error, "the name is longer than the limit of 64 KB");
    if (*name && strcmp(name, ".") != 0)
        MS_TRY(ms_text_append(labels, name, (int64_t)strlen(name), error));
    else
        MS_TRY(ms_text_printf(labels, error, "%s:%lld-%lld", self->fields[0],
                              (long long)region->start, (long long)region->end));
    labels->count++;
    return MS_OK;
}

static ms_status parse_region(const parser *self, ms_error *error)
{
    ms_regions *regions = self->regions;
    ms_region region = {.line = self->lines.number, .label = regions->labels.count, .strand = '.'};
    MS_TRY(parse_interval(self, &region, error));
    MS_TRY(add_label(self, &region, error));
    const char *strand = self->count > self->strand_column ? self->fields[self->strand_column] : "";
    if (strcmp(strand, "+") == 0 || strcmp(strand, "-") == 0)
        region.strand = strand[0];
    if (self->center > 0)
        MS_TRY(center_region(self, &region, error));
    MS_TRY(ms_names_add(&regions->chromosomes, self->fields[0], &region.chromosome, error));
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
    parser self = {.regions = regions, .center = center, .warner = warner, .strand_column = STRAND};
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
