/* Best windows and AUROC, against the reference and against values worked out by hand. */
#include "support/bench.h"

static void check_best(test_bench *bench, ms_range records)
{
    bench_load(bench);
    const ms_matrices *matrices = &bench->fixed.matrices;
    const int64_t count = matrices->shape.motifs * records.count;
    ms_best *found = calloc(2 * count, sizeof *found), *expected = found + count;
    memset(found, 0xAB, count * sizeof *found);
    OK(ms_engine_best(bench->engine, matrices, records, found, &test_error));
    OK(bench->reference->calls->best(bench->reference, matrices, records, expected, &test_error));
    for (int64_t i = 0; i < count; i++)
        EXPECT(found[i] == expected[i], "width %d, record %d: %d at %d on %d, not %d at %d on %d",
               ms_motif_width(&matrices->shape, i / records.count),
               (int)(records.first + i % records.count), ms_best_score(found[i]),
               (int)ms_best_start(found[i]), ms_best_strand(found[i]), ms_best_score(expected[i]),
               (int)ms_best_start(expected[i]), ms_best_strand(expected[i]));
    free(found);
}

static void add_word(ms_thetas *thetas, const char *word)
{
    OK(ms_thetas_add(thetas, (int)strlen(word), &test_error));
    double *theta = ms_theta(thetas, ms_theta_count(thetas) - 1);
    for (size_t i = 0; i < 4 * strlen(word); i++)
        theta[i] = word[i / 4] == MS_LETTERS[i % 4];
}

/* A match is rint(256 ln 4) = 355, and a mismatch rint(256 ln 1e-7) = -4126. */
TEST_RUNS(the_leftmost_best_window_wins_and_then_the_forward_strand, 2)
{
    static const struct {
        const char *bases;
        int motif, score, start, strand;
    } cases[] = {{"GGAACG", 0, 1420, 2, 0},      {"CGTTGGGGGG", 0, 1420, 0, 1},
                 {"TAACGTTAACG", 0, 1420, 1, 0}, {"TCGTTAACG", 0, 1420, 1, 1},
                 {"AACNAACT", 0, -3061, 4, 0},   {"TTACGTACGT", 1, 1420, 2, 0}};
    enum { CASES = MS_COUNT_OF(cases), COPIES = 10 };
    test_bench bench;
    bench_open(&bench, 0);
    for (int i = 0; i < CASES; i++)
        test_add_text(&bench.sequences, cases[i].bases);
    test_add_text(&bench.sequences, "AAC");
    for (int i = 0; i < (run ? COPIES : 2); i++)
        add_word(&bench.thetas, i % 2 ? "ACGT" : "AACG");
    bench_load(&bench);
    ms_best best[COPIES][CASES + 1];
    OK(ms_engine_best(bench.engine, &bench.fixed.matrices, ms_all_records(&bench.sequences),
                      best[0], &test_error));
    for (int i = 0; i < CASES; i++) {
        ck_assert_int_eq(ms_best_score(best[cases[i].motif][i]), cases[i].score);
        ck_assert_int_eq(ms_best_start(best[cases[i].motif][i]), cases[i].start);
        ck_assert_int_eq(ms_best_strand(best[cases[i].motif][i]), cases[i].strand);
    }
    ck_assert_uint_eq(best[0][CASES], 0);
    bench_close(&bench);
}

TEST_RUNS(mixed_widths_in_awkward_records_match_the_reference, 6)
{
    test_bench bench;
    bench_open(&bench, run);
    bench_add_awkward_records(&bench);
    for (int i = 0; i < 90; i++)
        test_add_theta(&bench.thetas, 1 + (int)ms_random_below(&bench.random, 34), i % 7,
                       i % 3 ? 0 : 0.3, &bench.random);
    bench.sequences.tail = run * 7;
    if (run >= 4)
        bench_lay_background(&bench, 1e-6);
    check_best(&bench, ms_all_records(&bench.sequences));
    check_best(&bench, (ms_range){3, 9});
    check_best(&bench, (ms_range){1, 1});
    bench_close(&bench);
}

TEST_RUNS(every_width_from_1_to_256_has_its_best_window, 3)
{
    test_bench bench;
    bench_open(&bench, run);
    test_add_random(&bench.sequences, 256, 0, &bench.random);
    test_add_random(&bench.sequences, 800, 0.001, &bench.random);
    for (int width = MS_MAX_WIDTH; width >= 1; width--)
        test_add_theta(&bench.thetas, width, 3, 0.02, &bench.random);
    if (run == 2)
        bench_lay_background(&bench, 1e-6);
    check_best(&bench, ms_all_records(&bench.sequences));
    bench_close(&bench);
}

/* Matrices that forbid A meet records of little else, so even the best window is past 16 bits. */
TEST_RUNS(sums_that_overflow_16_bits_are_exact, 3)
{
    test_bench bench;
    bench_open(&bench, run);
    for (int i = 0; i < 40; i++) {
        test_add_random(&bench.sequences, 70 + i, 0, &bench.random);
        for (int64_t j = ms_record_start(&bench.sequences, i); j < bench.sequences.codes.count - 1;
             j++)
            if (ms_random_below(&bench.random, 40) < i)
                bench.sequences.codes.at[j] = 0;
    }
    for (int i = 0; i < 48; i++) {
        test_add_theta(&bench.thetas, 16 + i, 2, i % 4 ? 0 : 1, &bench.random);
        for (int64_t k = 0; k < 16 + i && i % 4; k++)
            ms_theta(&bench.thetas, i)[4 * k] = 0;
    }
    if (run == 2)
        bench_lay_background(&bench, 0.01);
    check_best(&bench, ms_all_records(&bench.sequences));
    bench_close(&bench);
}

