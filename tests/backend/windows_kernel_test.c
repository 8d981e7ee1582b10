/* Float scores, against the formula written out here in doubles. */
#include "support/bench.h"

static double formula(const test_bench *bench, int64_t motif, int strand, int64_t position)
{
    const ms_sequences *sequences = &bench->sequences;
    const int width = ms_theta_width(&bench->thetas, motif);
    double sum = 0;
    for (int k = 0; k < width; k++) {
        const int base = sequences->codes.at[position + k];
        if (base == MS_UNKNOWN)
            return NAN;
        const double theta =
            ms_theta(&bench->thetas, motif)[strand ? 4 * (width - 1 - k) + 3 - base : 4 * k + base];
        const double b =
            sequences->inverse.count ? 1.0 / sequences->inverse.at[position + k] : bench->b0[base];
        sum += log(theta / b + 1e-7);
    }
    return sum;
}

static void build_tables(test_bench *bench, ms_float_tables *tables)
{
    bench_load(bench);
    OK(ms_float_tables_build(tables, &bench->thetas,
                             bench->sequences.inverse.count ? NULL : bench->b0, bench->strands,
                             &test_error));
}

/* The array has one element to spare, and starts out as a value that no score has. */
static void check_windows(test_bench *bench, ms_range records, bool interleaved)
{
    enum { POISON = 12345 };
    ms_float_tables tables = {0};
    build_tables(bench, &tables);
    const ms_sequences *sequences = &bench->sequences;
    const int64_t matrices = ms_matrix_count(&tables.shape);
    const int64_t bases = ms_positions_of(sequences, records).count - (records.count - 1);
    float *values = calloc(matrices * bases + 1, sizeof *values);
    for (int64_t i = 0; i <= matrices * bases; i++)
        values[i] = POISON;
    const int64_t by_matrix = interleaved ? 1 : bases, by_base = interleaved ? matrices : 1;
    const motifscan_scores layout = {.values = values,
                                     .type = MOTIFSCAN_FLOAT,
                                     .candidate_stride = bench->strands * by_matrix,
                                     .strand_stride = by_matrix,
                                     .position_stride = by_base};
    OK(ms_engine_windows(bench->engine, &tables, records, &layout, &test_error));
    for (int64_t matrix = 0; matrix < matrices; matrix++)
        for (int64_t record = records.first, base = 0; record < records.first + records.count;
             record++)
            for (int64_t j = 0; j < ms_record_starts(sequences, record); j++, base++) {
                const double exact =
                    formula(bench, matrix / bench->strands, (int)(matrix % bench->strands),
                            ms_record_start(sequences, record) + j);
                const float score = values[matrix * by_matrix + base * by_base];
                EXPECT(test_is_close(score, exact),
                       "width %d, record %d, window %d: %.6f, not %.6f",
                       ms_matrix_width(&tables.shape, matrix), (int)record, (int)j, score, exact);
            }
    ck_assert_float_eq(values[matrices * bases], POISON);
    free(values);
    ms_float_tables_free(&tables);
}

static void add_some_widths(test_bench *bench)
{
    static const int widths[] = {1, 2, 3, 7, 16, 17, 33, 64, 65, 256};
    for (int i = 0; i < MS_COUNT_OF(widths); i++)
        test_add_theta(&bench->thetas, widths[i], 5, i % 2 * 0.3, &bench->random);
}

TEST_RUNS(every_window_of_awkward_records_has_the_formulas_score, 4)
{
    test_bench bench;
    bench_open(&bench, run);
    bench_add_awkward_records(&bench);
    add_some_widths(&bench);
    if (run == 1 || run == 2)
        bench_lay_background(&bench, 1e-6);
    check_windows(&bench, ms_all_records(&bench.sequences), run >= 2);
    check_windows(&bench, (ms_range){4, 7}, run < 2);
    bench_close(&bench);
}

TEST_RUNS(every_width_from_1_to_256_is_scored, 2)
{
    test_bench bench;
    bench_open(&bench, 2 * run + 1);
    test_add_random(&bench.sequences, 330, 0, &bench.random);
    for (int width = 1; width <= MS_MAX_WIDTH; width++)
        test_add_theta(&bench.thetas, width, 4, 0.1, &bench.random);
    if (run == 1)
        bench_lay_background(&bench, 0.01);
    check_windows(&bench, ms_all_records(&bench.sequences), false);
    bench_close(&bench);
}

