/* Ask and tell, and a whole run, on sequences with a planted word. */
#include "ga/planted.h"

#include <math.h>

enum { POSITIVES = 200, LENGTH = 40, CHILDREN = 100 };

static const char WORD[] = "GATTACAG";

static motifscan_handle *open_planted(void)
{
    ms_random random = {5};
    ms_sequences sequences = {0};
    test_add_records(&sequences, POSITIVES, LENGTH, &random);
    test_plant(&sequences, WORD, 0.9, &random);
    motifscan_sequences array;
    motifscan_handle *handle;
    motifscan_sequences_init(&array, sizeof array, sequences.codes.at, MOTIFSCAN_CODES,
                             MOTIFSCAN_UINT8, POSITIVES, LENGTH);
    array.sequence_stride = LENGTH + 1;
    OK(motifscan_create(NULL, &handle, &test_error));
    OK(motifscan_add_sequences(handle, &array, &test_error));
    ms_sequences_free(&sequences);
    return handle;
}

static bool spells(const double *theta, int width)
{
    static ms_candidate candidate;
    candidate.width = width;
    memcpy(candidate.theta, theta, width * sizeof(ms_column));
    return test_spells(&candidate, WORD);
}

static motifscan_evolver_options evolver_options(void)
{
    motifscan_evolver_options options;
    motifscan_evolver_options_init(&options, sizeof options);
    options.narrowest = 8;
    options.widest = 12;
    return options;
}

TEST_RUNS(ask_and_tell_find_a_planted_word, 3)
{
    motifscan_handle *handle = open_planted();
    motifscan_evolver_options options = evolver_options();
    motifscan_evolver *evolver;
    double fitness[CHILDREN], theta[12][4], best = 0;
    int32_t width;
    options.seed = run;
    OK(motifscan_add_shuffles(handle, NULL, 1, &test_error));
    OK(motifscan_evolver_create(&options, &evolver, &test_error));
    for (int generation = 0; generation < 80; generation++) {
        const motifscan_population *children;
        const double before = best;
        OK(motifscan_ask(evolver, &children, &test_error));
        OK(motifscan_fitness(handle, children, POSITIVES, fitness, &test_error));
        fitness[generation] = NAN;
        OK(motifscan_tell(evolver, fitness, CHILDREN, &test_error));
        OK(motifscan_evolver_best(evolver, theta[0], &width, &best, &test_error));
        ck_assert_double_ge(best, before);
    }
    ck_assert(spells(theta[0], width));
    motifscan_evolver_free(evolver);
    motifscan_free(handle);
}

TEST(an_evolver_starts_from_given_matrices_and_checks_its_calls)
{
    double given[8][4], fitness[CHILDREN] = {1}, theta[12][4], best;
    int32_t width;
    for (int i = 0; i < 32; i++)
        given[i / 4][i % 4] = 1 + i % 4;
    motifscan_population start;
    motifscan_population_init(&start, sizeof start, given, MOTIFSCAN_DOUBLE, 1, 7);
    motifscan_evolver_options options = evolver_options();
    motifscan_evolver *evolver;
    const motifscan_population *children;
    options.start = &start;
    FAILS(motifscan_evolver_create(&options, &evolver, &test_error), ARGUMENT, "outside 8 to 12");
    start.width = 8;
    options.population = 1;
    FAILS(motifscan_evolver_create(&options, &evolver, &test_error), ARGUMENT,
          "population must be");
    options.population = CHILDREN;
    OK(motifscan_evolver_create(&options, &evolver, &test_error));
    FAILS(motifscan_tell(evolver, fitness, CHILDREN, &test_error), ARGUMENT, "follow an ask");
    FAILS(motifscan_evolver_best(evolver, theta[0], &width, &best, &test_error), ARGUMENT,
          "first tell");
    OK(motifscan_ask(evolver, &children, &test_error));
    const double gene = ((const double *)children->genes)[children->candidate_stride];
    OK(motifscan_ask(evolver, &children, &test_error));
    ck_assert_double_eq(((const double *)children->genes)[children->candidate_stride], gene);
    FAILS(motifscan_tell(evolver, fitness, 3, &test_error), ARGUMENT, "100 children");
    OK(motifscan_tell(evolver, fitness, CHILDREN, &test_error));
    FAILS(motifscan_tell(evolver, fitness, CHILDREN, &test_error), ARGUMENT, "follow an ask");
    OK(motifscan_evolver_best(evolver, theta[0], &width, &best, &test_error));
    ck_assert_int_eq(width, 8);
    ck_assert_double_eq_tol(theta[5][2], 0.3, 1e-12);
    motifscan_evolver_free(evolver);
}

typedef struct {
    int generations, stop_at, findings;
    motifscan_finding first;
    bool last_spells;
} watcher;

static int watch_generation(void *context, const motifscan_generation *generation)
{
    watcher *self = context;
    if (generation->stage == MOTIFSCAN_SEARCHING && generation->search == 1)
        self->last_spells = spells(generation->theta, generation->width);
    return ++self->generations == self->stop_at;
}

static int watch_finding(void *context, const motifscan_finding *finding)
{
    watcher *self = context;
    if (self->findings++ == 0)
        self->first = *finding;
    return self->stop_at < 0;
}

TEST_RUNS(a_whole_run_reports_its_generations_and_finds_the_word, 2)
{
    motifscan_handle *handle = open_planted();
    motifscan_motifs *found;
    watcher seen = {0};
    motifscan_discover_options options;
    motifscan_discover_options_init(&options, sizeof options);
    options.motifs = 2;
    options.on_generation = watch_generation;
    options.on_finding = watch_finding;
    options.context = &seen;
    if (run == 1) {
        options.positives = POSITIVES;
        OK(motifscan_add_shuffles(handle, NULL, 1, &test_error));
    }
    OK(motifscan_motifs_create(&found, &test_error));
    OK(motifscan_discover(handle, &options, found, &test_error));
    ck_assert_int_eq(seen.findings, 2);
    ck_assert_str_eq(motifscan_motif_id(found, seen.first.motif), "motif-1");
    ck_assert(seen.last_spells);
    ck_assert(spells(motifscan_motif_counts(found, 0), motifscan_motif_width(found, 0)));
    ck_assert_double_lt(seen.first.p_value, 1e-3);
    ck_assert_int_gt(seen.first.sequences, POSITIVES / 3);
    ck_assert_int_le(seen.first.sequences, POSITIVES);

    for (int stop_at = -1; stop_at <= 3; stop_at += 4) {
        seen = (watcher){.stop_at = stop_at};
        FAILS(motifscan_discover(handle, &options, found, &test_error), CANCELLED, "cancelled");
        ck_assert_int_eq(motifscan_motif_count(found), 2);
    }
    ck_assert_int_eq(seen.generations, 3);
    options.init = "word";
    FAILS(motifscan_discover(handle, &options, found, &test_error), ARGUMENT, "words|random");
    options.init = "random";
    options.positives = 1000;
    FAILS(motifscan_discover(handle, &options, found, &test_error), ARGUMENT, "positives must be");
    motifscan_motifs_free(found);
    motifscan_free(handle);
}
