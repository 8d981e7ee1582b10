/* Window scores on their way to the caller's array, on the host or on the device, a round at a
 * time.
 */
#include "session.cuh"

enum { THREADS = 256, SCORES_PER_ROUND = 1 << 25, SCORES_PER_TASK = 1 << 14, ROWS_PER_THREAD = 16 };

/* ---- To the host ---- */

/* A round's scores, [matrix][position], on their way to the caller's array. */
struct arrival {
    ms_pool *pool;
    ms_delivery delivery;
    ms_range matrices, positions;
    const float *part;
    int64_t first, count; /* of the part, in scores */
};

static void deliver_task(void *context, int64_t task, int)
{
    const arrival *round = static_cast<const arrival *>(context);
    const int64_t end = MS_MIN((task + 1) * SCORES_PER_TASK, round->count);
    for (int64_t i = task * SCORES_PER_TASK, count; i < end; i += count) {
        const int64_t row = (round->first + i) / round->positions.count;
        const int64_t column = (round->first + i) % round->positions.count;
        count = MS_MIN(end - i, round->positions.count - column);
        ms_deliver(&round->delivery, round->matrices.first + row,
                   {round->positions.first + column, count}, round->part + i);
    }
}

static void deliver_part(void *context, int64_t offset, const void *part, int64_t bytes)
{
    arrival *round = static_cast<arrival *>(context);
    round->part = static_cast<const float *>(part);
    round->first = offset / (int64_t)sizeof(float);
    round->count = bytes / (int64_t)sizeof(float);
    ms_pool_run(round->pool, ms_divide_up(round->count, SCORES_PER_TASK), deliver_task, round);
}

/* ---- To the caller's device memory ---- */

static __device__ void store(const motifscan_scores &scores, int64_t index, float value)
{
    if (scores.type == MOTIFSCAN_FLOAT)
        static_cast<float *>(scores.values)[index] = value;
    else
        static_cast<double *>(scores.values)[index] = value;
}

struct scatter_job {
    motifscan_scores scores;
    int strands;
    const int64_t *ends;     /* of the call's records */
    int64_t records, origin; /* their number, and their first position */
    ms_range matrices, positions;
    const float *round;
};

/* A thread finds one position's record, and moves its score in a few matrices. */
static __global__ void scatter(scatter_job job)
{
    const int64_t bands = (job.matrices.count + ROWS_PER_THREAD - 1) / ROWS_PER_THREAD;
    GRID_STRIDE (i, bands * job.positions.count) {
        const int64_t column = i % job.positions.count, position = job.positions.first + column;
        int64_t record = 0;
        for (int64_t last = job.records - 1; record < last;) {
            const int64_t middle = (record + last) / 2;
            if (job.ends[middle] > position)
                last = middle;
            else
                record = middle + 1;
        }
        if (position == job.ends[record] - 1)
            continue;
        const int64_t first = i / job.positions.count * ROWS_PER_THREAD;
        for (int64_t row = first; row < min(first + ROWS_PER_THREAD, job.matrices.count); row++) {
            const int64_t matrix = job.matrices.first + row;
            store(job.scores,
                  (matrix >> (job.strands - 1)) * job.scores.candidate_stride +
                      (matrix & (job.strands - 1)) * job.scores.strand_stride +
                      (position - job.origin - record) * job.scores.position_stride,
                  job.round[row * job.positions.count + column]);
        }
    }
}

static ms_status queue_scatter(session *self, const arrival &round, ms_error *error)
{
    const ms_delivery &to = round.delivery;
    if (!self->has_ends)
        MS_TRY(upload(self, ENDS, to.sequences->ends.at,
                      ms_record_count(to.sequences) * sizeof(int64_t), error));
    self->has_ends = true;
    const scatter_job job = {*to.scores,
                             to.shape->strands,
                             buffer<int64_t>(self, ENDS) + to.records.first,
                             to.records.count,
                             ms_record_start(to.sequences, to.records.first),
                             round.matrices,
                             round.positions,
                             buffer<float>(self, RESULTS)};
    int blocks;
    MS_TRY(grid_for(self, (const void *)scatter, THREADS,
                    ms_divide_up(job.matrices.count, ROWS_PER_THREAD) * job.positions.count,
                    &blocks, error));
    scatter<<<blocks, THREADS, 0, self->stream>>>(job);
    return MS_OK;
}

