/* Integer matrices and their thresholds, made ready for the hit kernels. A plan is read-only, and
 * shared by all threads.
 *
 * A cell's *penalty* is its distance below its column's best cell, and a window's *depth* is the
 * sum of its penalties. A window is a hit if its depth is within the matrix's *budget*. Penalties
 * are never negative, so any subset of the columns, with penalties rounded down, is a filter that
 * loses no hit. */
#ifndef MS_BACKEND_HIT_PLAN_H
#define MS_BACKEND_HIT_PLAN_H

#include "backend/results.h"
#include "motif/matrices.h"

/* A column has a penalty for each code, padded to a power of two. */
enum { MS_PENALTIES_PER_COLUMN = 8, MS_COLUMNS_PER_STEP = 4, MS_UNKNOWN_PENALTY = 0x8000 };

/* A matrix that can have hits. */
typedef struct {
    int64_t penalties; /* the index of its first in the plan's */
    int32_t matrix, width, budget;
} ms_target;

typedef struct {
    MS_ARRAY(ms_target) targets; /* from the narrowest to the widest */
    /* Columns of zeros pad each matrix to whole steps. */
    MS_ARRAY(uint16_t) penalties;
    struct ms_hit_filters *filters; /* for the CPU's vector units */
} ms_hit_plan;

/* `budgets` has one for each matrix, and is negative where no window can be a hit. A column's cells
 * must lie within 8191 of each other. `bases`, a guess at the input's size, decides how much
 * preparation will pay. Free the plan even if this fails. */
ms_status ms_hit_plan_build(ms_hit_plan *plan, const ms_matrices *matrices, const int32_t *budgets,
                            int64_t bases, ms_error *error);
void ms_hit_plan_free(ms_hit_plan *plan);

/* The penalty of a word at columns `first` and on; its first base is its lowest two bits. Columns
 * outside the matrix cost nothing. */
static inline int32_t ms_word_penalty(const ms_hit_plan *plan, const ms_target *target, int first,
                                      int length, unsigned word)
{
    const uint16_t *penalties = plan->penalties.at + target->penalties;
    int32_t sum = 0;
    for (int k = first; k < first + length; k++, word >>= 2)
        if (k >= 0 && k < target->width)
            sum += penalties[k * MS_PENALTIES_PER_COLUMN + (word & 3)];
    return sum;
}

/* The first of the `length` consecutive columns whose penalties are largest. */
int ms_strongest_columns(const ms_hit_plan *plan, const ms_target *target, int length);

/* A window's exact depth, or INT32_MAX if it holds an unknown base. */
static inline int32_t ms_window_depth(const uint16_t *penalties, int width, const uint8_t *window)
{
    int32_t depth = 0, seen = 0;
    for (int k = 0; k < width; k += MS_COLUMNS_PER_STEP) {
        int32_t step = 0;
        for (int i = k; i < k + MS_COLUMNS_PER_STEP; i++)
            step += penalties[i * MS_PENALTIES_PER_COLUMN + window[i]];
        depth += step;
        seen |= step;
    }
    /* Only an unknown base takes a step's sum this high. */
    return seen >= MS_UNKNOWN_PENALTY ? INT32_MAX : depth;
}

#endif
