/* Every window's float score, and occupancy, a tile of windows at a time. */
#include "backend/cpu/cpu.h"

#include <string.h>

/* Long enough to repay building a matrix's table, and short enough that scores which interleave
 * many matrices are still in the cache when the next matrix comes. */
enum { LONGEST_SPAN = 32 * MS_TILE };

typedef struct {
    ms_cpu *cpu;
    const ms_float_tables *tables;
    ms_delivery delivery;
    ms_range positions;
    int64_t span, parts, tasks; /* a part is one matrix on one span */
    ms_mass *masses;
} float_job;

static void score_tile(const float_job *job, int worker, int64_t matrix, ms_range tile,
                       float *scores)
{
    const ms_cpu *cpu = job->cpu;
    const ms_sequences *sequences = cpu->base.sequences;
    const ms_float_cell *cells =
        job->tables->cells.at + ms_matrix_offset(&job->tables->shape, matrix);
    const int width = ms_matrix_width(&job->tables->shape, matrix);
    const uint8_t *codes = sequences->codes.at + tile.first;
    if (ms_is_summed(job->tables, width))
        cpu->simd->fine_sums(ms_cpu_sum_table(cpu, &cpu->workers[worker], cells, width), width,
                             codes, (int)tile.count, scores);
    else
        cpu->simd->products(cells, width, codes,
                            job->tables->by_position ? sequences->inverse.at + tile.first : NULL,
                            (int)tile.count, scores);
}

static void blank_unknowns(const uint8_t *codes, int width, int64_t count, float *scores)
{
    const int64_t end = count + width - 1;
    const uint8_t *unknown;
    for (int64_t from = 0; (unknown = memchr(codes + from, MS_UNKNOWN, end - from));) {
        const int64_t first = MS_MAX(unknown - codes - width + 1, from);
        for (from = unknown - codes; from < end && codes[from] == MS_UNKNOWN;)
            from++;
        for (int64_t j = first; j < MS_MIN(from, count); j++)
            scores[j] = NAN;
    }
}

static void score_part(const float_job *job, int worker, int64_t matrix, ms_range span)
{
    const int width = ms_matrix_width(&job->tables->shape, matrix);
    for (int64_t done = 0; done < span.count; done += MS_TILE) {
        const ms_range tile = {span.first + done, MS_MIN(MS_TILE, span.count - done)};
        float *in_place =
            tile.count == MS_TILE ? ms_delivery_in_place(&job->delivery, matrix, tile) : NULL;
        _Alignas(MS_WIDEST_VECTOR) float spare[MS_TILE + MS_TILE_SLACK];
        float *scores = in_place ? in_place : spare;
        score_tile(job, worker, matrix, tile, scores);
        blank_unknowns(job->cpu->base.sequences->codes.at + tile.first, width, tile.count, scores);
        if (!in_place)
            ms_deliver(&job->delivery, matrix, tile, scores);
    }
}

static void windows_task(void *context, int64_t task, int worker)
{
    const float_job *job = context;
    const int64_t matrices = ms_matrix_count(&job->tables->shape);
    for (int64_t part = job->parts * task / job->tasks; part < job->parts * (task + 1) / job->tasks;
         part++) {
        const int64_t done = part / matrices * job->span;
        score_part(job, worker, part % matrices,
                   (ms_range){job->positions.first + done,
                              MS_MIN(job->span, job->positions.count - done)});
    }
}

ms_status ms_cpu_windows(ms_backend *backend, const ms_float_tables *tables, ms_range records,
                         const motifscan_scores *scores, ms_error *error)
{
    float_job job = {.cpu = (ms_cpu *)backend,
                     .tables = tables,
                     .delivery = {backend->sequences, &tables->shape, records, scores},
                     .positions = ms_positions_of(backend->sequences, records)};
    const int64_t matrices = ms_matrix_count(&tables->shape);
    const double count = (double)job.positions.count * (double)matrices;
    MS_TRY(ms_cpu_prepare_workers(job.cpu, &tables->shape, error));
    job.tasks = ms_cpu_tasks_for(job.cpu, tables->by_position ? 3 * count : count);
    job.span =
        ms_clamp((int64_t)(count / (double)job.tasks) / MS_TILE * MS_TILE, MS_TILE, LONGEST_SPAN);
    job.parts = ms_divide_up(job.positions.count, job.span) * matrices;
    ms_pool_run(backend->pool, job.tasks, windows_task, &job);
    return MS_OK;
}

static void add_masses(const float_job *job, int worker, int64_t matrix, ms_mass *masses)
{
    const ms_piece *pieces = job->cpu->pieces.list.at;
    const int width = ms_matrix_width(&job->tables->shape, matrix);
    _Alignas(MS_WIDEST_VECTOR) float scores[MS_TILE + MS_TILE_SLACK] = {0};
    for (int64_t i = 0; i < job->cpu->pieces.list.count;) {
        int positions;
        const int64_t start = pieces[i].position;
        const int64_t end = ms_cpu_tile_end(pieces, i, job->cpu->pieces.list.count, &positions);
        score_tile(job, worker, matrix, (ms_range){start, positions}, scores);
        for (; i < end; i++) {
            const int windows = ms_piece_windows(&pieces[i], width);
            if (windows > 0)
                ms_mass_add(&masses[pieces[i].record],
                            job->cpu->simd->mass(scores + (pieces[i].position - start), windows));
        }
    }
}

static void occupancy_task(void *context, int64_t motif, int worker)
{
    const float_job *job = context;
    const int strands = job->tables->shape.strands;
    for (int strand = 0; strand < strands; strand++)
        add_masses(job, worker, motif * strands + strand,
                   job->masses + motif * ms_record_count(job->cpu->base.sequences));
}

ms_status ms_cpu_occupancy(ms_backend *backend, const ms_float_tables *tables, ms_mass *masses,
                           ms_error *error)
{
    float_job job = {.cpu = (ms_cpu *)backend, .tables = tables, .masses = masses};
    MS_TRY(ms_cpu_prepare_workers(job.cpu, &tables->shape, error));
    MS_TRY(ms_pieces_update(&job.cpu->pieces, backend->sequences, error));
    ms_pool_run(backend->pool, tables->shape.motifs, occupancy_task, &job);
    return MS_OK;
}
