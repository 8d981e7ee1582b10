/* The back end under test beside the scalar reference, on the same sequences and matrices. */
#ifndef TESTS_SUPPORT_BENCH_H
#define TESTS_SUPPORT_BENCH_H

#include "backend/engine.h"
#include "sequence/background.h"
#include "support/test.h"

typedef struct {
    ms_random random;
    int strands;
    double b0[4];
    ms_sequences sequences;
    ms_thetas thetas;
    ms_fixed_tables fixed;
    ms_pool *pool;
    ms_device *device;
    ms_engine *engine;
    ms_backend *reference;
} test_bench;

/* The run's number chooses the seed, the strands, the threads and b0. */
void bench_open(test_bench *bench, int run);
void bench_close(test_bench *bench);

/* Records that are empty, short, all unknown, broken by unknowns, and as long as pieces and tiles.
 */
void bench_add_awkward_records(test_bench *bench);

/* A b for each position, from `lowest` to 1, even on a logarithmic scale. */
void bench_lay_background(test_bench *bench, double lowest);

/* Loads the sequences, and builds the fixed tables. */
void bench_load(test_bench *bench);

#endif
