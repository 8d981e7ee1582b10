#include "sequence/regions.h"

#include "io/lines.h"

#include <string.h>

enum { NAME = 3, STRAND = 5, SUMMIT = 9, NARROW_PEAK_FIELDS = 10, MOST_FIELDS = 11 };

static const int64_t FARTHEST = (int64_t)1 << 60;

/* Tabs separate fields where a line has two or more: names may then hold spaces, and fields may be
 * empty. */
static int split(char *line, char *fields[static MOST_FIELDS])
{
    const bool tabs = strchr(line, '\t') != strrchr(line, '\t');
    int count = 0;
    while (count < MOST_FIELDS && line && *line) {
        char *field = tabs ? strsep(&line, "\t") : ms_next_word(&line);
        field += strspn(field, " ");
        for (size_t end = strlen(field); end > 0 && field[end - 1] == ' '; end--)
            field[end - 1] = '\0';
        fields[count++] = field;
    }
    return count;
}

static bool is_remark(const char *line)
{
    const size_t word = strcspn(line, " \t");
    return line[0] == '#' || (word == 5 && ms_starts_with(line, "track")) ||
           (word == 7 && ms_starts_with(line, "browser"));
}

static bool is_heading(const char *field)
{
    return !strpbrk(field, "0123456789");
}

static ms_status center_region(ms_region *region, char **fields, int count, int64_t center,
                               const ms_lines *lines, ms_error *error)
{
    int64_t summit = -1;
    if (count == NARROW_PEAK_FIELDS && ms_parse_integer(fields[SUMMIT], &summit) &&
        summit > region->end - region->start)
        return MS_FAIL_LINE(lines, error,
                            "the summit, %lld in column 10, lies outside the peak; it counts from "
                            "the peak's start",
                            (long long)summit);
    const int64_t middle =
        region->start + (summit >= 0 ? summit : (region->end - region->start) / 2);
    region->end = middle - center / 2 + center;
    region->start = MS_MAX(middle - center / 2, 0);
    return MS_OK;
}

static ms_status add_label(ms_regions *regions, char **fields, int count, ms_error *error)
{
    if (count > NAME && *fields[NAME] && strcmp(fields[NAME], ".") != 0)
        MS_TRY(ms_text_printf(&regions->labels, error, "%s", fields[NAME]));
    else
        MS_TRY(
            ms_text_printf(&regions->labels, error, "%s:%s-%s", fields[0], fields[1], fields[2]));
    regions->labels.count++;
    return MS_OK;
}

static ms_status parse_region(ms_regions *regions, ms_lines *lines, int64_t center, ms_error *error)
{
    char *fields[MOST_FIELDS];
    const int count = split(lines->text, fields);
    if (count >= 3 && regions->list.count == 0 && is_heading(fields[1]) && is_heading(fields[2]))
        return MS_OK;
    ms_region region = {.line = lines->number, .label = regions->labels.count, .strand = '.'};
    if (count < 3 || !ms_parse_integer(fields[1], &region.start) ||
        !ms_parse_integer(fields[2], &region.end))
        return MS_FAIL_LINE(lines, error,
                            "expected a sequence name, a start and an end, as whole numbers "
                            "separated by tabs or spaces");
    if (region.start < 0 || region.end < region.start || region.end > FARTHEST)
        return MS_FAIL_LINE(lines, error, "%lld to %lld is no interval: %s",
                            (long long)region.start, (long long)region.end,
                            region.start < 0        ? "the start is negative"
                            : region.end > FARTHEST ? "the end is past any sequence"
                                                    : "the start is after the end");
    region.stated_end = region.end;
    if (count > STRAND && (strcmp(fields[STRAND], "+") == 0 || strcmp(fields[STRAND], "-") == 0))
        region.strand = fields[STRAND][0];
    if (center > 0)
        MS_TRY(center_region(&region, fields, count, center, lines, error));
    MS_TRY(ms_names_add(&regions->chromosomes, fields[0], &region.chromosome, error));
    MS_TRY(add_label(regions, fields, count, error));
    MS_TRY_APPEND(regions->list, region, error);
    return MS_OK;
}

static ms_status parse_regions(ms_regions *regions, ms_lines *lines, int64_t center,
                               ms_error *error)
{
    while (lines->text) {
        if (!is_remark(lines->text))
            MS_TRY(parse_region(regions, lines, center, error));
        MS_TRY(ms_lines_next(lines, error));
    }
    return regions->list.count > 0 ? MS_OK : MS_FAIL(error, INPUT, "%s: no regions", regions->file);
}

ms_status ms_regions_read(ms_regions *regions, const char *path, int64_t center,
                          const ms_warner *warner, ms_error *error)
{
    *regions = (ms_regions){.file = ms_display_name(path)};
    ms_lines lines;
    ms_status status = ms_lines_open(&lines, path, warner, error);
    if (status == MS_OK)
        status = parse_regions(regions, &lines, center, error);
    ms_lines_close(&lines);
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
