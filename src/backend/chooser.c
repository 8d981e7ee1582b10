#include "backend/chooser.h"

#include "base/memory.h"

#include <math.h>

/* The first calls of a class pay for allocations and cold caches, so the guess stands beside them.
 */
enum { TRIALS = 3, CLASSES_PER_DOUBLING = 4, RETRIAL_EVERY = 32 };

/* A little better than one current core, and than an H100. */
static const double NANOSECONDS_PER_SCORE[2][MS_KERNELS] = {
    [MS_ON_CPU] = {0.2, 0.5, 0.6, 0.06, 0.06, 0.5},
    [MS_ON_GPU] = {0.002, 0.005, 0.005, 0.0003, 0.0003, 0.015},
};
static const double LAUNCH_SECONDS = 20e-6, BUS_BYTES_PER_SECOND = 50e9,
                    CORE_BYTES_PER_SECOND = 10e9;

/* The faster one's time rises by no more than this in a call, so one interruption changes little.
 */
static const double LARGEST_RISE = 1.05;

double ms_guess_seconds(const ms_call_size *size, ms_processor processor)
{
    const double seconds = 1e-9 * NANOSECONDS_PER_SCORE[processor][size->kernel] * size->scores;
    if (processor == MS_ON_CPU)
        return seconds / size->threads;
    return LAUNCH_SECONDS + seconds +
           size->bytes / MS_MIN(BUS_BYTES_PER_SECOND, CORE_BYTES_PER_SECOND * size->threads);
}

static ms_timing *class_of(ms_chooser *chooser, const ms_call_size *size)
{
    const int64_t rank = (int64_t)(CLASSES_PER_DOUBLING * log2(size->scores + 1));
    return &chooser->classes[size->kernel][MS_MIN(rank, MS_SIZE_CLASSES - 1)];
}

static double expected_seconds(const ms_timing *timing, const ms_call_size *size,
                               ms_processor processor)
{
    return timing->trials[processor] < TRIALS ? ms_guess_seconds(size, processor)
                                              : timing->seconds_per_score[processor] * size->scores;
}

ms_processor ms_chooser_pick(ms_chooser *chooser, const ms_call_size *size)
{
    ms_timing *timing = class_of(chooser, size);
    const double cpu = expected_seconds(timing, size, MS_ON_CPU);
    const double gpu = expected_seconds(timing, size, MS_ON_GPU);
    /* Machines change, so the slower one is tried again, as rarely as it is slow. */
    timing->retrying = ++timing->calls * MS_MIN(cpu, gpu) >= RETRIAL_EVERY * MS_MAX(cpu, gpu);
    if (timing->retrying)
        timing->calls = 0;
    return (gpu < cpu) != timing->retrying ? MS_ON_GPU : MS_ON_CPU;
}

double ms_chooser_learn(ms_chooser *chooser, const ms_call_size *size, ms_processor processor,
                        double seconds)
{
    ms_timing *timing = class_of(chooser, size);
    double rate = seconds / size->scores;
    if (timing->trials[processor] > 0 && !timing->retrying)
        rate = MS_MIN(rate, timing->seconds_per_score[processor] * LARGEST_RISE);
    timing->seconds_per_score[processor] = (float)rate;
    timing->trials[processor] = (uint8_t)MS_MIN(timing->trials[processor] + 1, TRIALS);
    return expected_seconds(timing, size, processor);
}
