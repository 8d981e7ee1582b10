/* Hits: the byte filters of hit_filters.h, 64 positions at a time, and then the exact depth of what
 * passes. A filter runs either along the sequence, or over the positions that share an anchor word.
 */
#include "backend/cpu/hit_filters.h"

#include <string.h>

enum { BATCH_VECTORS = MS_BATCH / VECTOR_BYTES };

/* A bit for each of 64 positions that may be a hit. `planes` holds their pairs of bases for the
 * filter's first table, and those for each next one `stride` further on. */
MS_INLINE uint64_t run_filter(const ms_pair_table *tables, int count, uint8_t handicap,
                              const uint8_t *planes, ptrdiff_t stride)
{
    bytes sums[BATCH_VECTORS];
    for (int v = 0; v < BATCH_VECTORS; v++)
        sums[v] = (bytes){0} + handicap;
    for (int i = 0; i < count; i++, planes += stride)
        for (int v = 0; v < BATCH_VECTORS; v++)
            sums[v] = add_bytes(sums[v], pick_bytes(&tables[i], ((const bytes *)planes)[v]));
    uint64_t open = 0;
    for (int v = 0; v < BATCH_VECTORS; v++)
        open |= open_bytes(sums[v]) << v * VECTOR_BYTES;
    return open;
}

typedef struct {
    const ms_hit_plan *plan;
    const uint8_t *codes;
    int count;
    ms_hit_scratch *scratch;
    ms_hits *hits;
    int candidates; /* waiting in the scratch space */
} hit_search;

MS_INLINE bool is_full(const hit_search *search)
{
    return search->hits->count > search->hits->capacity;
}

/* Candidates are scored in batches and without branches, so that their cache misses overlap. */
static void score_candidates(hit_search *search)
{
    const ms_target *targets = search->plan->targets.at;
    const uint16_t *penalties = search->plan->penalties.at;
    ms_hit found[MS_CANDIDATES + MS_BATCH];
    int count = 0;
    for (int i = 0; i < search->candidates; i++) {
        const ms_candidate candidate = search->scratch->candidates[i];
        const ms_target *target = &targets[candidate.target];
        const int32_t depth = ms_window_depth(penalties + target->penalties, target->width,
                                              search->codes + candidate.start);
        found[count] = ms_hit_pack(candidate.start, target->matrix, depth);
        count += depth <= target->budget;
    }
    search->candidates = 0;
    search->hits->count += count;
    if (!is_full(search))
        memcpy(search->hits->at + search->hits->count - count, found, count * sizeof *found);
}

/* `positions` gives the position of each bit, or is NULL where bit i stands for `first` + i. */
MS_INLINE void add_candidates(hit_search *search, const ms_filter *filter, uint64_t open,
                              const int32_t *positions, int first)
{
    int count = search->candidates;
    do {
        const int bit = __builtin_ctzll(open);
        const int32_t start = (positions ? positions[bit] : first + bit) - filter->column;
        search->scratch->candidates[count] = (ms_candidate){start, filter->target};
        __builtin_prefetch(search->codes + MS_MAX(start, 0));
        count += start >= 0 && start < search->count;
    } while (open &= open - 1);
    search->candidates = count;
    if (count >= MS_CANDIDATES)
        score_candidates(search);
}

/* ---- Along the sequence ---- */

enum { STRETCH = 8192 };

static void filter_stretch(hit_search *search, const ms_filter *filter, const uint8_t *pairs,
                           int first, int count)
{
    const ms_pair_table *tables = search->plan->filters->tables.at + filter->tables;
    uint64_t open[STRETCH / MS_BATCH];
    int places[STRETCH / MS_BATCH], listed = 0;
    for (int j = filter->column; j < filter->column + count; j += MS_BATCH) {
        open[listed] = run_filter(tables, filter->table_count, filter->handicap, pairs + j, 2);
        places[listed] = first + j;
        listed += open[listed] != 0;
    }
    for (int i = 0; i < listed; i++)
        add_candidates(search, filter, open[i], NULL, places[i]);
}

static void search_along(hit_search *search, bool all)
{
    const ms_hit_filters *filters = search->plan->filters;
    const int64_t used = all ? filters->along.count : filters->unanchored;
    for (int first = 0; first < search->count && used > 0 && !is_full(search); first += STRETCH) {
        const int count = MS_MIN(STRETCH, search->count - first);
        const uint8_t *codes = search->codes + first;
        uint8_t pairs[STRETCH + MS_MAX_WIDTH + MS_BATCH], known = 0;
        for (int j = 0; j < count + MS_MAX_WIDTH + MS_BATCH; j++) {
            pairs[j] = (codes[j] & 3) | (codes[j + 1] & 3) << 2;
            known |= (uint8_t)~codes[j];
        }
        for (int64_t i = 0; i < used && known & MS_UNKNOWN && !is_full(search); i++)
            filter_stretch(search, &filters->along.at[i], pairs, first, count);
    }
}

/* ---- By anchor word ---- */

/* Four bases to a byte, after MS_FLANK bases of zeros. */
static void pack_bases(const uint8_t *restrict codes, int count, uint8_t *restrict packed)
{
    memset(packed, 0, MS_FLANK / 4);
    for (ptrdiff_t i = 0; i < count / 4; i++) {
        uint32_t four;
        memcpy(&four, codes + 4 * i, sizeof four);
        packed[MS_FLANK / 4 + i] = (four & 0x03030303) * 0x01041040 >> 24;
    }
}

