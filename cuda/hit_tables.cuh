/* A hit plan as the GPU keeps it.
 *
 * Targets go in groups of 128, whose filter covers up to thirty columns; a wider target's covers
 * its most telling ones. Penalties are scaled so that the budget is just under 127, rounded down
 * and stopped at 127. The product of the filter and a window is their sum less 127, which is
 * negative for every hit and for few other windows.
 *
 * Ten columns are one step: 30 of the product's slots. The other two meet a constant 1 and 32, and
 * bring the penalties of A and the 127. */
#pragma once

#include "tensor.cuh"

enum {
    HIT_TILES = 2,
    HIT_GROUP = HIT_TILES * TILE_MATRICES,
    HIT_STEP = 10,
    MOST_HIT_STEPS = 3,
    LARGE_CONSTANT = 32,
};

/* A thread's eight slots of a step. Members 0 and 2 of a quad share the even columns, and members 1
 * and 3 the odd ones. Each has its five columns in order, and then some of them again. */
MS_ANYWHERE int slot_column(int member, int slot)
{
    return member % 2 + 2 * (slot < 5 ? slot : slot - (member < 2 ? 5 : 2));
}

/* The base that a slot stands for, or 4 for a constant. */
MS_ANYWHERE int slot_base(int member, int slot)
{
    return slot < 5 ? (member < 2 ? 1 : 3) : member >= 2 && slot == 7 ? 4 : 2;
}

struct hit_group {
    int32_t first, count; /* targets */
    int32_t steps;
    int32_t table; /* its first; they go by tile, and then by step */
};

struct hit_target {
    ms_target target;
    int32_t column; /* where its filter starts */
};

/* Puts the plan into the buffers HIT_*, with the dearest groups first. */
ms_status upload_plan(session *self, const ms_hit_plan *plan, ms_error *error);
