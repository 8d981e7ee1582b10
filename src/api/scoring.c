/* Scoring a caller's population through a handle. */
#include "api/arrays.h"
#include "api/handle.h"

#include <string.h>

enum { MOST_BEST_AT_ONCE = 1 << 24, RESULTS_PER_TASK = 1 << 15 };

static const double UNIFORM[4] = {0.25, 0.25, 0.25, 0.25};

/* What every call here works on. */
typedef struct {
    motifscan_handle *handle;
    ms_batch *batch;
    ms_range records;
} scoring;

static ms_status begin(scoring *call, motifscan_handle *handle,
                       const motifscan_population *population, const motifscan_range *range,
                       ms_error *error)
{
    call->handle = handle;
    MS_TRY(ms_handle_range(handle, range, &call->records, error));
    MS_TRY(ms_batch_take(population, &handle->batch, handle->pool, &call->batch, error));
    return ms_handle_load(handle, error);
}

static ms_status build_fixed(const scoring *call, bool scaled, ms_error *error)
{
    const motifscan_handle *handle = call->handle;
    const bool own = handle->background_state == MS_OWN_BACKGROUND;
    return ms_batch_fix(call->batch, own ? UNIFORM : handle->background.b0, handle->strands, scaled,
                        handle->pool, error);
}

/* ---- Every window ---- */

void motifscan_scores_init(motifscan_scores *scores, size_t size, void *values, motifscan_type type,
                           int32_t strands, int64_t positions)
{
    const motifscan_scores array = {.values = values,
                                    .type = type,
                                    .candidate_stride = strands * positions,
                                    .strand_stride = positions,
                                    .position_stride = 1,
                                    .strands = strands,
                                    .positions = positions};
    ms_struct_give(scores, size, &array, sizeof array);
}

static ms_status blank_scores(const scoring *call, const motifscan_scores *scores,
                              int64_t candidate, int64_t bases, ms_error *error)
{
    for (int strand = 0; strand < call->handle->strands; strand++) {
        const int64_t first = candidate * scores->candidate_stride + strand * scores->strand_stride;
        if (scores->on_device)
            MS_TRY(ms_engine_blank_on_device(call->handle->engine, scores, first, bases, error));
        else
            for (int64_t i = 0; i < bases; i++)
                ms_set_element(scores->values, scores->type, first + i * scores->position_stride,
                               NAN);
    }
    return MS_OK;
}

motifscan_status motifscan_window_scores(motifscan_handle *handle,
                                         const motifscan_population *population,
                                         const motifscan_range *range,
                                         const motifscan_scores *scores, motifscan_error *error)
{
    MS_ENTER(handle, error);
    MS_REQUIRE(population, error);
    MS_REQUIRE(scores, error);
    motifscan_scores layout = {0};
    scoring call;
    MS_TRY(ms_struct_take(&layout, sizeof layout, scores, "motifscan_scores", error));
    MS_TRY(ms_check_real(layout.type, "scores", error));
    MS_TRY(begin(&call, handle, population, range, error));
    const ms_range records = call.records;
    const int64_t bases = ms_positions_of(&handle->sequences, records).count - (records.count - 1);
    if (ms_batch_count(call.batch) == 0 || records.count == 0 || bases == 0)
        return MS_OK;
    MS_REQUIRE(scores->values, error);
    if (layout.strands < handle->strands || layout.positions < bases)
        return MS_FAIL(
            error, ARGUMENT,
            "the scores have room for %lld strands of %lld positions, but need %d of %lld",
            (long long)layout.strands, (long long)layout.positions, handle->strands,
            (long long)bases);
    const double *b0 = handle->sequences.inverse.count ? NULL : handle->background.b0;
    MS_TRY(ms_batch_float(call.batch, b0, handle->strands, error));
    MS_TRY(ms_engine_windows(handle->engine, &call.batch->float_tables, records, &layout, error));
    for (int64_t i = 0; i < ms_batch_count(call.batch); i++)
        if (ms_batch_is_bad(call.batch, i))
            MS_TRY(blank_scores(&call, &layout, i, bases, error));
    return MS_OK;
}

