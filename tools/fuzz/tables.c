/* Regions and backgrounds: each input goes to both parsers. */
#include "fuzz.h"
#include "sequence/background_file.h"
#include "sequence/regions.h"

#include <math.h>

static void check_merged(const ms_region_list *list)
{
    ms_region_list merged = {0};
    FUZZ_REQUIRE(ms_regions_merge(list, 0, 0, &merged, NULL) == MS_OK);
    for (int64_t i = 0; i < list->count; i++) {
        const ms_region *region = &list->at[i];
        FUZZ_REQUIRE(region->start >= 0 && region->start <= region->end);
        if (region->start == region->end)
            continue;
        const int64_t holder = ms_regions_find(&merged, region->chromosome, region->start);
        FUZZ_REQUIRE(holder < merged.count && merged.at[holder].chromosome == region->chromosome &&
                     merged.at[holder].start <= region->start &&
                     merged.at[holder].end >= region->end);
    }
    free(merged.at);
}

static void read_regions(const char *path, int64_t center)
{
    ms_regions regions;
    ms_error error = {0};
    if (fuzz_accepted(ms_regions_read(&regions, &(ms_origin){.path = path}, center, NULL, &error),
                      &error))
        check_merged(&regions.list);
    ms_regions_free(&regions);
}

static void read_background(const char *path, int strands)
{
    ms_background background;
    ms_error error = {0};
    const double *b0 = background.b0;
    if (fuzz_accepted(ms_background_parse(&background, path, strands, NULL, &error), &error))
        FUZZ_REQUIRE(b0[0] > 0 && b0[1] > 0 && b0[2] > 0 && b0[3] > 0 &&
                     fabs(b0[0] + b0[1] + b0[2] + b0[3] - 1) < 1e-9);
    ms_background_free(&background);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const fuzz_file file = fuzz_file_of(data, size);
    read_regions(file.path, size % 2 ? 101 : 0);
    read_background(file.path, 1 + (int)(size % 2));
    close(file.descriptor);
    return 0;
}
