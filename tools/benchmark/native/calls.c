/* Whole calls through the public API: from theta in the caller's memory to results there. */
#include "base/clock.h"
#include "base/error.h"
#include "timings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    motifscan_handle *handle;
    motifscan_population population;
    motifscan_scores scores;
    motifscan_site *sites;
    double *fitness;
} call;

static motifscan_handle *open_handle(const char *device, int threads, int strands)
{
    motifscan_options options;
    motifscan_handle *handle;
    motifscan_options_init(&options, sizeof options);
    options.device = device;
    options.threads = threads;
    options.strands = strands;
    must(motifscan_create(&options, &handle, &failure));
    return handle;
}

static void replace_sequences(motifscan_handle *handle, const uint8_t *codes, int64_t count,
                              int64_t length)
{
    motifscan_sequences array;
    motifscan_sequences_init(&array, sizeof array, codes, MOTIFSCAN_CODES, MOTIFSCAN_UINT8, count,
                             length);
    motifscan_clear(handle);
    must(motifscan_add_sequences(handle, &array, &failure));
}

static void score_windows(void *context)
{
    call *self = context;
    must(motifscan_window_scores(self->handle, &self->population, NULL, &self->scores, &failure));
}

static void find_best(void *context)
{
    call *self = context;
    must(motifscan_best_windows(self->handle, &self->population, NULL, self->sites, &failure));
}

static void find_aurocs(void *context)
{
    call *self = context;
    must(motifscan_fitness(self->handle, &self->population,
                           motifscan_sequence_count(self->handle) / 2, self->fitness, &failure));
}

enum { FEW = 400 };

typedef struct {
    const uint8_t *codes;
    const double *theta;
    double b[FEW + WIDTH], scores[FEW];
} plain_loop;

static void run_plain_loop(void *context)
{
    plain_loop *self = context;
    for (int j = 0; j < FEW; j++) {
        double sum = 0;
        for (int k = 0; k < WIDTH; k++)
            sum += log(self->theta[4 * k + self->codes[j + k]] / self->b[j + k] + 1e-7);
        self->scores[j] = sum;
    }
}

void time_small_call(char **arguments)
{
    (void)arguments;
    ms_random random = {1};
    plain_loop plain = {.codes = random_codes(FEW + WIDTH, &random),
                        .theta = random_thetas(1, &random)};
    for (int i = 0; i < FEW + WIDTH; i++)
        plain.b[i] = 0.1 + 0.3 * ms_random_unit(&random);
    double values[FEW + WIDTH];
    call ours = {.handle = open_handle("auto", 0, 1)};
    replace_sequences(ours.handle, plain.codes, 1, FEW + WIDTH - 1);
    must(motifscan_set_background(ours.handle, (const void *[]){plain.b}, MOTIFSCAN_DOUBLE,
                                  &failure));
    motifscan_population_init(&ours.population, sizeof ours.population, plain.theta,
                              MOTIFSCAN_DOUBLE, 1, WIDTH);
    motifscan_scores_init(&ours.scores, sizeof ours.scores, values, MOTIFSCAN_DOUBLE, 1,
                          FEW + WIDTH - 1);
    report("plain", time_call(run_plain_loop, &plain, 0.1));
    report("motifscan", time_call(score_windows, &ours, 0.1));
    for (int j = 0; j < FEW; j++)
        if (!(fabs(values[j] - plain.scores[j]) < 1e-3))
            must(MS_FAIL(&failure, INPUT, "the two disagree at window %d", j));
    motifscan_free(ours.handle);
}

void time_one_core(char **arguments)
{
    (void)arguments;
    enum { BASES = 1000000 };
    ms_random random = {2};
    const uint8_t *codes = random_codes((int64_t)SEQUENCES * LENGTH, &random);
    const double *genes = random_thetas(CANDIDATES, &random);
    call dense = {.handle = open_handle("cpu", 1, 1)};
    replace_sequences(dense.handle, codes, 1, BASES);
    motifscan_population_init(&dense.population, sizeof dense.population, genes, MOTIFSCAN_DOUBLE,
                              1, WIDTH);
    motifscan_scores_init(&dense.scores, sizeof dense.scores, must_allocate(BASES, sizeof(float)),
                          MOTIFSCAN_FLOAT, 1, BASES);
    report("dense", (BASES - WIDTH + 1) / time_call(score_windows, &dense, 0.1));

    call population = {.handle = open_handle("cpu", 1, 2),
                       .sites =
                           must_allocate((int64_t)CANDIDATES * SEQUENCES, sizeof(motifscan_site)),
                       .fitness = must_allocate(CANDIDATES, sizeof(double))};
    replace_sequences(population.handle, codes, SEQUENCES, LENGTH);
    motifscan_population_init(&population.population, sizeof population.population, genes,
                              MOTIFSCAN_DOUBLE, CANDIDATES, WIDTH);
    const double scores = 2.0 * CANDIDATES * SEQUENCES * (LENGTH - WIDTH + 1);
    report("population", scores / time_call(find_best, &population, 0));
    report("auroc", scores / time_call(find_aurocs, &population, 0));
    motifscan_free(dense.handle);
    motifscan_free(population.handle);
}

