/* Hits, against every window's sum of cells. */
#include "backend/cpu/hit_filters.h"
#include "motif/thresholds.h"
#include "support/bench.h"

/* No cell is higher than this with the b0 of these tests. */
enum { HIGHEST_CELL = 490 };

/* Far below `lowest` if the window has an unknown base, or cannot reach it. */
static int32_t fixed_score(const ms_matrices *matrices, int64_t matrix, const uint8_t *window,
                           int32_t lowest)
{
    const int32_t *cells = ms_matrix_cells(matrices, matrix);
    const int width = ms_matrix_width(&matrices->shape, matrix);
    int32_t score = 0;
    for (int k = 0; k < width; k++) {
        if (window[k] == MS_UNKNOWN || score + HIGHEST_CELL * (width - k) < lowest)
            return INT32_MIN / 2;
        score += cells[4 * k + window[k]];
    }
    return score;
}

static void check_part(const test_bench *bench, const ms_thresholds *thresholds, ms_range part,
                       const ms_hits *hits)
{
    const ms_matrices *matrices = thresholds->matrices;
    int64_t next = 0;
    for (int64_t j = 0; j < part.count; j++)
        for (int64_t matrix = 0; matrix < ms_matrix_count(&matrices->shape); matrix++) {
            const ms_motif_threshold *own = &thresholds->motifs[matrix / bench->strands];
            const int32_t depth =
                own->best_score - fixed_score(matrices, matrix,
                                              bench->sequences.codes.at + part.first + j,
                                              own->best_score - own->budget);
            if (depth <= own->budget)
                EXPECT(next < hits->count && hits->at[next++] == ms_hit_pack(j, matrix, depth),
                       "matrix %d of width %d has a hit at %d, which is missing or out of order",
                       (int)matrix, ms_matrix_width(&matrices->shape, matrix),
                       (int)(part.first + j));
        }
    EXPECT(next == hits->count, "%d hits are not real", (int)(hits->count - next));
}

typedef struct {
    int64_t hits, calls;
    bool by_anchor;
} outcome;

static outcome check_hits(test_bench *bench, ms_threshold threshold, int64_t promised_bases)
{
    ms_thresholds thresholds;
    ms_hit_plan plan;
    bench_load(bench);
    OK(ms_thresholds_find(&thresholds, &bench->fixed.matrices, bench->b0, threshold,
                          MS_KEEP_NOTHING, bench->pool, &test_error));
    OK(ms_hit_plan_build(&plan, &bench->fixed.matrices, thresholds.budgets, promised_bases,
                         &test_error));
    outcome result = {.by_anchor = plan.filters->entries != NULL};
    /* With anchors, sort even a few positions, so that a small input reaches that path. */
    if (result.by_anchor)
        plan.filters->fewest_to_sort = 1;
    const int64_t end = ms_positions_of(&bench->sequences, ms_all_records(&bench->sequences)).count;
    for (ms_range part = {0, end}; part.count > 0;
         part.first += part.count, part.count = end - part.first) {
        ms_hits hits;
        OK(ms_engine_hits(bench->engine, &plan, &part, &hits, &test_error));
        check_part(bench, &thresholds, part, &hits);
        result.hits += hits.count;
        result.calls++;
    }
    ms_hit_plan_free(&plan);
    ms_thresholds_free(&thresholds);
    return result;
}

/* Records made of each motif's likely sites give hits at any threshold. */
static void plant_sites(test_bench *bench)
{
    for (int64_t motif = 0; motif < ms_theta_count(&bench->thetas); motif++) {
        uint8_t site[MS_MAX_WIDTH];
        const int width = ms_theta_width(&bench->thetas, motif);
        for (int64_t k = 0; k < width; k++) {
            const double *column = ms_theta(&bench->thetas, motif) + 4 * k;
            double left = ms_random_unit(&bench->random);
            for (site[k] = 0; site[k] < 3 && (left -= column[site[k]]) > 0;)
                site[k]++;
        }
        OK(ms_sequences_add(&bench->sequences, site, width, &test_error));
    }
}

