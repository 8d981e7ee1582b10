/* The best window of many matrices in many records. A task is one group of matrices on one block of
 * pieces. Most matrices share the 16-bit lanes of a group. Those that cannot, or are too few to
 * fill them, go alone, in 32 bits, with a window in each lane. */
#include "backend/cpu/cpu.h"

#include <string.h>

enum { SATURATED = UINT16_MAX, FEWEST_LANES = 3, SHORTEST_BLOCK = 1 << 13 };

typedef struct {
    ms_cpu *cpu;
    const ms_matrices *matrices;
    ms_range records;
    ms_best *best;
} best_job;

/* A piece that is not its record's only one may meet another thread's at the same result. */
static inline void record_best(const ms_piece *piece, ms_best *slot, ms_best best)
{
    if (piece->sole) {
        *slot = best;
        return;
    }
    ms_best seen = __atomic_load_n(slot, __ATOMIC_RELAXED);
    while (seen < best && !__atomic_compare_exchange_n(slot, &seen, best, true, __ATOMIC_RELAXED,
                                                       __ATOMIC_RELAXED))
        continue;
}

/* ---- One motif alone ---- */

static void search_matrix(const best_job *job, ms_cpu_worker *worker, int64_t matrix,
                          ms_range block)
{
    const ms_cpu *cpu = job->cpu;
    const ms_sequences *sequences = cpu->base.sequences;
    const ms_shape *shape = &job->matrices->shape;
    const int width = ms_matrix_width(shape, matrix), strand = ms_strand_of(shape, matrix);
    const int32_t *table =
        ms_cpu_sum_table(cpu, worker, ms_matrix_cells(job->matrices, matrix), width);
    const ms_piece *pieces = cpu->pieces.list.at;
    ms_best *row = job->best + ms_motif_of(shape, matrix) * job->records.count;
    _Alignas(MS_WIDEST_VECTOR) int32_t sums[MS_TILE + MS_TILE_SLACK] = {0};
    for (int64_t i = block.first; i < block.first + block.count;) {
        int positions;
        const int64_t start = pieces[i].position;
        const int64_t end = ms_cpu_tile_end(pieces, i, block.first + block.count, &positions);
        cpu->simd->fixed_sums(table, width, sequences->codes.at + start, positions, sums);
        for (const ms_piece *piece = &pieces[i]; i < end; i++, piece++) {
            ms_best *slot = &row[piece->record - job->records.first];
            ms_best best = piece->sole && strand > 0 ? *slot : 0;
            const int windows = ms_piece_windows(piece, width);
            if (windows > 0) {
                int32_t *own = sums + (piece->position - start);
                const uint32_t *terms =
                    sequences->term_sums.count ? sequences->term_sums.at + piece->position : NULL;
                const int j = cpu->simd->top(own, terms, width, windows);
                best = MS_MAX(best, ms_best_pack(own[j], piece->offset + j, strand));
            }
            record_best(piece, slot, best);
        }
    }
}

/* ---- A group in lanes ---- */

typedef struct {
    int count, words, narrowest, widest;
    ms_lanes widths;
    const int32_t *cells[MS_MOST_LANES];
    /* Less its depth and twice its place, a window's ms_best. */
    ms_best ceilings[MS_MOST_LANES];
    ms_best *rows[MS_MOST_LANES];
} lane_group;

static void lay_lane(const best_job *job, int64_t matrix, int lane, lane_group *group,
                     ms_lanes *penalties)
{
    const ms_shape *shape = &job->matrices->shape;
    const int32_t *cells = ms_matrix_cells(job->matrices, matrix);
    const int width = ms_matrix_width(shape, matrix);
    group->widths.lane[lane] = (uint16_t)width;
    group->cells[lane] = cells;
    group->ceilings[lane] =
        ms_best_pack(ms_best_possible(cells, width), 0, ms_strand_of(shape, matrix));
    group->rows[lane] = job->best + ms_motif_of(shape, matrix) * job->records.count;
    for (int i = 0; i < 4 * width; i++)
        penalties[i].lane[lane] = (uint16_t)(ms_column_best(cells + (i & ~3)) - cells[i]);
}

