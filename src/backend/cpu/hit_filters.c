#include "backend/cpu/hit_filters.h"

#include <string.h>

enum { HALF_WORDS = 64, MOST_ENTRIES = 2 << 20, LAST_OPEN = 254 };

/* Costs in table lookups of 64 positions. They need only be right to a factor of two. */
static const double FILTER_OVERHEAD = 3;   /* of running a filter on a batch */
static const double SORTING_COST = 6;      /* of each position */
static const double ANCHORING_COST = 5000; /* of choosing and listing one target's anchor */

/* The sum of the scaled penalties is at most the scaled sum, and a depth within budget scales to
 * LAST_OPEN or less. */
static uint8_t scale_penalty(const ms_target *target, int32_t penalty)
{
    return (uint8_t)MS_MIN((int64_t)penalty * (LAST_OPEN + 1) / (target->budget + 1),
                           LAST_OPEN + 1);
}

static ms_status add_table(ms_hit_filters *filters, const ms_hit_plan *plan,
                           const ms_target *target, int column, ms_error *error)
{
    ms_pair_table table;
    for (unsigned pair = 0; pair < 16; pair++)
        table.scaled[pair] = scale_penalty(target, ms_word_penalty(plan, target, column, 2, pair));
    MS_TRY_APPEND(filters->tables, table, error);
    return MS_OK;
}

static ms_status add_along(ms_hit_filters *filters, const ms_hit_plan *plan, int32_t number,
                           ms_error *error)
{
    const ms_target *target = &plan->targets.at[number];
    const int length = MS_MIN(target->width, 4 * MS_FLANK);
    const ms_filter filter = {.target = number,
                              .column = ms_strongest_columns(plan, target, length),
                              .tables = (uint32_t)filters->tables.count,
                              .table_count = (uint8_t)((length + 1) / 2)};
    for (int i = 0; i < filter.table_count; i++)
        MS_TRY(add_table(filters, plan, target, filter.column + 2 * i, error));
    MS_TRY_APPEND(filters->along, filter, error);
    return MS_OK;
}

/* An anchor word's penalty is front[its first three bases] + back[its last three]. */
typedef struct {
    int32_t front[HALF_WORDS], back[HALF_WORDS];
} anchor_halves;

static void halve_anchor(const ms_hit_plan *plan, const ms_target *target, int column,
                         anchor_halves *halves)
{
    for (unsigned word = 0; word < HALF_WORDS; word++) {
        halves->front[word] = ms_word_penalty(plan, target, column, 3, word);
        halves->back[word] = ms_word_penalty(plan, target, column + 3, 3, word);
    }
}

/* Gives the anchor's column, and the number of words that pass it. */
static int choose_anchor(const ms_hit_plan *plan, const ms_target *target, int *column)
{
    int fewest = MS_ANCHORS;
    for (int first = 0; first + MS_ANCHOR_BASES <= target->width; first++) {
        anchor_halves halves;
        int passing = 0;
        halve_anchor(plan, target, first, &halves);
        for (int back = 0; back < HALF_WORDS; back++) {
            const int32_t left = target->budget - halves.back[back];
            for (int front = 0; front < (left >= 0 ? HALF_WORDS : 0); front++)
                passing += halves.front[front] <= left;
        }
        if (passing < fewest) {
            fewest = passing;
            *column = first;
        }
    }
    return fewest;
}

static ms_status add_anchored(ms_hit_filters *filters, const ms_hit_plan *plan, int32_t number,
                              int column, ms_error *error)
{
    const ms_target *target = &plan->targets.at[number];
    const int after = column + MS_ANCHOR_BASES;
    const int left = MS_MIN(column + 1, MS_FLANK) / 2;
    const int right = MS_MIN(target->width - after + 1, MS_FLANK) / 2;
    const ms_filter filter = {.target = number,
                              .column = column,
                              .tables = (uint32_t)filters->tables.count,
                              .table_count = (uint8_t)(left + right),
                              .first_plane = (uint8_t)(MS_FLANK / 2 - left)};
    for (int i = -left; i < right; i++)
        MS_TRY(add_table(filters, plan, target, (i < 0 ? column : after) + 2 * i, error));
    MS_TRY_APPEND(filters->anchored, filter, error);
    return MS_OK;
}

