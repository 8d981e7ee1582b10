/* The ways in which one matrix gives another. None needs the sequences. */
#ifndef MS_GA_OPERATORS_H
#define MS_GA_OPERATORS_H

#include "base/random.h"
#include "ga/candidate.h"

/* Some columns of a parent; `first` is negative where they begin in its left flank. */
typedef struct {
    int first, width;
} ms_frame;

void ms_randomise(ms_candidate *candidate, const ms_bounds *bounds, ms_random *random);

/* Frames that stay within the bounds and the parent's flanks. The first keeps the width, the second
 * grows or trims one end, and the third takes the columns that are worth `cost` nats each after the
 * local step. */
ms_frame ms_frame_shifted(const ms_candidate *parent, ms_random *random);
ms_frame ms_frame_resized(const ms_candidate *parent, const ms_bounds *bounds, ms_random *random);
ms_frame ms_frame_informative(const ms_candidate *parent, const ms_bounds *bounds, double cost);

/* The parent's columns in a frame, moved by `rate` times its local step. */
void ms_inherit(ms_candidate *child, const ms_candidate *parent, ms_frame frame, double rate,
                const ms_bounds *bounds);

/* Adds noise to a few columns. */
void ms_mutate(ms_candidate *candidate, ms_random *random);

/* Aligns the mate to the child, which then takes the mate's columns on one side of a cut. */
void ms_cross(ms_candidate *child, const ms_candidate *mate, const ms_bounds *bounds,
              ms_random *random);

#endif
