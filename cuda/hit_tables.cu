#include "hit_tables.cuh"

#include <string.h>

enum { LIMIT = 127 };

/* The group that ends before target `end`. Narrow targets fill up the last group of wide ones. */
static hit_group group_before(const ms_hit_plan *plan, int64_t end, int32_t table)
{
    const int32_t count = (int32_t)MS_MIN(end, (int64_t)HIT_GROUP);
    const int steps = (int)MS_MIN(ms_divide_up(plan->targets.at[end - 1].width, HIT_STEP),
                                  (int64_t)MOST_HIT_STEPS);
    return {(int32_t)end - count, count, steps, table};
}

static int scaled_penalty(const ms_hit_plan *plan, const hit_target &own, int column, int base)
{
    const int64_t penalty = ms_word_penalty(plan, &own.target, own.column + column, 1, base);
    return (int)MS_MIN(penalty * LIMIT / (own.target.budget + 1), (int64_t)LIMIT);
}

/* One target's bytes, in its group's tables. */
static void fill_row(const ms_hit_plan *plan, const hit_target &own, int steps, int place,
                     tile_table *tables)
{
    for (int step = 0; step < steps; step++) {
        int constant = step == 0 ? -LIMIT : 0;
        for (int k = 0; k < HIT_STEP; k++)
            constant += scaled_penalty(plan, own, step * HIT_STEP + k, 0);
        for (int i = 0; i < QUAD * 8; i++) {
            const int member = i / 8, slot = i % 8, base = slot_base(member, slot);
            const int column = step * HIT_STEP + slot_column(member, slot);
            tables[place / TILE_MATRICES * steps + step].at(place % TILE_MATRICES,
                                                            slot / 4 * 16 + 4 * member + slot % 4) =
                (int8_t)(base < 4 ? scaled_penalty(plan, own, column, base) -
                                        scaled_penalty(plan, own, column, 0)
                         : member % 2 ? constant / LARGE_CONSTANT
                                      : constant % LARGE_CONSTANT);
        }
    }
}

/* Without those for unknown bases, so that one load brings two columns. */
static ms_status upload_penalties(session *self, const ms_hit_plan *plan, ms_error *error)
{
    const int64_t columns = plan->penalties.count / MS_PENALTIES_PER_COLUMN,
                  size = 4 * sizeof(uint16_t);
    MS_TRY(MS_RESERVE(self->host_scratch, columns * size, error));
    for (int64_t k = 0; k < columns; k++)
        memcpy(self->host_scratch.at + k * size, plan->penalties.at + k * MS_PENALTIES_PER_COLUMN,
               size);
    return upload(self, HIT_PENALTIES, self->host_scratch.at, columns * size, error);
}

ms_status upload_plan(session *self, const ms_hit_plan *plan, ms_error *error)
{
    const int64_t count = ms_divide_up(plan->targets.count, HIT_GROUP);
    const int64_t table_room = count * MOST_HIT_STEPS * HIT_TILES * sizeof(tile_table);
    const int64_t group_bytes = count * sizeof(hit_group);
    const int64_t target_bytes = plan->targets.count * sizeof(hit_target);
    MS_TRY(MS_RESERVE(self->host_scratch, table_room + group_bytes + target_bytes, error));
    char *tables = self->host_scratch.at;
    hit_group *groups = reinterpret_cast<hit_group *>(tables + table_room);
    hit_target *targets = reinterpret_cast<hit_target *>(groups + count);
    memset(tables, 0, table_room); /* an unused row's product is 0, which is no hit */
    int32_t tiles = 0;
    for (int64_t i = 0; i < count; tiles += groups[i++].steps * HIT_TILES) {
        const hit_group group = groups[i] =
            group_before(plan, plan->targets.count - i * HIT_GROUP, tiles);
        for (int place = 0; place < group.count; place++) {
            const ms_target *target = &plan->targets.at[group.first + place];
            hit_target &own = targets[group.first + place];
            own = {*target, ms_strongest_columns(plan, target,
                                                 MS_MIN(target->width, group.steps * HIT_STEP))};
            self->hit_reach = MS_MAX(self->hit_reach, own.column);
            fill_row(plan, own, group.steps, place, reinterpret_cast<tile_table *>(tables) + tiles);
        }
    }
    MS_TRY(upload(self, HIT_TABLES, tables, tiles * sizeof(tile_table), error));
    MS_TRY(upload(self, HIT_GROUPS, groups, group_bytes, error));
    MS_TRY(upload(self, HIT_TARGETS, targets, target_bytes, error));
    MS_TRY(upload_penalties(self, plan, error));
    self->hit_groups = (int)count;
    return MS_OK;
}
