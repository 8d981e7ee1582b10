/* Scoring through the public API, on each back end. */
#include "api/fixture.h"
#include "support/allocations.h"

#include <math.h>
#include <pthread.h>

TEST(a_callers_background_gives_the_scores_of_a_plain_loop)
{
    static fixture f;
    static double values[CANDIDATES][SEQUENCES][LENGTH];
    set_up(&f, 1);
    f.codes[3][20] = 200;
    f.b[3][20] = NAN;
    motifscan_clear(f.handle);
    add_codes(&f);
    OK(set_background(&f));
    motifscan_scores scores;
    motifscan_scores_init(&scores, sizeof scores, values, MOTIFSCAN_DOUBLE, 1,
                          (int64_t)SEQUENCES * LENGTH);
    OK(motifscan_window_scores(f.handle, &f.population, NULL, &scores, &test_error));
    for (int c = 0; c < CANDIDATES; c++)
        for (int i = 0; i < SEQUENCES * LENGTH; i++)
            EXPECT(test_is_close(values[c][i / LENGTH][i % LENGTH],
                                 by_hand(&f, c, i / LENGTH, i % LENGTH)),
                   "candidate %d, position %d", c, i);
    motifscan_free(f.handle);
}

TEST(best_windows_under_a_callers_background_are_within_the_fixed_bound)
{
    static fixture f;
    motifscan_site sites[CANDIDATES][5];
    set_up(&f, 1);
    OK(set_background(&f));
    OK(motifscan_best_windows(f.handle, &f.population, &(motifscan_range){4, 5}, sites[0],
                              &test_error));
    for (int c = 0; c < CANDIDATES; c++)
        for (int i = 0; i < 5; i++) {
            double best = -INFINITY;
            for (int j = 0; j + WIDTH <= LENGTH; j++)
                best = fmax(best, by_hand(&f, c, 4 + i, j));
            ck_assert_double_eq_tol(sites[c][i].score, best, WIDTH / 200.0);
            ck_assert_double_eq_tol(by_hand(&f, c, 4 + i, (int)sites[c][i].start), best,
                                    WIDTH / 100.0);
        }
    motifscan_free(f.handle);
}

TEST(column_major_floats_give_the_same_fitness_as_row_major_doubles)
{
    static fixture f;
    float genes[4][WIDTH][CANDIDATES];
    double expected[CANDIDATES], fitness[CANDIDATES];
    set_up(&f, 2);
    for (int i = 0; i < CANDIDATES * WIDTH * 4; i++)
        genes[i % 4][i / 4 % WIDTH][i / 4 / WIDTH] =
            8 * (float)f.theta[i / 4 / WIDTH][i / 4 % WIDTH][i % 4];
    OK(motifscan_fitness(f.handle, &f.population, 5, expected, &test_error));
    motifscan_population_init(&f.population, sizeof f.population, genes, MOTIFSCAN_FLOAT,
                              CANDIDATES, WIDTH);
    f.population.candidate_stride = 1;
    f.population.column_stride = CANDIDATES;
    f.population.base_stride = (int64_t)CANDIDATES * WIDTH;
    genes[2][3][4] = NAN;
    genes[0][0][6] = -1;
    OK(motifscan_fitness(f.handle, &f.population, 5, fitness, &test_error));
    for (int c = 0; c < CANDIDATES; c++) {
        ck_assert_double_gt(expected[c], 0);
        ck_assert_double_eq(fitness[c], c == 4 || c == 6 ? 0 : expected[c]);
    }
    motifscan_free(f.handle);
}

