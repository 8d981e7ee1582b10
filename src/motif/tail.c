#include "motif/tail.h"

#include <string.h>

/* A first pass in steps of this many units finds how deep the exact one must go. */
enum { COARSE_STEP = 32 };

/* A limit admits the p-values that equal it but for rounding. */
static const double LIMIT_SLACK = 1 + 1e-9;

static void add_scaled(double *restrict to, const double *restrict from, double scale,
                       int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        to[i] += scale * from[i];
}

/* Convolves the columns' penalties, each rounded down to a multiple of `step`. Penalties only add
 * up, so what lies deeper than `depth` never comes back and can be dropped. */
static ms_status sum_tail(ms_tail *tail, const int32_t *cells, int width, const double b0[4],
                          int step, int64_t depth, ms_error *error)
{
    const int64_t range = (ms_best_possible(cells, width) - ms_worst_possible(cells, width)) / step;
    const int64_t size = MS_MIN(depth, range) + 1;
    MS_TRY(MS_RESERVE(tail->p_values, size, error));
    MS_TRY(MS_RESERVE(tail->spare, size, error));
    /* The two arrays swap for each column, and the last must be p_values. */
    double *mass = width % 2 ? tail->spare.at : tail->p_values.at;
    double *next = width % 2 ? tail->p_values.at : tail->spare.at;
    int64_t reach = 1;
    mass[0] = 1;
    for (int k = 0; k < width; k++, cells += 4) {
        const int32_t best = ms_column_best(cells);
        const int64_t grown = MS_MIN(reach + (best - ms_worst_possible(cells, 1)) / step, size);
        memset(next, 0, grown * sizeof *next);
        for (int base = 0; base < 4; base++) {
            const int64_t penalty = (best - cells[base]) / step;
            if (penalty < grown)
                add_scaled(next + penalty, mass, b0[base], MS_MIN(reach, grown - penalty));
        }
        double *used = mass;
        mass = next;
        next = used;
        reach = grown;
    }
    double sum = 0;
    for (int64_t d = 0; d < reach; d++) {
        sum += mass[d];
        mass[d] = MS_MIN(sum, 1);
    }
    tail->p_values.count = reach;
    return MS_OK;
}

static void cut_at(ms_tail *tail, double limit)
{
    int64_t count = 0;
    while (count < tail->p_values.count && tail->p_values.at[count] <= limit)
        count++;
    tail->p_values.count = count;
}

ms_status ms_tail_to_depth(ms_tail *tail, const int32_t *cells, int width, const double b0[4],
                           int64_t depth, ms_error *error)
{
    tail->p_values.count = 0;
    return depth < 0 ? MS_OK : sum_tail(tail, cells, width, b0, 1, depth, error);
}

ms_status ms_tail_to_limit(ms_tail *tail, const int32_t *cells, int width, const double b0[4],
                           double limit, ms_error *error)
{
    /* More than `limit` of all windows have a coarse penalty of at most the count that is left, and
     * a true penalty is less than one step a column deeper than its coarse one. */
    MS_TRY(sum_tail(tail, cells, width, b0, COARSE_STEP, INT32_MAX, error));
    cut_at(tail, limit * LIMIT_SLACK * LIMIT_SLACK);
    MS_TRY(
        sum_tail(tail, cells, width, b0, 1, (tail->p_values.count + width) * COARSE_STEP, error));
    cut_at(tail, limit * LIMIT_SLACK);
    return MS_OK;
}

void ms_tail_free(ms_tail *tail)
{
    free(tail->p_values.at);
    free(tail->spare.at);
    *tail = (ms_tail){0};
}

/* A hit's q-value is the least p * tests / rank of any hit that is no better. */
void ms_q_values_by_depth(const double *p_values, const uint64_t *hit_counts, int32_t depths,
                          double tests, double *q_values)
{
    uint64_t rank = 0;
    for (int32_t depth = 0; depth < depths; depth++)
        rank += hit_counts[depth];
    double least = 1;
    for (int32_t depth = depths - 1; depth >= 0; rank -= hit_counts[depth--]) {
        if (hit_counts[depth] > 0)
            least = MS_MIN(least, p_values[depth] * tests / (double)rank);
        q_values[depth] = least;
    }
}
