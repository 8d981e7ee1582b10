/* motifscan_timings prints one "name<TAB>value" line for each measurement; times are in seconds. */
#ifndef TOOLS_BENCHMARK_TIMINGS_H
#define TOOLS_BENCHMARK_TIMINGS_H

#include "base/random.h"
#include "motifscan.h"

/* The population job. */
enum { WIDTH = 16, CANDIDATES = 1024, SEQUENCES = 20000, LENGTH = 100 };

extern motifscan_error failure;

/* Each ends the program, with the message in `failure`, if what it is given has failed. */
void must(motifscan_status status);
void *must_allocate(int64_t count, size_t size);

void report(const char *name, double value);

/* The median time of a call, after `warm_up` seconds of them. */
double time_call(void (*call)(void *), void *context, double warm_up);

uint8_t *random_codes(int64_t count, ms_random *random);

/* genes[count][WIDTH][4], each column summing to 1. */
double *random_thetas(int64_t count, ms_random *random);

/* From 0.1 to 0.4. */
float *random_background(int64_t count, ms_random *random);

/* The jobs, each with the arguments after its name. */
void time_small_call(char **arguments);
void time_one_core(char **arguments);
void time_sizes(char **arguments);
void time_auroc_call(char **arguments);
void time_fitness_call(char **arguments);
void time_steady_calls(char **arguments);
void time_dense_kernels(char **arguments);
void time_population_kernel(char **arguments);
void time_scan_kernel(char **arguments);

#endif