TEST(a_warm_handle_allocates_nothing_even_with_new_sequences)
{
    static fixture f;
    static float values[CANDIDATES][2][SEQUENCES * LENGTH];
    motifscan_site sites[CANDIDATES][SEQUENCES];
    double fitness[CANDIDATES];
    motifscan_scores scores;
    long long warm = 0;
    set_up(&f, 2);
    motifscan_scores_init(&scores, sizeof scores, values, MOTIFSCAN_FLOAT, 2,
                          (int64_t)SEQUENCES * LENGTH);
    double tallies[CANDIDATES][WIDTH][4];
    motifscan_counts counts;
    motifscan_counts_init(&counts, sizeof counts, tallies, MOTIFSCAN_DOUBLE, WIDTH);
    motifscan_sequences others;
    motifscan_sequences_init(&others, sizeof others, f.codes, MOTIFSCAN_CODES, MOTIFSCAN_UINT8, 3,
                             LENGTH);
    for (int round = 0; round < 20; round++) {
        motifscan_clear(f.handle);
        add_codes(&f);
        OK(motifscan_fitness(f.handle, &f.population, 5, fitness, &test_error));
        OK(motifscan_replace_sequences(f.handle, 2, &others, &test_error));
        OK(set_background(&f));
        OK(motifscan_site_counts(f.handle, &f.population, NULL, &counts, &test_error));
        OK(motifscan_window_scores(f.handle, &f.population, NULL, &scores, &test_error));
        OK(motifscan_best_windows(f.handle, &f.population, NULL, sites[0], &test_error));
        if (round == 0)
            warm = test_allocations();
    }
    ck_assert_int_gt(warm, 0);
    ck_assert_int_eq(test_allocations(), warm);
    motifscan_free(f.handle);
}

TEST(wrong_calls_get_a_status_and_a_message)
{
    static fixture f;
    motifscan_site sites[CANDIDATES][SEQUENCES];
    double fitness[CANDIDATES];
    set_up(&f, 2);
    FAILS(motifscan_fitness(NULL, &f.population, 5, fitness, &test_error), ARGUMENT,
          "handle is NULL");
    FAILS(motifscan_fitness(f.handle, &f.population, SEQUENCES, fitness, &test_error), ARGUMENT,
          "controls");
    FAILS(motifscan_fitness(f.handle, &(motifscan_population){0}, 5, fitness, &test_error),
          ARGUMENT, "_init");
    FAILS(motifscan_best_windows(f.handle, &f.population, &(motifscan_range){10, 3}, sites[0],
                                 &test_error),
          ARGUMENT, "the handle has 12");
    motifscan_scores scores;
    motifscan_counts counts;
    motifscan_scores_init(&scores, sizeof scores, f.b, MOTIFSCAN_DOUBLE, 1, POSITIONS);
    FAILS(motifscan_window_scores(f.handle, &f.population, NULL, &scores, &test_error), ARGUMENT,
          "need 2 of 600");
    motifscan_scores_init(&scores, sizeof scores, f.b, MOTIFSCAN_DOUBLE, 2, POSITIONS - 1);
    FAILS(motifscan_window_scores(f.handle, &f.population, NULL, &scores, &test_error), ARGUMENT,
          "599 positions");
    motifscan_counts_init(&counts, sizeof counts, f.b, MOTIFSCAN_DOUBLE, WIDTH - 1);
    FAILS(motifscan_site_counts(f.handle, &f.population, NULL, &counts, &test_error), ARGUMENT,
          "room for 6 columns");
    f.b[2][9] = 0;
    FAILS(set_background(&f), ARGUMENT, "sequence 2 at 9");
    FAILS(motifscan_add_file(f.handle, test_write_text("a.fa", ">a\nACGT\n>b\nAC3\n"), &test_error),
          INPUT, "a.fa:4");
    ck_assert_int_eq(motifscan_sequence_count(f.handle), SEQUENCES);
    f.population.scale = (motifscan_scale)7;
    FAILS(motifscan_best_windows(f.handle, &f.population, NULL, sites[0], &test_error), ARGUMENT,
          "scale");
    f.population.scale = MOTIFSCAN_PROBABILITIES;
    f.population.type = MOTIFSCAN_INT32;
    FAILS(motifscan_best_windows(f.handle, &f.population, NULL, sites[0], &test_error), ARGUMENT,
          "type of the genes");
    f.population.type = MOTIFSCAN_DOUBLE;
    FAILS(motifscan_best_windows(f.handle, &f.population, NULL, NULL, &test_error), ARGUMENT,
          "sites is NULL");
    f.population.width = 257;
    ck_assert_int_eq(motifscan_fitness(f.handle, &f.population, 5, fitness, NULL),
                     MOTIFSCAN_ERROR_ARGUMENT);
    f.population.count = 0;
    OK(motifscan_fitness(f.handle, &f.population, 5, NULL, &test_error));
    motifscan_free(f.handle);
}