/* ---- Best windows, and the counts of their bases ---- */

/* The best windows of some candidates are in the handle, as best[candidate - first][record]. */
typedef struct {
    const scoring *call;
    ms_range candidates;
    void *results;
} best_round;

static ms_status run_rounds(const scoring *call, void (*take)(best_round *), void *results,
                            ms_error *error)
{
    motifscan_handle *handle = call->handle;
    const int64_t candidates = ms_batch_count(call->batch), records = call->records.count;
    const int64_t most = MS_MIN(ms_motifs_per_round(MOST_BEST_AT_ONCE, records), candidates);
    MS_TRY(build_fixed(call, false, error));
    MS_TRY(MS_RESERVE(handle->best, most * records, error));
    for (int64_t first = 0; first < candidates; first += most) {
        best_round round = {call, {first, MS_MIN(most, candidates - first)}, results};
        const ms_matrices part =
            ms_matrices_part(&call->batch->fixed_tables.matrices, first, round.candidates.count);
        MS_TRY(ms_engine_best(handle->engine, &part, call->records, handle->best.at, error));
        for (int64_t i = 0; i < round.candidates.count; i++)
            if (ms_batch_is_bad(call->batch, first + i))
                memset(handle->best.at + i * records, 0, records * sizeof(ms_best));
        take(&round);
    }
    return MS_OK;
}

static int64_t results_in(const best_round *round)
{
    return round->candidates.count * round->call->records.count;
}

static void unpack_task(void *context, int64_t task, int worker)
{
    (void)worker;
    const best_round *round = context;
    const ms_best *best = round->call->handle->best.at;
    motifscan_site *sites =
        (motifscan_site *)round->results + round->candidates.first * round->call->records.count;
    const int64_t end = MS_MIN((task + 1) * RESULTS_PER_TASK, results_in(round));
    for (int64_t i = task * RESULTS_PER_TASK; i < end; i++)
        sites[i] = best[i] ? (motifscan_site){ms_best_start(best[i]),
                                              (float)ms_best_score(best[i]) / MS_UNITS_PER_NAT,
                                              ms_best_strand(best[i])}
                           : (motifscan_site){-1, NAN, 0};
}

static void unpack_sites(best_round *round)
{
    ms_pool_run(round->call->handle->pool, ms_divide_up(results_in(round), RESULTS_PER_TASK),
                unpack_task, round);
}

motifscan_status motifscan_best_windows(motifscan_handle *handle,
                                        const motifscan_population *population,
                                        const motifscan_range *range, motifscan_site *sites,
                                        motifscan_error *error)
{
    MS_ENTER(handle, error);
    MS_REQUIRE(population, error);
    scoring call;
    MS_TRY(begin(&call, handle, population, range, error));
    if (ms_batch_count(call.batch) == 0 || call.records.count == 0)
        return MS_OK;
    MS_REQUIRE(sites, error);
    return run_rounds(&call, unpack_sites, sites, error);
}

void motifscan_counts_init(motifscan_counts *counts, size_t size, void *values, motifscan_type type,
                           int32_t width)
{
    const motifscan_counts array = {.values = values,
                                    .type = type,
                                    .width = width,
                                    .candidate_stride = 4 * (int64_t)width,
                                    .column_stride = 4,
                                    .base_stride = 1,
                                    .min_score = -INFINITY};
    ms_struct_give(counts, size, &array, sizeof array);
}

/* One thread adds all of a candidate's sites, in the sequences' order, so the sums are the same on
 * any device. They go by strand, as the forward strand reads. */
