/* Scoring through the public API, on each back end. */
#include "support/allocations.h"
#include "support/test.h"

#include <math.h>

enum { SEQUENCES = 12, LENGTH = 50, CANDIDATES = 9, WIDTH = 7 };

typedef struct {
    motifscan_handle *handle;
    uint8_t codes[SEQUENCES][LENGTH];
    double b[SEQUENCES][LENGTH];
    double theta[CANDIDATES][WIDTH][4];
    motifscan_population population;
} fixture;

static void add_codes(fixture *f)
{
    const uint8_t *rows[SEQUENCES];
    int64_t lengths[SEQUENCES];
    for (int i = 0; i < SEQUENCES; i++) {
        rows[i] = f->codes[i];
        lengths[i] = LENGTH;
    }
    OK(motifscan_add_codes(f->handle, rows, lengths, SEQUENCES, &test_error));
}

static ms_status set_background(fixture *f)
{
    const void *rows[SEQUENCES];
    for (int i = 0; i < SEQUENCES; i++)
        rows[i] = f->b[i];
    return motifscan_set_background(f->handle, rows, MOTIFSCAN_DOUBLE, &test_error);
}

static void set_up(fixture *f, int strands)
{
    ms_random random = {8};
    for (int i = 0; i < SEQUENCES * LENGTH; i++) {
        f->codes[i / LENGTH][i % LENGTH] = (uint8_t)ms_random_below(&random, 4);
        f->b[i / LENGTH][i % LENGTH] = 0.1 + 0.3 * ms_random_unit(&random);
    }
    for (int i = 0; i < CANDIDATES * WIDTH * 4; i++)
        f->theta[i / 4 / WIDTH][i / 4 % WIDTH][i % 4] = (float)ms_random_unit(&random);
    motifscan_options options;
    motifscan_options_init(&options, sizeof options);
    options.device = test_device();
    options.strands = strands;
    OK(motifscan_create(&options, &f->handle, &test_error));
    add_codes(f);
    motifscan_population_init(&f->population, sizeof f->population, f->theta, MOTIFSCAN_DOUBLE,
                              CANDIDATES, WIDTH);
}

static double by_hand(const fixture *f, int candidate, int sequence, int start)
{
    double sum = 0;
    for (int k = 0; k < WIDTH; k++) {
        if (start + k >= LENGTH || f->codes[sequence][start + k] > 3)
            return NAN;
        sum +=
            log(f->theta[candidate][k][f->codes[sequence][start + k]] / f->b[sequence][start + k] +
                1e-7);
    }
    return sum;
}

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
    OK(motifscan_auroc(f.handle, &f.population, 5, expected, &test_error));
    motifscan_population_init(&f.population, sizeof f.population, genes, MOTIFSCAN_FLOAT,
                              CANDIDATES, WIDTH);
    f.population.candidate_stride = 1;
    f.population.column_stride = CANDIDATES;
    f.population.base_stride = (int64_t)CANDIDATES * WIDTH;
    genes[2][3][4] = NAN;
    genes[0][0][6] = -1;
    OK(motifscan_auroc(f.handle, &f.population, 5, fitness, &test_error));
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
    for (int round = 0; round < 20; round++) {
        motifscan_clear(f.handle);
        add_codes(&f);
        OK(motifscan_auroc(f.handle, &f.population, 5, fitness, &test_error));
        OK(set_background(&f));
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
    FAILS(motifscan_auroc(NULL, &f.population, 5, fitness, &test_error), ARGUMENT,
          "handle is NULL");
    FAILS(motifscan_auroc(f.handle, &f.population, SEQUENCES, fitness, &test_error), ARGUMENT,
          "controls");
    FAILS(motifscan_auroc(f.handle, &(motifscan_population){0}, 5, fitness, &test_error), ARGUMENT,
          "_init");
    FAILS(motifscan_best_windows(f.handle, &f.population, &(motifscan_range){10, 3}, sites[0],
                                 &test_error),
          ARGUMENT, "the handle has 12");
    f.b[2][9] = 0;
    FAILS(set_background(&f), ARGUMENT, "sequence 2 at 9");
    FAILS(motifscan_add_file(f.handle, test_write_text("a.fa", ">a\nACGT\n>b\nAC3\n"), &test_error),
          INPUT, "a.fa:4");
    ck_assert_int_eq(motifscan_sequence_count(f.handle), SEQUENCES);
    f.theta[3][0][0] = -0.5;
    FAILS(motifscan_best_windows(f.handle, &f.population, NULL, sites[0], &test_error), ARGUMENT,
          "candidate 3");
    f.population.width = 257;
    ck_assert_int_eq(motifscan_auroc(f.handle, &f.population, 5, fitness, NULL),
                     MOTIFSCAN_ERROR_ARGUMENT);
    f.population.count = 0;
    OK(motifscan_auroc(f.handle, &f.population, 5, NULL, &test_error));
    motifscan_free(f.handle);
}
