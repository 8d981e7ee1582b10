/* Which processor will finish a call sooner.
 *
 * Calls are classed by kernel and by size. A class starts with an optimistic guess for each
 * processor, so that whichever could be faster gets tried, and then goes by measured times. */
#ifndef MS_BACKEND_CHOOSER_H
#define MS_BACKEND_CHOOSER_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    MS_SUMS,
    MS_PRODUCTS,
    MS_OCCUPANCY,
    MS_BEST,
    MS_WINS,
    MS_HITS,
    MS_KERNELS
} ms_kernel;
typedef enum { MS_ON_CPU, MS_ON_GPU } ms_processor;

typedef struct {
    ms_kernel kernel;
    double scores; /* as if every matrix had 16 columns; for hits, the CPU's table lookups */
    double bytes;  /* that would cross the bus */
    int threads;
} ms_call_size;

typedef struct {
    float seconds_per_score[2];
    uint8_t trials[2];
    bool retrying;
    uint32_t calls; /* since the slower one was last tried */
} ms_timing;

enum { MS_SIZE_CLASSES = 192 };

/* A zeroed one has measured nothing. */
typedef struct {
    ms_timing classes[MS_KERNELS][MS_SIZE_CLASSES];
} ms_chooser;

/* A time that the call is unlikely to beat. */
double ms_guess_seconds(const ms_call_size *size, ms_processor processor);

ms_processor ms_chooser_pick(ms_chooser *chooser, const ms_call_size *size);

/* Takes a measured time, and gives what such a call is now thought to take, cold starts aside. */
double ms_chooser_learn(ms_chooser *chooser, const ms_call_size *size, ms_processor processor,
                        double seconds);

#endif
