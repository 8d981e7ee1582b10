/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef MS_BASE_RANDOM_H
#define MS_BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} ms_random;

static inline uint64_t ms_random_bits(ms_random *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* One of many independent streams that a seed gives. */
static inline ms_random ms_random_stream(uint64_t seed, uint64_t stream)
{
    ms_random random = {seed};
    random.state = ms_random_bits(&random) + stream;
    random.state = ms_random_bits(&random);
    return random;
}

/* Uniform in [0, bound). */
static inline int64_t ms_random_below(ms_random *random, int64_t bound)
{
    return (int64_t)((__uint128_t)ms_random_bits(random) * (uint64_t)bound >> 64);
}

/* Uniform in [0, 1). */
static inline double ms_random_unit(ms_random *random)
{
    return (double)(ms_random_bits(random) >> 11) * 0x1p-53;
}

/* Close to a standard normal: the scaled sum of four uniform numbers. */
static inline double ms_random_normal(ms_random *random)
{
    const uint64_t bits = ms_random_bits(random);
    const uint64_t sum =
        (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48);
    return ((double)sum / 65535 - 2) * 1.7320508075688772;
}

#endif
