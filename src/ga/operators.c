#include "ga/operators.h"

#include "ga/likeness.h"

#include <math.h>
#include <string.h>

enum { LONGEST_SHIFT = 3, RANDOM_WIDTHS = 8, MOST_MUTATED = 3 };

/* Standard deviations of ln theta. */
static const double RANDOM_SPREAD = 1.5, MUTATION_SPREAD = 0.7;

static void perturb(double *column, double spread, ms_random *random)
{
    for (int base = 0; base < 4; base++)
        column[base] *= exp(spread * ms_random_normal(random));
    ms_column_settle(column);
}

void ms_randomise(ms_candidate *candidate, const ms_bounds *bounds, ms_random *random)
{
    const int widths = MS_MIN(bounds->widest - bounds->narrowest + 1, RANDOM_WIDTHS);
    candidate->width = bounds->narrowest + (int)ms_random_below(random, widths);
    for (int k = 0; k < candidate->width; k++) {
        memcpy(candidate->theta[k], bounds->b0, sizeof(ms_column));
        perturb(candidate->theta[k], RANDOM_SPREAD, random);
    }
}

/* From -most to most, but not 0. Small numbers are the likelier. */
static int draw_change(int most, ms_random *random)
{
    const int size = 1 + (int)ms_random_below(random, 1 + ms_random_below(random, most));
    return ms_random_below(random, 2) ? size : -size;
}

ms_frame ms_frame_shifted(const ms_candidate *parent, ms_random *random)
{
    return (ms_frame){draw_change(LONGEST_SHIFT, random), parent->width};
}

ms_frame ms_frame_resized(const ms_candidate *parent, const ms_bounds *bounds, ms_random *random)
{
    const int width = (int)ms_clamp(parent->width + draw_change(MS_FLANK, random),
                                    bounds->narrowest, bounds->widest);
    return (ms_frame){ms_random_below(random, 2) ? parent->width - width : 0, width};
}

static void step_column(double *column, const ms_candidate *parent, int k, double rate,
                        const double b0[4])
{
    const double *theta = ms_framed_column(parent, MS_FLANK + k, b0);
    for (int base = 0; base < 4; base++)
        column[base] = theta[base] * exp(rate * parent->step[MS_FLANK + k][base]);
    ms_column_settle(column);
}

ms_frame ms_frame_informative(const ms_candidate *parent, const ms_bounds *bounds, double cost)
{
    const int columns = parent->width + 2 * MS_FLANK;
    double worth[MS_WIDEST_FRAME + 1] = {0}, most = -INFINITY; /* of the columns before each */
    for (int k = 0; k < columns; k++) {
        ms_column column;
        step_column(column, parent, k - MS_FLANK, 1, bounds->b0);
        worth[k + 1] = worth[k] + ms_column_information(column, bounds->b0) - cost;
    }
    ms_frame frame = {0, parent->width};
    for (int width = bounds->narrowest; width <= bounds->widest; width++)
        for (int first = 0; first + width <= columns; first++)
            if (worth[first + width] - worth[first] > most) {
                most = worth[first + width] - worth[first];
                frame = (ms_frame){first - MS_FLANK, width};
            }
    return frame;
}

void ms_inherit(ms_candidate *child, const ms_candidate *parent, ms_frame frame, double rate,
                const ms_bounds *bounds)
{
    child->width = frame.width;
    for (int k = 0; k < frame.width; k++)
        step_column(child->theta[k], parent, frame.first + k, rate, bounds->b0);
}

void ms_mutate(ms_candidate *candidate, ms_random *random)
{
    for (int64_t left = ms_random_below(random, MOST_MUTATED); left >= 0; left--)
        perturb(candidate->theta[ms_random_below(random, candidate->width)], MUTATION_SPREAD,
                random);
}

void ms_cross(ms_candidate *child, const ms_candidate *mate, const ms_bounds *bounds,
              ms_random *random)
{
    ms_sketch own, other;
    ms_sketch_make(&own, child, bounds->b0);
    ms_sketch_make(&other, mate, bounds->b0);
    const ms_likeness likeness = ms_sketch_compare(&own, &other, bounds->strands);
    ms_candidate first, second;
    ms_candidate_copy(&first, child);
    ms_candidate_copy(&second, mate);
    if (likeness.reversed)
        ms_candidate_reverse(&second);

    /* The cut lies in the core, where both have columns. Places count from the child's start. */
    const int cut = own.core + (int)ms_random_below(random, own.core_width + 1);
    const bool mate_leads = ms_random_below(random, 2);
    int start = mate_leads ? likeness.offset : 0;
    int end = mate_leads ? first.width : likeness.offset + second.width;
    const int width = (int)ms_clamp(end - start, bounds->narrowest, bounds->widest);
    start = mate_leads ? end - width : start;
    ms_candidate_cut(child, &first, start, width, bounds->b0);
    for (int k = 0; k < width; k++) {
        const int place = start + k - likeness.offset;
        if ((start + k < cut) == mate_leads && place >= 0 && place < second.width)
            memcpy(child->theta[k], second.theta[place], sizeof(ms_column));
    }
}