TEST_RUNS(pieces_of_one_long_record_meet_in_one_result, 2)
{
    test_bench bench;
    bench_open(&bench, 2);
    test_add_random(&bench.sequences, 140000, 1e-4, &bench.random);
    for (int i = 0; i < (run ? 5 : 1); i++)
        test_add_theta(&bench.thetas, 5 + 3 * i, 4, 0, &bench.random);
    check_best(&bench, ms_all_records(&bench.sequences));
    bench_close(&bench);
}

TEST(new_sequences_replace_the_old)
{
    test_bench bench;
    bench_open(&bench, 0);
    for (int i = 0; i < 12; i++)
        test_add_theta(&bench.thetas, 8, 4, 0, &bench.random);
    for (int round = 0; round < 3; round++) {
        ms_sequences_truncate(&bench.sequences, 0);
        for (int i = 0; i < 30 - 10 * round; i++)
            test_add_random(&bench.sequences, 50 + round, 0, &bench.random);
        check_best(&bench, ms_all_records(&bench.sequences));
    }
    bench_close(&bench);
}

static double auroc_by_pairs(const ms_best *best, int positives, int records)
{
    int64_t doubled = 0;
    for (int i = 0; i < positives; i++)
        for (int j = positives; j < records; j++)
            doubled += (ms_best_rank(best[i]) > ms_best_rank(best[j])) +
                       (ms_best_rank(best[i]) >= ms_best_rank(best[j]));
    return (double)doubled / (2.0 * positives * (records - positives));
}

/* Narrow matrices tie often, wide ones with zeros span many histograms, and short records have no
 * window. */
TEST_RUNS(auroc_counts_every_pair_of_a_positive_and_a_control, 4)
{
    enum { RECORDS = 700, MOTIFS = 40 };
    const int positives = run == 3 ? 1 : 300;
    test_bench bench;
    bench_open(&bench, run);
    for (int i = 0; i < RECORDS; i++)
        test_add_random(&bench.sequences, run == 0 ? 90 : ms_random_below(&bench.random, 90),
                        run == 0 ? 0 : 0.005, &bench.random);
    for (int i = 0; i < MOTIFS; i++)
        test_add_theta(&bench.thetas, 1 + 2 * i, 3, i % 3 * 0.4, &bench.random);
    bench_load(&bench);
    double aurocs[MOTIFS];
    ms_best *best = calloc((size_t)MOTIFS * RECORDS, sizeof *best);
    OK(ms_engine_auroc(bench.engine, &bench.fixed.matrices, positives, aurocs, &test_error));
    OK(bench.reference->calls->best(bench.reference, &bench.fixed.matrices, (ms_range){0, RECORDS},
                                    best, &test_error));
    for (int64_t i = 0; i < MOTIFS; i++)
        ck_assert_double_eq(aurocs[i], auroc_by_pairs(best + i * RECORDS, positives, RECORDS));
    free(best);
    bench_close(&bench);
}

/* More results than one round holds, on the CPU. Each candidate is checked against itself alone. */
TEST(a_candidates_auroc_does_not_depend_on_its_batch)
{
    enum { RECORDS = 70000, MOTIFS = 70 };
    test_bench bench;
    bench_open(&bench, 1);
    for (int i = 0; i < RECORDS; i++)
        test_add_random(&bench.sequences, 7, 0, &bench.random);
    for (int i = 0; i < MOTIFS; i++)
        test_add_theta(&bench.thetas, 4 + i % 4, 3, 0, &bench.random);
    bench_load(&bench);
    double together[MOTIFS], alone;
    OK(ms_engine_auroc(bench.engine, &bench.fixed.matrices, 100, together, &test_error));
    for (int i = 0; i < MOTIFS; i += 23) {
        const ms_matrices one = ms_matrices_part(&bench.fixed.matrices, i, 1);
        OK(ms_engine_auroc(bench.engine, &one, 100, &alone, &test_error));
        ck_assert_double_eq(alone, together[i]);
    }
    bench_close(&bench);
}

/* Every column has a zero and the largest theta, and each record is of one base or nearly so. */
TEST_RUNS(the_farthest_cells_give_exact_sums, 3)
{
    test_bench bench;
    bench_open(&bench, run);
    for (int i = 0; i < 8; i++) {
        test_add_random(&bench.sequences, 90, 0, &bench.random);
        memset(bench.sequences.codes.at + ms_record_start(&bench.sequences, i), i % 4,
               i < 4 ? 90 : 60);
    }
    for (int i = 0; i < 16; i++) {
        const int width = 16 * (1 + i / 4);
        OK(ms_thetas_add(&bench.thetas, width, &test_error));
        for (int cell = 0; cell < 4 * width; cell++)
            ms_theta(&bench.thetas, i)[cell] = cell % 4 == i % 4 ? MS_LARGEST_THETA : 0;
    }
    if (run == 2)
        bench_lay_background(&bench, 1e-6);
    check_best(&bench, ms_all_records(&bench.sequences));
    bench_close(&bench);
}