static void lay_group(const best_job *job, const ms_cpu_group *members, ms_cpu_worker *worker,
                      lane_group *group)
{
    const ms_shape *shape = &job->matrices->shape;
    const int32_t *motifs = job->cpu->order.at + members->first;
    group->count = members->count * shape->strands;
    group->narrowest = ms_motif_width(shape, motifs[0]);
    group->widest = ms_motif_width(shape, motifs[members->count - 1]);
    group->words = (int)ms_divide_up(group->widest, MS_WORD_BASES);
    group->widths = (ms_lanes){0};
    ms_lanes penalties[4 * MS_WIDEST_SUMMED];
    memset(penalties, 0, sizeof(ms_lanes) * 4 * MS_WORD_BASES * group->words);
    for (int lane = 0; lane < group->count; lane++)
        lay_lane(job, motifs[ms_motif_of(shape, lane)] * shape->strands + ms_strand_of(shape, lane),
                 lane, group, penalties);
    job->cpu->simd->build_group(penalties, group->words, worker->table);
    worker->table_source = NULL;
}

/* A saturated lane has no window, or only such bad ones that they must be scored again. */
static inline ms_best lane_best(const best_job *job, const lane_group *group, const ms_piece *piece,
                                int lane, const ms_lanes *depths, const ms_lanes *places)
{
    if (depths->lane[lane] == SATURATED)
        return ms_piece_best(piece, 0, 1, group->cells[lane], group->widths.lane[lane],
                             ms_best_strand(group->ceilings[lane]),
                             job->cpu->base.sequences->codes.at, NULL);
    return group->ceilings[lane] - ((ms_best)depths->lane[lane] << MS_PLACE_BITS) -
           2 * (ms_best)(piece->offset + places->lane[lane]);
}

static inline void search_piece(const best_job *job, const lane_group *group, const void *table,
                                const ms_piece *piece, const uint16_t *rows, int strands)
{
    const int fewest = ms_piece_windows(piece, group->widest);
    const int most = ms_piece_windows(piece, group->narrowest);
    ms_lanes windows = group->widths, depths, places;
    for (int lane = 0; lane < (most > fewest ? MS_MOST_LANES : 0); lane++)
        windows.lane[lane] = (uint16_t)MS_MAX(ms_piece_windows(piece, windows.lane[lane]), 0);
    job->cpu->simd->search_group(table, group->words, rows, &windows, fewest, most, &depths,
                                 &places);
    const int64_t column = piece->record - job->records.first;
    for (int lane = 0; lane < group->count; lane += strands) {
        const ms_best first = lane_best(job, group, piece, lane, &depths, &places);
        const ms_best second =
            strands == 2 ? lane_best(job, group, piece, lane + 1, &depths, &places) : 0;
        record_best(piece, &group->rows[lane][column], MS_MAX(first, second));
    }
}

static void search_lanes(const best_job *job, ms_cpu_worker *worker, const ms_cpu_group *members,
                         int64_t block)
{
    const ms_cpu *cpu = job->cpu;
    const ms_piece *first = cpu->pieces.list.at + cpu->blocks.at[block];
    const ms_piece *last = cpu->pieces.list.at + cpu->blocks.at[block + 1] - 1;
    if (worker->rows_block != block)
        cpu->simd->list_rows(cpu->base.sequences->codes.at + first->position,
                             last->position + last->starts + MS_WIDEST_SUMMED - first->position,
                             worker->rows);
    worker->rows_block = block;
    lane_group group = {0};
    lay_group(job, members, worker, &group);
    for (const ms_piece *piece = first; piece <= last; piece++) {
        const uint16_t *rows = worker->rows + (piece->position - first->position);
        if (job->matrices->shape.strands == 2)
            search_piece(job, &group, worker->table, piece, rows, 2);
        else
            search_piece(job, &group, worker->table, piece, rows, 1);
    }
}

/* ---- Dividing the work ---- */