TEST_RUNS(a_long_record_is_scored_across_tasks_and_up_to_its_tail, 2)
{
    test_bench bench;
    bench_open(&bench, 2);
    test_add_random(&bench.sequences, 150001, 1e-4, &bench.random);
    test_add_theta(&bench.thetas, 9, 3, 0, &bench.random);
    bench.sequences.tail = 40;
    if (run == 1)
        bench_lay_background(&bench, 0.1);
    check_windows(&bench, ms_all_records(&bench.sequences), false);
    bench_close(&bench);
}

/* The first half of the columns each cost 16.1, and the second half win it all back. */
TEST_RUNS(terms_that_cancel_keep_the_precision, 2)
{
    static const int widths[] = {32, 64, 200, 256};
    test_bench bench;
    bench_open(&bench, 1);
    memcpy(bench.b0, (const double[]){1e-6, 0.333333, 0.333333, 0.333333}, sizeof bench.b0);
    OK(ms_sequences_add(&bench.sequences, (const uint8_t[300]){0}, 300, &test_error));
    for (int i = 0; i < MS_COUNT_OF(widths); i++) {
        test_add_theta(&bench.thetas, widths[i], 1, 0, &bench.random);
        for (int64_t k = 0; k < widths[i]; k++)
            ms_theta(&bench.thetas, i)[4 * k] = k < widths[i] / 2 ? 0 : 10.0003;
    }
    if (run == 1) {
        double b[300];
        for (int i = 0; i < 300; i++)
            b[i] = 1e-6;
        OK(ms_background_lay_rows((const void *[]){b}, MOTIFSCAN_DOUBLE, &bench.sequences,
                                  &test_error));
    }
    ck_assert_double_lt(fabs(formula(&bench, 3, 0, 0)), 0.01);
    check_windows(&bench, ms_all_records(&bench.sequences), false);
    bench_close(&bench);
}

TEST_RUNS(theta_far_above_1_is_taken_as_given, 2)
{
    test_bench bench;
    bench_open(&bench, run);
    test_add_random(&bench.sequences, 200, 0.01, &bench.random);
    test_add_theta(&bench.thetas, 20, 3, 0.2, &bench.random);
    if (run == 1)
        bench_lay_background(&bench, 1e-6);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 80; i++)
            ms_theta(&bench.thetas, 0)[i] *= round == 0 ? 999 : 1e12;
        check_windows(&bench, ms_all_records(&bench.sequences), false);
    }
    bench_close(&bench);
}

static double exact_occupancy(const test_bench *bench, int64_t motif, int64_t record)
{
    double total = -INFINITY;
    for (int64_t j = 0; j < ms_record_starts(&bench->sequences, record); j++)
        for (int strand = 0; strand < bench->strands; strand++) {
            const double score =
                formula(bench, motif, strand, ms_record_start(&bench->sequences, record) + j);
            if (!isnan(score))
                total = fmax(total, score) + log1p(exp(-fabs(total - score)));
        }
    return total;
}

TEST_RUNS(occupancy_is_the_logarithm_of_the_summed_exponentials, 3)
{
    test_bench bench;
    ms_float_tables tables = {0};
    bench_open(&bench, run);
    bench_add_awkward_records(&bench);
    add_some_widths(&bench);
    bench.sequences.tail = 20;
    if (run == 2)
        bench_lay_background(&bench, 1e-4);
    build_tables(&bench, &tables);
    const int64_t records = ms_record_count(&bench.sequences);
    ms_mass *masses = calloc(tables.shape.motifs * records, sizeof *masses);
    OK(ms_engine_occupancy(bench.engine, &tables, masses, &test_error));
    for (int64_t i = 0; i < tables.shape.motifs * records; i++) {
        const double exact = exact_occupancy(&bench, i / records, i % records);
        EXPECT(isinf(exact) ? masses[i].sum == 0 : test_is_close(ms_mass_log(masses[i]), exact),
               "motif %d, record %d: %.6f, not %.6f", (int)(i / records), (int)(i % records),
               ms_mass_log(masses[i]), exact);
    }
    free(masses);
    ms_float_tables_free(&tables);
    bench_close(&bench);
}
