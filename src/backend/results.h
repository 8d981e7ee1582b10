/* What the kernels give, and the arithmetic that the CPU's and the GPU's must do alike. */
#ifndef MS_BACKEND_RESULTS_H
#define MS_BACKEND_RESULTS_H

#include <math.h>
#include <stdint.h>

#ifdef __CUDACC__
#define MS_ANYWHERE static inline __host__ __device__
#else
#define MS_ANYWHERE static inline
#endif

/* A best window, packed so that the better of two is the larger number: by score, then leftmost,
 * then the forward strand. 0 is no window at all. */
typedef uint64_t ms_best;

enum { MS_PLACE_BITS = 40, MS_SCORE_BIAS = 1 << 23 };

/* `start` counts from the record's first base. */
MS_ANYWHERE ms_best ms_best_pack(int32_t score, int64_t start, int strand)
{
    return ((uint64_t)(score + MS_SCORE_BIAS + 1) << MS_PLACE_BITS) - 1 -
           (uint64_t)(2 * start + strand);
}

/* A number that orders scores, and is 0 for no window. */
MS_ANYWHERE uint32_t ms_best_rank(ms_best best)
{
    return (uint32_t)(best >> MS_PLACE_BITS);
}

MS_ANYWHERE int32_t ms_best_score(ms_best best)
{
    return (int32_t)ms_best_rank(best) - MS_SCORE_BIAS;
}

MS_ANYWHERE int64_t ms_best_start(ms_best best)
{
    return (int64_t)(~best << (64 - MS_PLACE_BITS) >> (65 - MS_PLACE_BITS));
}

MS_ANYWHERE int ms_best_strand(ms_best best)
{
    return (int)(~best & 1);
}

/* A hit, packed so that numeric order is the order of rows: by position, then by matrix. */
typedef uint64_t ms_hit;

enum { MS_HIT_FIELD_BITS = 21, MS_MOST_HIT_POSITIONS = 1 << 22 };

/* `offset` counts from the first position searched, and `depth` down from the best score. */
MS_ANYWHERE ms_hit ms_hit_pack(uint32_t offset, uint32_t matrix, uint32_t depth)
{
    return ((uint64_t)offset << MS_HIT_FIELD_BITS | matrix) << MS_HIT_FIELD_BITS | depth;
}

MS_ANYWHERE int64_t ms_hit_offset(ms_hit hit)
{
    return (int64_t)(hit >> 2 * MS_HIT_FIELD_BITS);
}

MS_ANYWHERE int32_t ms_hit_depth(ms_hit hit)
{
    return (int32_t)(hit & ((1 << MS_HIT_FIELD_BITS) - 1));
}

MS_ANYWHERE int32_t ms_hit_matrix(ms_hit hit)
{
    return ms_hit_depth(hit >> MS_HIT_FIELD_BITS);
}

/* A sum of exp(S), which may be far outside a double's range: sum * 2^exponent. Zeroed, it is 0. */
typedef struct {
    double sum;
    int32_t exponent;
} ms_mass;

static inline void ms_mass_add(ms_mass *total, ms_mass more)
{
    if (more.sum == 0)
        return;
    if (total->sum == 0) {
        *total = more;
    } else if (more.exponent > total->exponent) {
        total->sum = more.sum + ldexp(total->sum, total->exponent - more.exponent);
        total->exponent = more.exponent;
    } else {
        total->sum += ldexp(more.sum, more.exponent - total->exponent);
    }
}

static inline double ms_mass_log(ms_mass mass)
{
    return log(mass.sum) + M_LN2 * mass.exponent;
}

/* Polynomials for floats or for vectors of them. Every fast kernel evaluates these, by fused
 * multiply-adds in this order, so all give the same bits. `step(p, x, c)` is p * x + c. */

/* ln(1.5 + x) for x in [-0.5, 0.5], within 4e-8 before rounding. */
#define MS_LOG_POLYNOMIAL(p, x, constant, step)     \
    do {                                            \
        (p) = constant(-0.00615147096F);            \
        (p) = step(p, x, constant(0.0102438286F));  \
        (p) = step(p, x, constant(-0.014338342F));  \
        (p) = step(p, x, constant(0.0259673295F));  \
        (p) = step(p, x, constant(-0.0494096183F)); \
        (p) = step(p, x, constant(0.0987917516F));  \
        (p) = step(p, x, constant(-0.222221368F));  \
        (p) = step(p, x, constant(0.666666166F));   \
        (p) = step(p, x, constant(0.405465104F));   \
    } while (0)

/* 2^x for x in [-0.5, 0.5], within 8e-8 before rounding. */
#define MS_EXP2_POLYNOMIAL(p, x, constant, step)   \
    do {                                           \
        (p) = constant(0.00134004322F);            \
        (p) = step(p, x, constant(0.0096760371F)); \
        (p) = step(p, x, constant(0.0555032721F)); \
        (p) = step(p, x, constant(0.240221074F));  \
        (p) = step(p, x, constant(0.693147207F));  \
        (p) = step(p, x, constant(1.00000008F));   \
    } while (0)

/* The parts of a float. */
enum { MS_MANTISSA_BITS = 23, MS_EXPONENT_BIAS = 127 };
enum { MS_MANTISSA_MASK = (1 << MS_MANTISSA_BITS) - 1, MS_BITS_OF_ONE = 0x3F800000 };

#endif