static __global__ void blank(motifscan_scores scores, int64_t first, int64_t count)
{
    GRID_STRIDE (i, count)
        store(scores, first + i * scores.position_stride, nanf(""));
}

ms_status ms_cuda_blank(ms_backend *backend, const motifscan_scores *scores, int64_t first,
                        int64_t count, ms_error *error)
{
    session *self;
    int blocks;
    MS_TRY(enter(backend, &self, error));
    MS_TRY(grid_for(self, (const void *)blank, THREADS, count, &blocks, error));
    blank<<<blocks, THREADS, 0, self->stream>>>(*scores, first, count);
    return finish(self, error);
}

/* A kernel that wrote through a host pointer would end all of the process's use of CUDA. */
static ms_status check_destination(const session *self, const void *values, ms_error *error)
{
    cudaPointerAttributes memory;
    CUDA_TRY(cudaPointerGetAttributes(&memory, values), "looking at the scores' memory");
    if (memory.type == cudaMemoryTypeManaged ||
        (memory.type == cudaMemoryTypeDevice && memory.device == self->ordinal))
        return MS_OK;
    return MS_FAIL(error, ARGUMENT,
                   "on_device is set, but the scores are not in the memory of cuda:%d",
                   self->ordinal);
}

/* Whether the kernel's own layout, [matrix][position] in floats, is the caller's. */
static bool is_kernel_layout(const motifscan_scores *scores, ms_range records, int strands)
{
    return records.count == 1 && scores->type == MOTIFSCAN_FLOAT && scores->position_stride == 1 &&
           (strands == 1 || scores->candidate_stride == 2 * scores->strand_stride);
}

/* ---- Rounds ---- */

ms_status cuda_windows(ms_backend *backend, const ms_float_tables *tables, ms_range records,
                       const motifscan_scores *scores, ms_error *error)
{
    session *self;
    MS_TRY(enter(backend, &self, error));
    const ms_range all = ms_positions_of(backend->sequences, records);
    const int strands = tables->shape.strands;
    if (scores->on_device)
        MS_TRY(check_destination(self, scores->values, error));
    if (scores->on_device && is_kernel_layout(scores, records, strands))
        return ms_cuda_windows_on_device(backend, tables, all, static_cast<float *>(scores->values),
                                         scores->candidate_stride / strands, error);
    const int64_t matrices = ms_matrix_count(&tables->shape);
    const int64_t wanted = MS_MIN(all.count * matrices, (int64_t)SCORES_PER_ROUND);
    const int64_t room = room_for_results(self, wanted * sizeof(float)) / sizeof(float);
    const int64_t span = MS_MIN(all.count, room), rows = room / span;
    MS_TRY(reserve_bytes(self, RESULTS, rows * span * sizeof(float), error));
    MS_TRY(upload_float_tables(self, tables, error));
    arrival round = {
        backend->pool, {backend->sequences, &tables->shape, records, scores}, {}, {}, NULL, 0, 0};
    float *results = buffer<float>(self, RESULTS);
    for (int64_t matrix = 0; matrix < matrices; matrix += rows)
        for (int64_t done = 0; done < all.count; done += span) {
            round.matrices = {matrix, MS_MIN(rows, matrices - matrix)};
            round.positions = {all.first + done, MS_MIN(span, all.count - done)};
            const int64_t bytes = round.matrices.count * round.positions.count * sizeof(float);
            MS_TRY(queue_windows(self, tables, round.matrices, round.positions, results,
                                 round.positions.count, error));
            MS_TRY(scores->on_device
                       ? queue_scatter(self, round, error)
                       : download_parts(self, results, bytes, deliver_part, &round, error));
        }
    return scores->on_device ? finish(self, error) : MS_OK;
}