/* A word with an unknown base gets the number MS_ANCHORS. */
static void list_anchors(const uint8_t *restrict codes, int count, uint16_t *restrict words)
{
    for (int j = 0; j < count; j++) {
        const uint8_t *at = codes + j;
        const uint8_t low = at[0] | at[1] << 2 | at[2] << 4 | at[3] << 6, high = at[4] | at[5] << 2;
        const uint8_t any = at[0] | at[1] | at[2] | at[3] | at[4] | at[5];
        words[j] = any & MS_UNKNOWN ? MS_ANCHORS : low | high << 8;
    }
}

/* Leaves the positions of word w before ends[w] and from ends[w - 1] on. */
static void sort_by_anchor(ms_hit_scratch *scratch, int count)
{
    const uint16_t *words = scratch->words.at;
    int32_t *ends = scratch->ends, *sorted = scratch->sorted.at;
    memset(ends, 0, sizeof scratch->ends);
    for (int j = 0; j < count; j++)
        ends[words[j]]++;
    for (int word = 0, before = 0; word <= MS_ANCHORS; word++) {
        before += ends[word];
        ends[word] = before - ends[word];
    }
    for (int j = 0; j < count; j++)
        sorted[ends[words[j]]++] = j;
}

MS_INLINE uint32_t flank_at(const uint8_t *packed, uint32_t base)
{
    uint64_t bits;
    memcpy(&bits, packed + base / 4, sizeof bits);
    return (uint32_t)(bits >> 2 * (base % 4));
}

/* Turns 64 flanks of eight pairs into eight planes of 64 pairs. Within 32-bit lanes this is a 4 by
 * 4 transposition of bytes, so byte 4 l + v of a result comes from lane l of vector v. */
MS_INLINE void split_flanks(const uint32_t *flanks, uint8_t (*planes)[MS_BATCH])
{
    for (int at = 0; at < MS_BATCH; at += VECTOR_BYTES) {
        const uints *in = (const uints *)&flanks[at];
        const uints even[] = {(in[0] & 0xFFFF) | in[2] << 16, in[0] >> 16 | (in[2] & 0xFFFF0000)};
        const uints odd[] = {(in[1] & 0xFFFF) | in[3] << 16, in[1] >> 16 | (in[3] & 0xFFFF0000)};
        for (ptrdiff_t half = 0; half < 2; half++)
            for (int pair = 0; pair < 4; pair++) {
                const uints low = even[half] >> 4 * pair & 0x000F000F;
                const uints high = odd[half] >> 4 * pair & 0x000F000F;
                *(uints *)&planes[4 * half + pair][at] = low | high << 8;
            }
    }
}

MS_INLINE void gather_planes(const uint8_t *packed, const int32_t *positions,
                             uint8_t (*planes)[MS_BATCH])
{
    uint32_t left[MS_BATCH], right[MS_BATCH];
#pragma GCC unroll 64
    for (int i = 0; i < MS_BATCH; i++) {
        const int within = i % VECTOR_BYTES, slot = i - within + within % 4 * INTS + within / 4;
        left[slot] = flank_at(packed, positions[i]);
        right[slot] = flank_at(packed, positions[i] + MS_FLANK + MS_ANCHOR_BASES);
    }
    split_flanks(left, planes);
    split_flanks(right, planes + MS_FLANK / 2);
}

static void filter_batch(hit_search *search, int word, const int32_t *positions, int count)
{
    enum { LISTED = 256 };
    const ms_hit_filters *filters = search->plan->filters;
    const uint64_t present = count >= MS_BATCH ? UINT64_MAX : ((uint64_t)1 << count) - 1;
    _Alignas(MS_BATCH) uint8_t planes[MS_FLANK][MS_BATCH];
    gather_planes(search->scratch->packed.at, positions, planes);
    const ms_entry *entry = filters->entries + filters->first_entry[word];
    const ms_entry *end = filters->entries + filters->first_entry[word + 1];
    while (entry < end) {
        uint64_t open[LISTED];
        uint32_t owners[LISTED];
        int listed = 0;
        for (const ms_entry *stop = entry + MS_MIN(end - entry, LISTED); entry < stop; entry++) {
            open[listed] =
                present & run_filter(filters->tables.at + entry->tables, entry->table_count,
                                     entry->handicap, planes[entry->first_plane], MS_BATCH);
            owners[listed] = entry->filter;
            listed += open[listed] != 0;
        }
        for (int i = 0; i < listed; i++)
            add_candidates(search, &filters->anchored.at[owners[i]], open[i], positions, 0);
    }
}

static void search_by_anchor(hit_search *search)
{
    ms_hit_scratch *scratch = search->scratch;
    const int32_t *first_entry = search->plan->filters->first_entry;
    const int count = search->count + MS_MAX_WIDTH;
    pack_bases(search->codes, count + MS_BATCH, scratch->packed.at);
    list_anchors(search->codes, count, scratch->words.at);
    sort_by_anchor(scratch, count);
    memset(scratch->sorted.at + count, 0, MS_BATCH * sizeof(int32_t));
    for (int word = 0; word < MS_ANCHORS; word++) {
        if (first_entry[word] == first_entry[word + 1])
            continue;
        for (int i = word ? scratch->ends[word - 1] : 0;
             i < scratch->ends[word] && !is_full(search); i += MS_BATCH)
            filter_batch(search, word, scratch->sorted.at + i, scratch->ends[word] - i);
    }
}

static void find_hits(const ms_hit_plan *plan, const uint8_t *codes, int count,
                      ms_hit_scratch *scratch, ms_hits *hits)
{
    hit_search search = {plan, codes, count, scratch, hits, 0};
    const bool by_anchor = count >= plan->filters->fewest_to_sort;
    hits->count = 0;
    if (by_anchor)
        search_by_anchor(&search);
    search_along(&search, !by_anchor);
    score_candidates(&search);
}