TEST(logits_are_scored_as_their_softmax)
{
    static fixture f;
    double logits[CANDIDATES][WIDTH][4], expected[CANDIDATES], fitness[CANDIDATES];
    set_up(&f, 2);
    f.theta[1][2][3] = 0;
    for (int i = 0; i < CANDIDATES * WIDTH * 4; i++)
        logits[i / 4 / WIDTH][i / 4 % WIDTH][i % 4] =
            log(f.theta[i / 4 / WIDTH][i / 4 % WIDTH][i % 4]) + (i / 4 % 2 ? 900 : -900);
    OK(motifscan_fitness(f.handle, &f.population, 5, expected, &test_error));
    logits[4][0][2] = NAN;
    logits[5][6][0] = INFINITY;
    for (int base = 0; base < 4; base++)
        logits[6][3][base] = -INFINITY;
    f.population.genes = logits;
    f.population.scale = MOTIFSCAN_LOGITS;
    OK(motifscan_fitness(f.handle, &f.population, 5, fitness, &test_error));
    for (int c = 0; c < CANDIDATES; c++)
        ck_assert_double_eq(fitness[c], c >= 4 && c <= 6 ? 0 : expected[c]);
    motifscan_free(f.handle);
}

TEST(a_bad_candidate_has_no_windows_and_spoils_no_other)
{
    static fixture f;
    static float values[CANDIDATES][SEQUENCES][LENGTH];
    motifscan_site sites[CANDIDATES][SEQUENCES];
    double tallies[CANDIDATES][WIDTH][4];
    motifscan_scores scores;
    motifscan_counts counts;
    set_up(&f, 1);
    OK(set_background(&f));
    f.theta[3][0][0] = -0.5;
    f.theta[8][6][3] = NAN;
    motifscan_scores_init(&scores, sizeof scores, values, MOTIFSCAN_FLOAT, 1, POSITIONS);
    motifscan_counts_init(&counts, sizeof counts, tallies, MOTIFSCAN_DOUBLE, WIDTH);
    OK(motifscan_window_scores(f.handle, &f.population, NULL, &scores, &test_error));
    OK(motifscan_best_windows(f.handle, &f.population, NULL, sites[0], &test_error));
    OK(motifscan_site_counts(f.handle, &f.population, NULL, &counts, &test_error));
    for (int c = 0; c < CANDIDATES; c++) {
        const bool bad = c == 3 || c == 8;
        for (int i = 0; i < POSITIONS; i++)
            EXPECT(test_is_close(values[c][i / LENGTH][i % LENGTH],
                                 bad ? NAN : by_hand(&f, c, i / LENGTH, i % LENGTH)),
                   "candidate %d, position %d", c, i);
        ck_assert_int_eq(sites[c][5].start < 0, bad);
        ck_assert_double_eq(ms_column_sum(tallies[c][2]), bad ? 0 : SEQUENCES);
    }
    motifscan_free(f.handle);
}

