/* Random input, and the stopwatch. */
#include "base/clock.h"
#include "base/memory.h"
#include "timings.h"

#include <math.h>
#include <stdio.h>

enum { FEWEST_SAMPLES = 5, MOST_SAMPLES = 201 };

static const double SAMPLE_SECONDS = 1e-3, MEASURING_SECONDS = 0.05;

motifscan_error failure;

void must(motifscan_status status)
{
    if (status == MOTIFSCAN_OK)
        return;
    fprintf(stderr, "motifscan_timings: %s\n", failure.message);
    exit(EXIT_FAILURE);
}

void *must_allocate(int64_t count, size_t size)
{
    void *memory = ms_allocate(count, size, &failure);
    must(memory ? MOTIFSCAN_OK : MOTIFSCAN_ERROR_MEMORY);
    return memory;
}

void report(const char *name, double value)
{
    printf("%s\t%.9g\n", name, value);
}

static int by_value(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* A sample is the mean of the calls in a millisecond, so a short call is not lost in the clock's
 * cost. */
double time_call(void (*call)(void *), void *context, double warm_up)
{
    double samples[MOST_SAMPLES], began = ms_now();
    int64_t calls = 0;
    do {
        call(context);
        calls++;
    } while (ms_now() - began < warm_up);
    const int64_t batch = 1 + (int64_t)(SAMPLE_SECONDS * (double)calls / (ms_now() - began));
    int count = 0;
    for (began = ms_now(); count < FEWEST_SAMPLES ||
                           (count < MOST_SAMPLES && ms_now() - began < MEASURING_SECONDS);) {
        const double start = ms_now();
        for (int64_t i = 0; i < batch; i++)
            call(context);
        samples[count++] = (ms_now() - start) / (double)batch;
    }
    qsort(samples, count, sizeof *samples, by_value);
    return samples[count / 2];
}

uint8_t *random_codes(int64_t count, ms_random *random)
{
    uint64_t *eights = must_allocate(count / 8 + 1, sizeof *eights);
    for (int64_t i = 0; i <= count / 8; i++)
        eights[i] = ms_random_bits(random) & 0x0303030303030303;
    return (uint8_t *)eights;
}

double *random_thetas(int64_t count, ms_random *random)
{
    double *genes = must_allocate(count * WIDTH * 4, sizeof *genes);
    for (double *column = genes; column < genes + count * WIDTH * 4; column += 4) {
        double sum = 0;
        for (int base = 0; base < 4; base++)
            sum += column[base] = exp(7 * ms_random_unit(random));
        for (int base = 0; base < 4; base++)
            column[base] /= sum;
    }
    return genes;
}

float *random_background(int64_t count, ms_random *random)
{
    float *b = must_allocate(count, sizeof *b);
    for (int64_t i = 0; i < count; i++)
        b[i] = (float)(0.1 + 0.3 * ms_random_unit(random));
    return b;
}