static void best_task(void *context, int64_t task, int worker)
{
    const best_job *job = context;
    ms_cpu *cpu = job->cpu;
    const ms_cpu_group *group = &cpu->groups.at[task % cpu->groups.count];
    const int64_t block = task / cpu->groups.count;
    const int strands = job->matrices->shape.strands;
    if (group->in_lanes) {
        search_lanes(job, &cpu->workers[worker], group, block);
        return;
    }
    const ms_range pieces = {cpu->blocks.at[block],
                             cpu->blocks.at[block + 1] - cpu->blocks.at[block]};
    for (int strand = 0; strand < strands; strand++)
        search_matrix(job, &cpu->workers[worker],
                      (int64_t)cpu->order.at[group->first] * strands + strand, pieces);
}

/* Where even the average window saturates 16 bits, the best one often does too. */
static bool suits_lanes(const ms_matrices *matrices, int64_t motif)
{
    const int width = ms_motif_width(&matrices->shape, motif);
    const int32_t *cells = ms_matrix_cells(matrices, motif * matrices->shape.strands);
    int32_t sum = 0;
    for (int i = 0; i < 4 * width; i++)
        sum += cells[i];
    return width <= MS_WIDEST_SUMMED && ms_best_possible(cells, width) - sum / 4 < SATURATED;
}

static ms_status form_groups(ms_cpu *cpu, const ms_matrices *matrices, ms_error *error)
{
    const ms_shape *shape = &matrices->shape;
    const int most = cpu->base.sequences->term_sums.count ? 0 : cpu->simd->lanes / shape->strands;
    MS_TRY(MS_RESERVE(cpu->order, shape->motifs, error));
    MS_TRY(MS_RESERVE(cpu->groups, shape->motifs, error));
    ms_order_by_width(shape, cpu->order.at);
    cpu->groups.count = 0;
    for (int32_t first = 0; first < shape->motifs;) {
        int32_t count = 0;
        while (count < most && first + count < shape->motifs &&
               suits_lanes(matrices, cpu->order.at[first + count]))
            count++;
        const bool in_lanes = count * shape->strands >= FEWEST_LANES;
        cpu->groups.at[cpu->groups.count++] = (ms_cpu_group){first, in_lanes ? count : 1, in_lanes};
        first += in_lanes ? count : 1;
    }
    return MS_OK;
}

static ms_status form_blocks(ms_cpu *cpu, ms_range pieces, int64_t positions, ms_error *error)
{
    const ms_piece *list = cpu->pieces.list.at;
    cpu->blocks.count = 0;
    for (int64_t i = pieces.first, end = -1; i < pieces.first + pieces.count; i++)
        if (list[i].position >= end) {
            end = list[i].position + positions;
            MS_TRY_APPEND(cpu->blocks, i, error);
        }
    MS_TRY_APPEND(cpu->blocks, pieces.first + pieces.count, error);
    return MS_OK;
}

ms_status ms_cpu_best(ms_backend *backend, const ms_matrices *matrices, ms_range records,
                      ms_best *best, ms_error *error)
{
    ms_cpu *cpu = (ms_cpu *)backend;
    const int64_t positions = ms_positions_of(backend->sequences, records).count;
    const int64_t tasks =
        ms_cpu_tasks_for(cpu, (double)positions * (double)ms_matrix_count(&matrices->shape) / 3);
    MS_TRY(ms_cpu_prepare_workers(cpu, &matrices->shape, error));
    MS_TRY(ms_pieces_update(&cpu->pieces, backend->sequences, error));
    MS_TRY(form_groups(cpu, matrices, error));
    MS_TRY(MS_RESERVE(cpu->blocks, positions / SHORTEST_BLOCK + 2, error));
    MS_TRY(form_blocks(
        cpu, ms_pieces_of(&cpu->pieces, records),
        ms_clamp(positions * cpu->groups.count / tasks, SHORTEST_BLOCK, MS_BLOCK_POSITIONS),
        error));
    if (!cpu->pieces.all_sole)
        memset(best, 0, matrices->shape.motifs * records.count * sizeof *best);
    best_job job = {cpu, matrices, records, best};
    ms_pool_run(tasks > 1 ? backend->pool : NULL, (cpu->blocks.count - 1) * cpu->groups.count,
                best_task, &job);
    return MS_OK;
}
