#include "ga/likeness.h"

#include <math.h>
#include <string.h>

enum { CORE_CELLS = 4 * MS_CORE_WIDTH, SCALE = 1024 };

static const double ALIKE = 0.8;

void ms_sketch_make(ms_sketch *sketch, const ms_candidate *candidate, const double b0[4])
{
    memset(sketch, 0, sizeof *sketch);
    sketch->width = candidate->width;
    sketch->core_width = MS_MIN(candidate->width, MS_CORE_WIDTH);
    sketch->core = ms_candidate_core(candidate, sketch->core_width, b0);
    for (int i = 0; i < 4 * candidate->width; i++)
        sketch->cells[CORE_CELLS + i] =
            (int16_t)(SCALE * (candidate->theta[i / 4][i % 4] - b0[i % 4]));
    for (int i = 0; i < CORE_CELLS; i++)
        sketch->core_cells[0][i] = sketch->core_cells[1][CORE_CELLS - 1 - i] =
            sketch->cells[CORE_CELLS + 4 * sketch->core + i];
}

static int32_t dot(const int16_t *one, const int16_t *other)
{
    int32_t sum = 0;
    for (int i = 0; i < CORE_CELLS; i++)
        sum += one[i] * other[i];
    return sum;
}

ms_likeness ms_sketch_compare(const ms_sketch *first, const ms_sketch *other, int strands)
{
    const int overhang = MS_CORE_OVERHANG + MS_CORE_WIDTH - first->core_width;
    int32_t most = INT32_MIN;
    int best_place = 0, best_strand = 0;
    for (int strand = 0; strand < strands; strand++)
        for (int place = -MS_MIN(overhang, MS_CORE_WIDTH);
             place <= MS_MAX(other->width - MS_CORE_WIDTH, 0) + MS_CORE_OVERHANG; place++) {
            const int32_t product =
                dot(first->core_cells[strand], &other->cells[CORE_CELLS + 4 * place]);
            if (product > most) {
                most = product;
                best_place = place;
                best_strand = strand;
            }
        }
    const int16_t *match = &other->cells[CORE_CELLS + 4 * best_place];
    const double norms =
        sqrt((double)dot(match, match) * dot(first->core_cells[0], first->core_cells[0]));
    const int place = best_strand ? other->width - MS_CORE_WIDTH - best_place : best_place;
    return (ms_likeness){norms > 0 ? most / norms : 0, best_strand, first->core - place};
}

bool ms_sketches_are_alike(const ms_sketch *first, const ms_sketch *other, int strands)
{
    return ms_sketch_compare(first, other, strands).cosine >= ALIKE;
}
