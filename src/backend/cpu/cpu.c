#include "backend/cpu/cpu.h"

#include "backend/cpu/hit_filters.h"

enum { SCORES_PER_TASK = 1 << 15, TASKS_PER_THREAD = 8 };

static ms_status prepare_worker(ms_cpu_worker *worker, ms_error *error)
{
    worker->table_source = NULL;
    worker->rows_block = -1;
    if (!worker->rows)
        MS_TRY(MS_NEW(worker->rows, MS_BLOCK_POSITIONS + MS_PIECE_STARTS + MS_MAX_WIDTH, error));
    return worker->histogram ? MS_OK : MS_NEW(worker->histogram, MS_HISTOGRAM_BINS + 1, error);
}

ms_status ms_cpu_prepare_workers(ms_cpu *cpu, const ms_shape *shape, ms_error *error)
{
    /* The least is enough for any group, and spares a population that widens an allocation. */
    int widest = MS_WIDEST_SUMMED;
    for (int64_t motif = 0; motif < shape->motifs; motif++)
        widest = MS_MAX(widest, ms_motif_width(shape, motif));
    const int64_t group_bytes =
        (int64_t)MS_WIDEST_SUMMED / MS_WORD_BASES * MS_WORDS * MS_WIDEST_VECTOR;
    const int64_t bytes = MS_MAX(group_bytes, ms_sum_table_size(widest) * (int64_t)sizeof(int32_t));
    for (int i = 0; i < ms_pool_threads(cpu->base.pool); i++) {
        ms_cpu_worker *worker = &cpu->workers[i];
        MS_TRY(prepare_worker(worker, error));
        if (bytes <= cpu->table_bytes)
            continue;
        void *table = ms_allocate_aligned(bytes, 1, error);
        if (!table)
            return MOTIFSCAN_ERROR_MEMORY;
        free(worker->table);
        worker->table = table;
    }
    cpu->table_bytes = MS_MAX(cpu->table_bytes, bytes);
    return MS_OK;
}

const int32_t *ms_cpu_sum_table(const ms_cpu *cpu, ms_cpu_worker *worker, const void *cells,
                                int width)
{
    if (worker->table_source != cells)
        cpu->simd->build_sums(cells, width, worker->table);
    worker->table_source = cells;
    return worker->table;
}

int64_t ms_cpu_tile_end(const ms_piece *pieces, int64_t first, int64_t end, int *positions)
{
    int64_t last = first;
    while (last + 1 < end &&
           pieces[last + 1].position + pieces[last + 1].starts - pieces[first].position <= MS_TILE)
        last++;
    *positions = (int)(pieces[last].position + pieces[last].starts - pieces[first].position);
    return last + 1;
}

int64_t ms_cpu_tasks_for(const ms_cpu *cpu, double scores)
{
    const int threads = ms_pool_threads(cpu->base.pool);
    return threads == 1 ? 1
                        : ms_clamp((int64_t)(scores / SCORES_PER_TASK), 1,
                                   (int64_t)threads * TASKS_PER_THREAD);
}

static ms_status hits(ms_backend *backend, const ms_hit_plan *plan, ms_range positions,
                      ms_hits *found, ms_error *error)
{
    ms_cpu *cpu = (ms_cpu *)backend;
    if (!cpu->hit_scratch)
        MS_TRY(MS_NEW(cpu->hit_scratch, 1, error));
    ms_hit_scratch *scratch = cpu->hit_scratch;
    if (positions.count >= plan->filters->fewest_to_sort) {
        const int64_t room = positions.count + MS_PADDING;
        MS_TRY(MS_RESERVE(scratch->packed, room / 4, error));
        MS_TRY(MS_RESERVE(scratch->words, room, error));
        MS_TRY(MS_RESERVE(scratch->sorted, room, error));
    }
    cpu->simd->hits(plan, backend->sequences->codes.at + positions.first, (int)positions.count,
                    scratch, found);
    return MS_OK;
}

static ms_status load(ms_backend *backend, ms_error *error)
{
    (void)error;
    ((ms_cpu *)backend)->pieces.current = false;
    return MS_OK;
}

static void close_cpu(ms_backend *backend)
{
    ms_cpu *cpu = (ms_cpu *)backend;
    for (int i = 0; cpu->workers && i < ms_pool_threads(backend->pool); i++) {
        free(cpu->workers[i].table);
        free(cpu->workers[i].rows);
        free(cpu->workers[i].histogram);
    }
    if (cpu->hit_scratch) {
        free(cpu->hit_scratch->packed.at);
        free(cpu->hit_scratch->words.at);
        free(cpu->hit_scratch->sorted.at);
    }
    free(cpu->hit_scratch);
    free(cpu->workers);
    free(cpu->pieces.list.at);
    free(cpu->blocks.at);
    free(cpu->order.at);
    free(cpu->groups.at);
    free(cpu->best.at);
    free(cpu);
}

ms_status ms_cpu_open(const ms_simd *simd, ms_pool *pool, ms_backend **backend, ms_error *error)
{
    static const ms_backend_calls calls = {
        load, ms_cpu_windows, ms_cpu_occupancy, ms_cpu_best, ms_cpu_wins, hits, close_cpu};
    ms_cpu *cpu;
    MS_TRY(MS_NEW(cpu, 1, error));
    cpu->base = (ms_backend){.calls = &calls, .pool = pool};
    cpu->simd = simd;
    const ms_status status = MS_NEW(cpu->workers, ms_pool_threads(pool), error);
    if (status == MS_OK)
        *backend = &cpu->base;
    else
        close_cpu(&cpu->base);
    return status;
}