TEST_RUNS(no_filter_loses_a_hit_from_strict_to_loose_thresholds, 8)
{
    static const double limits[] = {1e-8, 1e-4, 1e-3, 0.05};
    test_bench bench;
    bench_open(&bench, run + run / 2);
    for (int i = 0; i < 300 / bench.strands; i++)
        test_add_theta(&bench.thetas, 3 + (int)ms_random_below(&bench.random, 30), 4 + i % 12,
                       i % 3 * 0.35, &bench.random);
    plant_sites(&bench);
    bench_add_awkward_records(&bench);
    bench.sequences.tail = run;
    const outcome result = check_hits(
        &bench, (ms_threshold){MOTIFSCAN_P_VALUE, limits[run / 2], NULL}, run % 2 ? INT32_MAX : 0);
    ck_assert_int_gt(result.hits, 20);
    if (run < 6)
        ck_assert(result.by_anchor == run % 2);
    bench_close(&bench);
}

TEST_RUNS(every_width_from_1_to_256_has_its_hits, 2)
{
    test_bench bench;
    bench_open(&bench, 1);
    for (int width = 1; width <= MS_MAX_WIDTH; width++)
        test_add_theta(&bench.thetas, width, 40, 0.1, &bench.random);
    plant_sites(&bench);
    for (int64_t record = 0; record < ms_record_count(&bench.sequences); record += 64)
        bench.sequences.codes.at[ms_record_start(&bench.sequences, record)] = MS_UNKNOWN;
    const outcome result = check_hits(&bench, (ms_threshold){MOTIFSCAN_RELATIVE_SCORE, 0.99, NULL},
                                      run ? INT32_MAX : 0);
    ck_assert_int_gt(result.hits, 200);
    ck_assert(result.by_anchor == run);
    bench_close(&bench);
}

TEST(many_positions_of_one_word_are_all_searched)
{
    test_bench bench;
    bench_open(&bench, 0);
    for (int i = 0; i < 60; i++)
        test_add_theta(&bench.thetas, 10 + i % 9, 12, 0.5, &bench.random);
    plant_sites(&bench);
    for (int copy = 0; copy < 200; copy++) {
        uint8_t site[MS_MAX_WIDTH];
        const int64_t record = copy % 2, length = ms_record_length(&bench.sequences, record);
        memcpy(site, bench.sequences.codes.at + ms_record_start(&bench.sequences, record), length);
        OK(ms_sequences_add(&bench.sequences, site, length, &test_error));
    }
    test_add_random(&bench.sequences, 20000, 1e-3, &bench.random);
    const outcome result =
        check_hits(&bench, (ms_threshold){MOTIFSCAN_P_VALUE, 1e-4, NULL}, INT32_MAX);
    ck_assert(result.by_anchor && result.hits > 200);
    bench_close(&bench);
}

TEST_RUNS(a_full_buffer_means_more_passes_and_no_lost_hit, 2)
{
    test_bench bench;
    bench_open(&bench, run);
    for (int i = 0; i < 20; i++)
        test_add_theta(&bench.thetas, 1 + 2 * i, i, 0.1, &bench.random);
    test_add_random(&bench.sequences, run ? 60 : 1500, 0.01, &bench.random);
    ms_engine_limit_hits(bench.engine, run ? 1 : 3000);
    const outcome result =
        check_hits(&bench, (ms_threshold){MOTIFSCAN_P_VALUE, 1, NULL}, INT32_MAX);
    ck_assert_int_gt(result.calls, 10);
    bench_close(&bench);
}

TEST(more_matrices_than_a_digit_of_the_sort_come_in_order)
{
    test_bench bench;
    bench_open(&bench, 0);
    for (int i = 0; i < 1300; i++)
        test_add_theta(&bench.thetas, 6 + i % 3, 6, 0, &bench.random);
    test_add_random(&bench.sequences, 2500, 0, &bench.random);
    ck_assert_int_gt(
        check_hits(&bench, (ms_threshold){MOTIFSCAN_P_VALUE, 1e-3, NULL}, INT32_MAX).hits, 2500);
    bench_close(&bench);
}
