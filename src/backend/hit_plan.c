#include "backend/hit_plan.h"

#include "backend/backend.h"
#include "backend/cpu/hit_filters.h"

#include <string.h>

static ms_status add_target(ms_hit_plan *plan, const ms_matrices *matrices, int32_t matrix,
                            int32_t budget, ms_error *error)
{
    const ms_target target = {plan->penalties.count, matrix,
                              ms_matrix_width(&matrices->shape, matrix), budget};
    const int64_t size = ms_divide_up(target.width, MS_COLUMNS_PER_STEP) * MS_COLUMNS_PER_STEP *
                         MS_PENALTIES_PER_COLUMN;
    MS_TRY(MS_RESERVE(plan->penalties, plan->penalties.count + size, error));
    uint16_t *column = memset(plan->penalties.at + target.penalties, 0, size * sizeof(uint16_t));
    const int32_t *cells = ms_matrix_cells(matrices, matrix);
    for (int k = 0; k < target.width; k++, cells += 4, column += MS_PENALTIES_PER_COLUMN) {
        for (int base = 0; base < 4; base++)
            column[base] = (uint16_t)(ms_column_best(cells) - cells[base]);
        column[MS_UNKNOWN] = MS_UNKNOWN_PENALTY;
    }
    plan->penalties.count += size;
    MS_TRY_APPEND(plan->targets, target, error);
    return MS_OK;
}

ms_status ms_hit_plan_build(ms_hit_plan *plan, const ms_matrices *matrices, const int32_t *budgets,
                            int64_t bases, ms_error *error)
{
    const ms_shape *shape = &matrices->shape;
    int32_t *order;
    *plan = (ms_hit_plan){0};
    MS_TRY(MS_NEW(order, shape->motifs, error));
    ms_order_by_width(shape, order);
    ms_status status = MS_OK;
    for (int64_t i = 0; i < ms_matrix_count(shape) && status == MS_OK; i++) {
        const int32_t matrix =
            order[ms_motif_of(shape, i)] * shape->strands + ms_strand_of(shape, i);
        if (budgets[matrix] >= 0)
            status = add_target(plan, matrices, matrix, budgets[matrix], error);
    }
    free(order);
    return status == MS_OK ? ms_hit_filters_build(plan, bases, &plan->filters, error) : status;
}

void ms_hit_plan_free(ms_hit_plan *plan)
{
    ms_hit_filters_free(plan->filters);
    free(plan->targets.at);
    free(plan->penalties.at);
    *plan = (ms_hit_plan){0};
}

int ms_strongest_columns(const ms_hit_plan *plan, const ms_target *target, int length)
{
    int first = 0;
    int64_t sum = 0, largest = 0;
    for (int k = 0; k < target->width; k++) {
        for (unsigned base = 0; base < 4; base++)
            sum += ms_word_penalty(plan, target, k, 1, base) -
                   ms_word_penalty(plan, target, k - length, 1, base);
        if (k >= length - 1 && sum > largest) {
            largest = sum;
            first = k - length + 1;
        }
    }
    return first;
}