static void count_task(void *context, int64_t task, int worker)
{
    (void)worker;
    const best_round *round = context;
    const motifscan_counts *counts = round->results;
    const ms_sequences *sequences = &round->call->handle->sequences;
    const ms_range records = round->call->records;
    const ms_best *best = round->call->handle->best.at + task * records.count;
    const int64_t candidate = round->candidates.first + task;
    const int width = ms_theta_width(&round->call->batch->thetas, candidate);
    const double least = counts->min_scores ? counts->min_scores[candidate] : counts->min_score;
    ms_column sums[2][MS_MAX_WIDTH];
    memset(sums[0], 0, width * sizeof(ms_column));
    memset(sums[1], 0, width * sizeof(ms_column));
    for (int64_t i = 0; i < records.count; i++) {
        if (!best[i] || !((double)ms_best_score(best[i]) / MS_UNITS_PER_NAT >= least))
            continue;
        const uint8_t *site =
            ms_record_codes(sequences, records.first + i) + ms_best_start(best[i]);
        const double weight = counts->weights ? counts->weights[i] : 1;
        for (int k = 0; k < width; k++)
            sums[ms_best_strand(best[i])][k][site[k]] += weight;
    }
    for (int k = 0; k < width; k++)
        for (int base = 0; base < 4; base++)
            ms_set_element(counts->values, counts->type,
                           candidate * counts->candidate_stride + k * counts->column_stride +
                               base * counts->base_stride,
                           sums[0][k][base] + sums[1][width - 1 - k][3 - base]);
}

static void count_sites(best_round *round)
{
    ms_pool_run(results_in(round) >= RESULTS_PER_TASK / 8 ? round->call->handle->pool : NULL,
                round->candidates.count, count_task, round);
}

motifscan_status motifscan_site_counts(motifscan_handle *handle,
                                       const motifscan_population *population,
                                       const motifscan_range *range, const motifscan_counts *counts,
                                       motifscan_error *error)
{
    MS_ENTER(handle, error);
    MS_REQUIRE(population, error);
    MS_REQUIRE(counts, error);
    motifscan_counts layout = {.min_score = -INFINITY};
    scoring call;
    MS_TRY(ms_struct_take(&layout, sizeof layout, counts, "motifscan_counts", error));
    MS_TRY(ms_check_real(layout.type, "counts", error));
    MS_TRY(begin(&call, handle, population, range, error));
    if (ms_batch_count(call.batch) == 0)
        return MS_OK;
    MS_REQUIRE(counts->values, error);
    for (int64_t i = 0; i < ms_batch_count(call.batch); i++)
        if (ms_theta_width(&call.batch->thetas, i) > layout.width)
            return MS_FAIL(error, ARGUMENT,
                           "the counts have room for %d columns, but candidate %lld has %d",
                           layout.width, (long long)i, ms_theta_width(&call.batch->thetas, i));
    return run_rounds(&call, count_sites, &layout, error);
}

/* ---- Fitness ---- */

motifscan_status motifscan_fitness(motifscan_handle *handle, const motifscan_population *population,
                                   int64_t positives, double *fitness, motifscan_error *error)
{
    MS_ENTER(handle, error);
    MS_REQUIRE(population, error);
    const int64_t records = ms_record_count(&handle->sequences);
    if (positives < 1 || positives >= records)
        return MS_FAIL(error, ARGUMENT,
                       "fitness needs positives and then controls, such as their shuffles, but "
                       "%lld of %lld sequences are positives",
                       (long long)positives, (long long)records);
    scoring call;
    MS_TRY(begin(&call, handle, population, NULL, error));
    if (ms_batch_count(call.batch) == 0)
        return MS_OK;
    MS_REQUIRE(fitness, error);
    MS_TRY(build_fixed(&call, true, error));
    MS_TRY(ms_engine_auroc(handle->engine, &call.batch->fixed_tables.matrices, positives, fitness,
                           error));
    for (int64_t i = 0; i < ms_batch_count(call.batch); i++)
        if (call.batch->faults.at[i])
            fitness[i] = 0;
    return MS_OK;
}
