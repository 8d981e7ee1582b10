/* Occupancy: every window's score, and then one warp for each piece and matrix, which adds up
 * exp(S) as the CPU's vector kernel does. The host adds the pieces of a record. */
#include "session.cuh"

enum { THREADS = 256, SCORES_PER_ROUND = 1 << 25, NEGLIGIBLE_BITS = 100 };

static __device__ double scaled_exp(float score, int highest)
{
    const float bits = __fmul_rn(score, (float)M_LOG2E), whole = rintf(bits);
    const float x = __fsub_rn(bits, whole);
    const int shift = (int)whole - highest;
    float power;
    MS_EXP2_POLYNOMIAL(power, x, float, fmaf);
    return shift > -NEGLIGIBLE_BITS
               ? power * __int_as_float((shift + MS_EXPONENT_BIAS) << MS_MANTISSA_BITS)
               : 0;
}

/* masses[row][piece], from scores[row][position]. A start without a window has NaN. */
static __global__ void add_masses(const float *scores, int64_t stride, int64_t rows,
                                  const ms_piece *pieces, int64_t piece_count, ms_mass *masses)
{
    GRID_STRIDE (i, rows * piece_count * WARP) {
        const ms_piece *piece = &pieces[i / WARP % piece_count];
        const float *own = scores + i / WARP / piece_count * stride + piece->position;
        float top = -INFINITY;
        for (int j = threadIdx.x % WARP; j < piece->starts; j += WARP)
            top = fmaxf(top, own[j]);
        for (int step = WARP / 2; step > 0; step /= 2)
            top = fmaxf(top, __shfl_xor_sync(ALL_LANES, top, step));
        ms_mass mass = {0, top == -INFINITY ? 0 : (int)rintf(top * (float)M_LOG2E)};
        for (int j = threadIdx.x % WARP; j < piece->starts; j += WARP)
            if (!isnan(own[j]))
                mass.sum += scaled_exp(own[j], mass.exponent);
        for (int step = WARP / 2; step > 0; step /= 2)
            mass.sum += __shfl_xor_sync(ALL_LANES, mass.sum, step);
        if (threadIdx.x % WARP == 0)
            masses[i / WARP] = mass;
    }
}

struct arrival {
    const session *self;
    const ms_shape *shape;
    int64_t first_matrix;
    ms_mass *masses;
};

static void add_part(void *context, int64_t offset, const void *part, int64_t bytes)
{
    const arrival *round = static_cast<const arrival *>(context);
    const ms_piece *pieces = round->self->pieces.list.at;
    const int64_t piece_count = round->self->pieces.list.count,
                  first = offset / (int64_t)sizeof(ms_mass);
    const int64_t records = ms_record_count(round->self->base.sequences);
    int64_t matrix = round->first_matrix + first / piece_count, piece = first % piece_count;
    for (int64_t i = 0; i < bytes / (int64_t)sizeof(ms_mass); i++) {
        ms_mass_add(
            &round->masses[ms_motif_of(round->shape, matrix) * records + pieces[piece].record],
            static_cast<const ms_mass *>(part)[i]);
        if (++piece == piece_count) {
            piece = 0;
            matrix++;
        }
    }
}

ms_status cuda_occupancy(ms_backend *backend, const ms_float_tables *tables, ms_mass *masses,
                         ms_error *error)
{
    session *self;
    MS_TRY(enter(backend, &self, error));
    MS_TRY(need_pieces(self, error));
    const int64_t pieces = self->pieces.list.count, matrices = ms_matrix_count(&tables->shape);
    if (pieces == 0)
        return MS_OK;
    const ms_range positions =
        ms_positions_of(backend->sequences, ms_all_records(backend->sequences));
    const int64_t wanted = MS_MIN(positions.count * matrices, (int64_t)SCORES_PER_ROUND);
    const int64_t room = room_for_results(self, wanted * sizeof(float)) / sizeof(float);
    const int64_t most_rows = MS_MAX(room / positions.count, (int64_t)1);
    MS_TRY(reserve_bytes(self, RESULTS, most_rows * positions.count * sizeof(float), error));
    MS_TRY(reserve_bytes(self, REDUCED, most_rows * pieces * sizeof(ms_mass), error));
    MS_TRY(upload_float_tables(self, tables, error));
    for (int64_t matrix = 0; matrix < matrices; matrix += most_rows) {
        const int64_t rows = MS_MIN(most_rows, matrices - matrix);
        int blocks;
        MS_TRY(queue_windows(self, tables, {matrix, rows}, positions, buffer<float>(self, RESULTS),
                             positions.count, error));
        MS_TRY(grid_for(self, (const void *)add_masses, THREADS, rows * pieces * WARP, &blocks,
                        error));
        add_masses<<<blocks, THREADS, 0, self->stream>>>(
            buffer<float>(self, RESULTS), positions.count, rows, buffer<ms_piece>(self, PIECES),
            pieces, buffer<ms_mass>(self, REDUCED));
        arrival round = {self, &tables->shape, matrix, masses};
        MS_TRY(download_parts(self, buffer<ms_mass>(self, REDUCED), rows * pieces * sizeof(ms_mass),
                              add_part, &round, error));
    }
    return MS_OK;
}