static call open_fitness(const char *device, int threads, int64_t candidates, int64_t sequences)
{
    ms_random random = {3};
    call ours = {.handle = open_handle(device, threads, 2),
                 .fitness = must_allocate(candidates, sizeof(double))};
    replace_sequences(ours.handle, random_codes(sequences * LENGTH, &random), sequences, LENGTH);
    motifscan_population_init(&ours.population, sizeof ours.population,
                              random_thetas(candidates, &random), MOTIFSCAN_DOUBLE, candidates,
                              WIDTH);
    return ours;
}

void time_auroc_call(char **arguments)
{
    (void)arguments;
    call ours = open_fitness("cuda", 0, CANDIDATES, SEQUENCES);
    report("call", time_call(find_aurocs, &ours, 0.1));
    motifscan_free(ours.handle);
}

void time_fitness_call(char **arguments)
{
    const int threads = strcmp(arguments[0], "cpu") == 0;
    call ours = open_fitness(arguments[0], threads, 256, strtol(arguments[1], NULL, 10));
    report("call", time_call(find_aurocs, &ours, 0.1));
    motifscan_free(ours.handle);
}

/* Prints the time of a call after each block of them, and then waits for a line. */
void time_steady_calls(char **arguments)
{
    enum { BLOCKS = 10, CALLS = 10000, COUNT = 20 };
    ms_random random = {5};
    const uint8_t *forms[] = {random_codes((int64_t)COUNT * LENGTH, &random),
                              random_codes((int64_t)COUNT * LENGTH, &random)};
    const bool renews = strcmp(arguments[1], "new") == 0;
    call ours = open_fitness(arguments[0], 0, 4, COUNT);
    motifscan_sequences array;
    motifscan_sequences_init(&array, sizeof array, NULL, MOTIFSCAN_CODES, MOTIFSCAN_UINT8, COUNT,
                             LENGTH);
    for (int block = 0; block < BLOCKS; block++) {
        const double began = ms_now();
        for (int i = 0; i < CALLS; i++) {
            array.data = forms[i % 2];
            if (renews)
                must(motifscan_replace_sequences(ours.handle, 0, &array, &failure));
            find_aurocs(&ours);
        }
        printf("%g\n", (ms_now() - began) / CALLS);
        fflush(stdout);
        getchar();
    }
    motifscan_free(ours.handle);
}

static const int64_t SIZES[] = {1000000000, 100000000, 10000000, 1000000, 100000, 10000, 2000, 400};

enum { DEVICES = 3, ROUNDS = 5 };

static const char *const DEVICE_NAMES[DEVICES] = {"cpu", "cuda", "auto"};

/* Windows are counted over all candidates and strands. The devices take turns, so that a busy
 * moment of the machine meets them all, and each one's best round counts. */
static void time_size(call *self, motifscan_handle **handles, bool dense, int64_t windows,
                      const uint8_t *codes)
{
    const int64_t per_sequence = 2 * (int64_t)(LENGTH - WIDTH + 1);
    self->population.count =
        dense ? 1 : (int64_t)fmax(1, fmin(256, (double)windows / (200.0 * (double)per_sequence)));
    double seconds[DEVICES] = {INFINITY, INFINITY, INFINITY};
    for (int turn = 0; turn < (windows == SIZES[0] ? 1 : ROUNDS) * DEVICES; turn++) {
        const int device = turn % DEVICES;
        self->handle = handles[device];
        if (turn < DEVICES)
            replace_sequences(self->handle, codes,
                              dense ? 1 : windows / per_sequence / self->population.count,
                              dense ? windows + WIDTH - 1 : LENGTH);
        const double warm_up = windows == SIZES[0] && device == DEVICES - 1 ? 2 : 0.01;
        seconds[device] =
            fmin(seconds[device], time_call(dense ? score_windows : find_aurocs, self, warm_up));
    }
    for (int device = 0; device < DEVICES; device++) {
        char name[64];
        snprintf(name, sizeof name, "%s %lld %s", dense ? "windows" : "AUROC", (long long)windows,
                 DEVICE_NAMES[device]);
        report(name, seconds[device]);
    }
}

/* One handle for each device sees every size, the largest first, so `auto` has started the GPU by
 * the time that it meets sizes where using it would be a mistake. */
void time_sizes(char **arguments)
{
    (void)arguments;
    ms_random random = {4};
    const uint8_t *codes = random_codes(SIZES[0] + WIDTH, &random);
    call self = {.fitness = must_allocate(CANDIDATES, sizeof(double))};
    motifscan_population_init(&self.population, sizeof self.population,
                              random_thetas(CANDIDATES, &random), MOTIFSCAN_DOUBLE, 1, WIDTH);
    motifscan_scores_init(&self.scores, sizeof self.scores,
                          must_allocate(SIZES[0] + WIDTH, sizeof(float)), MOTIFSCAN_FLOAT, 1,
                          SIZES[0] + WIDTH);
    for (int dense = 0; dense < 2; dense++) {
        motifscan_handle *handles[DEVICES];
        for (int device = 0; device < DEVICES; device++)
            handles[device] = open_handle(DEVICE_NAMES[device], 0, dense ? 1 : 2);
        for (size_t i = 0; i < sizeof SIZES / sizeof *SIZES; i++)
            time_size(&self, handles, dense, SIZES[i], codes);
        for (int device = 0; device < DEVICES; device++)
            motifscan_free(handles[device]);
    }
}