TEST(site_counts_add_up_the_best_windows_in_the_motifs_direction)
{
    static fixture f;
    enum { FIRST = 2, TAKEN = 9 };
    motifscan_site sites[CANDIDATES][TAKEN];
    float tallies[4][WIDTH][CANDIDATES];
    double expected[CANDIDATES][WIDTH][4] = {0}, least[CANDIDATES], weights[TAKEN];
    const motifscan_range range = {FIRST, TAKEN};
    set_up(&f, 2);
    OK(motifscan_best_windows(f.handle, &f.population, &range, sites[0], &test_error));
    for (int i = 0; i < CANDIDATES * TAKEN; i++) {
        const int c = i / TAKEN, s = i % TAKEN;
        const motifscan_site site = sites[c][s];
        const uint8_t *window = f.codes[FIRST + s] + site.start;
        least[c] = sites[c][0].score;
        weights[s] = 0.5 * s - 1;
        for (int k = 0; k < WIDTH && site.score >= least[c]; k++)
            expected[c][k][site.strand ? 3 - window[WIDTH - 1 - k] : window[k]] += weights[s];
    }
    motifscan_counts counts;
    motifscan_counts_init(&counts, sizeof counts, tallies, MOTIFSCAN_FLOAT, WIDTH);
    counts.candidate_stride = 1;
    counts.column_stride = CANDIDATES;
    counts.base_stride = (int64_t)CANDIDATES * WIDTH;
    counts.min_scores = least;
    counts.weights = weights;
    OK(motifscan_site_counts(f.handle, &f.population, &range, &counts, &test_error));
    for (int i = 0; i < CANDIDATES * WIDTH * 4; i++)
        EXPECT(tallies[i % 4][i / 4 % WIDTH][i / 4 / WIDTH] ==
                   expected[i / 4 / WIDTH][i / 4 % WIDTH][i % 4],
               "count %d", i);
    OK(motifscan_site_counts(f.handle, &f.population, &(motifscan_range){3, 0}, &counts,
                             &test_error));
    ck_assert_float_eq(tallies[1][2][3], 0);
    motifscan_free(f.handle);
}

static void expect_same_sites(motifscan_handle *handle, const motifscan_population *one,
                              const motifscan_population *other)
{
    motifscan_site sites[2][CANDIDATES * SEQUENCES];
    OK(motifscan_best_windows(handle, one, NULL, sites[0], &test_error));
    OK(motifscan_best_windows(handle, other, NULL, sites[1], &test_error));
    ck_assert_mem_eq(sites[0], sites[1], sizeof sites[0]);
}

TEST(a_prepared_population_follows_the_handle_that_scores_it)
{
    static fixture f, forward;
    double expected[CANDIDATES], fitness[CANDIDATES];
    motifscan_population fixed;
    set_up(&f, 2);
    set_up(&forward, 1);
    motifscan_population_init(&fixed, sizeof fixed, NULL, MOTIFSCAN_DOUBLE, 0, 0);
    OK(motifscan_prepare(&f.population, &fixed.prepared, &test_error));
    memset(f.theta, 0, sizeof f.theta); /* it is a copy; the other fixture has the same */
    expect_same_sites(f.handle, &fixed, &forward.population);
    OK(motifscan_fitness(f.handle, &forward.population, 5, expected, &test_error));
    OK(motifscan_fitness(f.handle, &fixed, 5, fitness, &test_error));
    ck_assert_mem_eq(fitness, expected, sizeof fitness);
    expect_same_sites(f.handle, &fixed, &forward.population);
    OK(set_background(&forward));
    expect_same_sites(forward.handle, &fixed, &forward.population);
    motifscan_prepared *again;
    FAILS(motifscan_prepare(&fixed, &again, &test_error), ARGUMENT, "already");
    motifscan_prepared_free(fixed.prepared);
    motifscan_free(f.handle);
    motifscan_free(forward.handle);
}

