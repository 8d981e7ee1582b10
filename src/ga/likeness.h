/* Whether two candidates are versions of one motif. This runs for many pairs in every generation,
 * so it slides only the core of one along the other, in small integers. */
#ifndef MS_GA_LIKENESS_H
#define MS_GA_LIKENESS_H

#include "ga/candidate.h"

enum { MS_CORE_WIDTH = 8, MS_CORE_OVERHANG = 2 };

typedef struct {
    int width, core, core_width;
    /* Theta less b0, with columns of zeros on both sides. */
    int16_t cells[4 * (MS_MAX_WIDTH + 2 * MS_CORE_WIDTH)];
    int16_t core_cells[2][4 * MS_CORE_WIDTH]; /* by strand */
} ms_sketch;

typedef struct {
    double cosine; /* 1 where the other holds the core itself */
    bool reversed; /* it is the other's reverse complement that does */
    int offset;    /* the column of the first at which that starts */
} ms_likeness;

void ms_sketch_make(ms_sketch *sketch, const ms_candidate *candidate, const double b0[4]);

/* The best match for the first one's core in the other. */
ms_likeness ms_sketch_compare(const ms_sketch *first, const ms_sketch *other, int strands);

bool ms_sketches_are_alike(const ms_sketch *first, const ms_sketch *other, int strands);

#endif
