/* Intervals from a BED or narrowPeak file, 0-based and half-open. */
#ifndef MS_SEQUENCE_REGIONS_H
#define MS_SEQUENCE_REGIONS_H

#include "base/names.h"
#include "io/input.h"

typedef struct {
    int64_t chromosome; /* a number in ms_regions.chromosomes */
    int64_t start, end; /* after centring, `end` may pass the chromosome's end */
    int64_t stated_end; /* as in the file */
    int64_t line;
    int64_t label; /* an offset into ms_regions.labels: its name, or chromosome:start-end */
    char strand;   /* '+', '-' or '.' */
} ms_region;

typedef MS_ARRAY(ms_region) ms_region_list;

typedef struct {
    const char *file; /* for messages */
    ms_names chromosomes;
    ms_text labels;
    ms_region_list list; /* in file order */
} ms_regions;

/* With a positive `center`, each region is that many bases around its summit or its middle. Free
 * the regions even if this fails. */
ms_status ms_regions_read(ms_regions *regions, const ms_origin *origin, int64_t center,
                          const ms_warner *warner, ms_error *error);
void ms_regions_free(ms_regions *regions);

/* The bases that the regions cover, each widened by `lead` to the left, as intervals that neither
 * overlap nor touch, by chromosome and start. Regions on `ignored_strand` are left out. */
ms_status ms_regions_merge(const ms_region_list *regions, int64_t lead, char ignored_strand,
                           ms_region_list *merged, ms_error *error);

/* In a merged list, the first interval of a later chromosome, or of this one that ends after
 * `position`. The list's count if there is none. */
int64_t ms_regions_find(const ms_region_list *merged, int64_t chromosome, int64_t position);

/* How many of the windows at `starts` lie whole inside an interval of a merged list. */
int64_t ms_regions_count_windows(const ms_region_list *merged, int64_t chromosome,
                                 motifscan_range starts, int width);

#endif