TEST(prepared_motifs_take_the_commands_pseudocount)
{
    const double counts[2][4] = {{10, 0, 0, 0}, {0, 5, 5, 0}};
    motifscan_handle *handle = open_handle(1);
    motifscan_motifs *motifs;
    motifscan_population fixed;
    motifscan_scores scores;
    double values[3];
    motifscan_population_init(&fixed, sizeof fixed, NULL, MOTIFSCAN_DOUBLE, 0, 0);
    motifscan_scores_init(&scores, sizeof scores, values, MOTIFSCAN_DOUBLE, 1, 3);
    OK(motifscan_motifs_create(&motifs, &test_error));
    OK(motifscan_motifs_add_counts(motifs, "m", NULL, counts[0], 2, &test_error));
    FAILS(motifscan_prepare_motifs(handle, motifs, -1, &fixed.prepared, &test_error), ARGUMENT,
          "pseudocount");
    OK(motifscan_prepare_motifs(handle, motifs, 2, &fixed.prepared, &test_error));
    motifscan_motifs_free(motifs);
    OK(motifscan_add_text(handle, (const char *[]){"AGT"}, 1, &test_error));
    OK(motifscan_window_scores(handle, &fixed, NULL, &scores, &test_error));
    ck_assert_double_eq_tol(values[0], log(4 * 10.5 / 12) + log(4 * 5.5 / 12), 1e-4);
    ck_assert_double_eq_tol(values[1], 2 * log(4 * 0.5 / 12), 1e-4);
    motifscan_prepared_free(fixed.prepared);
    motifscan_free(handle);
}

TEST(a_background_must_be_set_again_when_the_sequences_change)
{
    static fixture f, plain;
    double fitness[CANDIDATES], expected[CANDIDATES];
    set_up(&f, 2);
    set_up(&plain, 2);
    OK(set_background(&f));
    OK(motifscan_fitness(f.handle, &f.population, 5, expected, &test_error));
    FAILS(motifscan_add_text(f.handle, (const char *[]){"ACGT", "AC7"}, 2, &test_error), ARGUMENT,
          "sequence 1 at 2");
    OK(motifscan_fitness(f.handle, &f.population, 5, fitness, &test_error));
    ck_assert_mem_eq(fitness, expected, sizeof fitness);
    OK(motifscan_add_shuffles(f.handle, NULL, 4, &test_error));
    OK(motifscan_add_shuffles(plain.handle, NULL, 4, &test_error));
    FAILS(motifscan_fitness(f.handle, &f.population, 5, fitness, &test_error), ARGUMENT,
          "set it again");
    OK(motifscan_set_background(f.handle, NULL, MOTIFSCAN_DOUBLE, &test_error));
    OK(motifscan_fitness(f.handle, &f.population, 5, fitness, &test_error));
    OK(motifscan_fitness(plain.handle, &f.population, 5, expected, &test_error));
    ck_assert_mem_eq(fitness, expected, sizeof fitness);
    motifscan_free(f.handle);
    motifscan_free(plain.handle);
}

typedef struct {
    fixture f;
    double expected[CANDIDATES];
    int agreements;
} thread_job;

enum { THREADS = 4, CALLS = 200 };

static void *judge_repeatedly(void *argument)
{
    thread_job *job = argument;
    for (int call = 0; call < CALLS; call++) {
        double fitness[CANDIDATES];
        if (motifscan_fitness(job->f.handle, &job->f.population, 5, fitness, NULL) == MOTIFSCAN_OK)
            for (int c = 0; c < CANDIDATES; c++)
                job->agreements += fitness[c] == job->expected[c];
    }
    return NULL;
}

TEST(separate_handles_work_from_separate_threads)
{
    static thread_job jobs[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        fixture *f = &jobs[i].f;
        set_up(f, 1 + i % 2);
        OK(motifscan_add_shuffles(f->handle, NULL, i, &test_error));
        OK(motifscan_fitness(f->handle, &f->population, 5, jobs[i].expected, &test_error));
    }
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, judge_repeatedly, &jobs[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_eq(jobs[i].agreements, (intmax_t)CALLS * CANDIDATES);
        motifscan_free(jobs[i].f.handle);
    }
}