/* Counts the filter's entries in `next`, and writes them too once there is room. */
static void list_entries(ms_hit_filters *filters, const ms_hit_plan *plan, uint32_t number,
                         int32_t *next)
{
    const ms_filter *filter = &filters->anchored.at[number];
    const ms_target *target = &plan->targets.at[filter->target];
    anchor_halves halves;
    halve_anchor(plan, target, filter->column, &halves);
    for (int back = 0; back < HALF_WORDS; back++)
        for (int front = 0; front < HALF_WORDS && halves.back[back] <= target->budget; front++) {
            const int32_t penalty = halves.front[front] + halves.back[back];
            if (penalty > target->budget)
                continue;
            const int32_t slot = next[back * HALF_WORDS + front]++;
            if (filters->entries)
                filters->entries[slot] =
                    (ms_entry){number, filter->tables, filter->table_count, filter->first_plane,
                               scale_penalty(target, penalty)};
        }
}

/* Filters of one length follow each other, which makes the inner loop's end easy to predict. */
static int by_table_count(const void *left, const void *right)
{
    const ms_filter *a = left, *b = right;
    return a->table_count != b->table_count ? a->table_count - b->table_count
                                            : a->target - b->target;
}

static ms_status index_anchors(ms_hit_filters *filters, const ms_hit_plan *plan, ms_error *error)
{
    int32_t next[MS_ANCHORS] = {0};
    qsort(filters->anchored.at, filters->anchored.count, sizeof(ms_filter), by_table_count);
    for (uint32_t i = 0; i < filters->anchored.count; i++)
        list_entries(filters, plan, i, next);
    for (int word = 0; word < MS_ANCHORS; word++) {
        filters->first_entry[word + 1] = filters->first_entry[word] + next[word];
        next[word] = filters->first_entry[word];
    }
    MS_TRY(MS_NEW(filters->entries, filters->first_entry[MS_ANCHORS], error));
    for (uint32_t i = 0; i < filters->anchored.count; i++)
        list_entries(filters, plan, i, next);
    return MS_OK;
}

static double cost_per_position(const ms_filter *filter)
{
    return (filter->table_count + FILTER_OVERHEAD) / MS_BATCH;
}

/* Anchors the targets that gain by it, and moves the others to the front of `along`. */
static ms_status anchor_targets(ms_hit_filters *filters, const ms_hit_plan *plan, ms_error *error)
{
    double saving = -SORTING_COST, cost_of_a_call = MS_ANCHORS * SORTING_COST * MS_BATCH / 2;
    int64_t entries = 0;
    filters->unanchored = 0;
    for (int64_t i = 0; i < filters->along.count; i++) {
        const ms_filter along = filters->along.at[i];
        int column = 0;
        const int words = choose_anchor(plan, &plan->targets.at[along.target], &column);
        if (words > MS_ANCHORS * 7 / 8 || entries + words > MOST_ENTRIES) {
            filters->along.at[i] = filters->along.at[filters->unanchored];
            filters->along.at[filters->unanchored++] = along;
            continue;
        }
        MS_TRY(add_anchored(filters, plan, along.target, column, error));
        const double cost = cost_per_position(&filters->anchored.at[filters->anchored.count - 1]);
        entries += words;
        saving += cost_per_position(&along) - cost * words / MS_ANCHORS;
        cost_of_a_call += cost * words * MS_BATCH / 2; /* a word's last batch is half empty */
    }
    if (saving <= 0)
        return MS_OK;
    filters->fewest_to_sort = (int64_t)(cost_of_a_call / saving);
    filters->lookups -= saving;
    return index_anchors(filters, plan, error);
}

ms_status ms_hit_filters_build(const ms_hit_plan *plan, int64_t bases, ms_hit_filters **filters,
                               ms_error *error)
{
    MS_TRY(MS_NEW(*filters, 1, error));
    ms_hit_filters *made = *filters;
    made->fewest_to_sort = INT64_MAX;
    for (int32_t i = 0; i < plan->targets.count; i++) {
        MS_TRY(add_along(made, plan, i, error));
        made->lookups += cost_per_position(&made->along.at[i]);
    }
    const double most_saved = (made->lookups - SORTING_COST) * (double)bases;
    if (most_saved > ANCHORING_COST * (double)plan->targets.count)
        MS_TRY(anchor_targets(made, plan, error));
    return MS_OK;
}

void ms_hit_filters_free(ms_hit_filters *filters)
{
    if (!filters)
        return;
    free(filters->tables.at);
    free(filters->along.at);
    free(filters->anchored.at);
    free(filters->entries);
    free(filters);
}
