/* The CPU's filters for hits.
 *
 * A filter is a table of sixteen bytes for each of some pairs of columns: that pair's penalty,
 * scaled down and rounded down. A window whose bytes, with a handicap, add up to 255 is over
 * budget.
 *
 * Run along the sequence, a filter costs the same at every position. Most of that is saved by an
 * *anchor*: the matrix's six most telling consecutive columns, which few of the 4,096 words pass.
 * The positions of a chunk are sorted by word, and each word has *entries* for the matrices that it
 * passes, whose filters then look at the sixteen bases on either side. For JASPAR's vertebrates at
 * p <= 1e-4, a word has 42 entries of a possible 1,562. */
#ifndef MS_BACKEND_CPU_HIT_FILTERS_H
#define MS_BACKEND_CPU_HIT_FILTERS_H

#include "backend/simd/simd.h"

enum {
    MS_ANCHOR_BASES = 6,
    MS_ANCHORS = 1 << 2 * MS_ANCHOR_BASES,
    MS_FLANK = 16, /* bases on each side of an anchor; as pairs, both sides are this many planes */
    MS_BATCH = 64, /* positions that a filter takes at once */
    MS_CANDIDATES = 512,
};

typedef struct {
    uint8_t scaled[16];
} ms_pair_table;

typedef struct {
    int32_t target;
    int32_t column;  /* of the first table; for an anchored filter, of the anchor */
    uint32_t tables; /* the index of its first */
    uint8_t table_count, handicap, first_plane;
} ms_filter;

/* It repeats what the inner loop needs of its filter. */
typedef struct {
    uint32_t filter, tables;
    uint8_t table_count, first_plane;
    uint8_t handicap; /* with the anchor word's penalty */
} ms_entry;

typedef struct ms_hit_filters {
    MS_ARRAY(ms_pair_table) tables;
    /* One for each target. The first `unanchored` are for those without an anchored filter. */
    MS_ARRAY(ms_filter) along;
    int64_t unanchored;
    MS_ARRAY(ms_filter) anchored;
    ms_entry *entries;
    int32_t first_entry[MS_ANCHORS + 1];
    int64_t fewest_to_sort; /* positions in a call, below which anchors do not pay */
    double lookups;         /* the work at each position, in 64-byte table lookups */
} ms_hit_filters;

ms_status ms_hit_filters_build(const ms_hit_plan *plan, int64_t bases, ms_hit_filters **filters,
                               ms_error *error);
void ms_hit_filters_free(ms_hit_filters *filters);

typedef struct {
    int32_t start, target;
} ms_candidate;

/* One thread's working space. */
struct ms_hit_scratch {
    MS_ARRAY(uint8_t) packed;
    MS_ARRAY(uint16_t) words;
    MS_ARRAY(int32_t) sorted;
    int32_t ends[MS_ANCHORS + 1];
    ms_candidate candidates[MS_CANDIDATES + MS_BATCH];
};

#endif
