/* Every window's float score. A block takes one matrix at a time, and strides over the positions; a
 * thread takes windows in fours, which share their bases and one store. The arithmetic is that of
 * the CPU's vector kernels, step for step, so both give the same bits. */
#include "session.cuh"

enum {
    THREADS = 256,
    SUMS_IN_FLIGHT = 8,
    PRODUCTS_IN_FLIGHT = 4,
    RUN = WARP * SUMS_IN_FLIGHT, /* the positions of a warp */
    /* Blocks that come in several waves keep closer together in memory, which writes faster. */
    MOST_WAVES = 8,
    FEWEST_STRIDES = 8,
    MOST_ROWS = 65535, /* of a grid */
};

struct windows_job {
    device_sequences sequences;
    const ms_float_cell *cells;
    const int64_t *starts;
    int strands;
    bool by_position;
    ms_range matrices, positions;
    float *scores;
    int64_t stride;
};

struct matrix_view {
    const ms_float_cell *cells;
    int width;
    float *scores; /* by position */
};

static __device__ matrix_view view_matrix(const windows_job &job, int64_t row)
{
    const int64_t matrix = job.matrices.first + row, motif = matrix >> (job.strands - 1);
    const int width = (int)(job.starts[motif + 1] - job.starts[motif]);
    const int64_t column = job.starts[motif] * job.strands + (matrix & (job.strands - 1)) * width;
    return {job.cells + 4 * column, width, job.scores + row * job.stride - job.positions.first};
}

static __device__ void store_score(const windows_job &job, const matrix_view &matrix,
                                   int64_t position, float score)
{
    if (position >= job.positions.first && position < job.positions.first + job.positions.count)
        matrix.scores[position] =
            holds_unknown(job.sequences.unknown, position, matrix.width) ? nanf("") : score;
}

/* Four neighbours, from a multiple of four on. `plain` says that they are all wanted and known. The
 * scores are not read again here, so they are kept from crowding the cache. */
static __device__ void store_four(const windows_job &job, const matrix_view &matrix,
                                  int64_t position, const float (&scores)[4], bool plain)
{
    if (plain && reinterpret_cast<uintptr_t>(matrix.scores) % sizeof(float4) == 0) {
        __stcs(reinterpret_cast<float4 *>(matrix.scores + position),
               {scores[0], scores[1], scores[2], scores[3]});
        return;
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
        if (plain)
            matrix.scores[position + i] = scores[i];
        else
            store_score(job, matrix, position + i, scores[i]);
}

/* Sixteen columns of four neighbouring windows. The byte offset of each pair of bases is worked out
 * once, for all that use it. `bases` and `more` are the next 16 each. */
static __device__ void add_pairs(int32_t (&sums)[4], const int32_t (*pairs)[16], uint32_t bases,
                                 uint32_t more)
{
    const uint32_t by_phase[] = {bases << 2, bases, bases >> 2, __funnelshift_r(bases, more, 4)};
    uint32_t offsets[18];
#pragma unroll
    for (int i = 0; i < 16; i++)
        offsets[i] = __byte_perm(by_phase[i % 4] & 0x3C3C3C3C, 0, 0x4440 + i / 4);
    offsets[16] = more << 2 & 0x3C;
    offsets[17] = more & 0x3C;
#pragma unroll
    for (int i = 0; i < 4 * 8; i++)
        sums[i / 8] += *reinterpret_cast<const int32_t *>(
            reinterpret_cast<const char *>(pairs[i % 8]) + offsets[i / 8 + i % 8 * 2]);
}

/* A warp takes a run of positions, and a thread four neighbours in each 128 of them, which it
 * writes with one store. */
static __device__ void sum_run(const windows_job &job, const matrix_view &matrix,
                               const int32_t (*pairs)[16], int64_t run)
{
    const unsigned lane = threadIdx.x % WARP, shift = 8 * (lane % 4);
    const uint32_t *packed = job.sequences.packed + run / 16 + lane / 4;
    const uint32_t unknown =
        job.sequences.unknown[run / 32 + min(lane, (RUN + MS_WIDEST_SUMMED) / 32 - 1)];
    int32_t sums[SUMS_IN_FLIGHT / 4][4] = {};
#pragma unroll 1
    for (int step = 0; step * 16 < matrix.width; step++)
#pragma unroll
        for (int i = 0; i < SUMS_IN_FLIGHT / 4; i++) {
            const uint32_t low = packed[8 * i + step], high = packed[8 * i + step + 1];
            add_pairs(sums[i], pairs + 8 * step, __funnelshift_r(low, high, shift), high >> shift);
        }
    const bool plain = !__any_sync(ALL_LANES, unknown) && run >= job.positions.first &&
                       run + RUN <= job.positions.first + job.positions.count;
    const float unit = 1.0F / (1 << MS_FINE_BITS);
#pragma unroll
    for (int i = 0; i < SUMS_IN_FLIGHT / 4; i++) {
        const float scores[] = {(float)sums[i][0] * unit, (float)sums[i][1] * unit,
                                (float)sums[i][2] * unit, (float)sums[i][3] * unit};
        store_four(job, matrix, run + 4 * (WARP * i + lane), scores, plain);
    }
}

/* Shared memory holds the integer logarithm of each pair of bases at each pair of columns. A table
 * of sixteen words has no bank conflicts. */
static __global__ void __launch_bounds__(THREADS) sum_windows(windows_job job)
{
    __shared__ int32_t pairs[MS_WIDEST_SUMMED / 2][16];
    const int64_t first = job.positions.first / RUN * RUN;
    const int64_t runs = (job.positions.first + job.positions.count - first + RUN - 1) / RUN;
    for (int64_t row = blockIdx.y; row < job.matrices.count; row += gridDim.y) {
        const matrix_view matrix = view_matrix(job, row);
        if (matrix.width > MS_WIDEST_SUMMED)
            continue;
        __syncthreads();
        BLOCK_STRIDE (i, MS_WIDEST_SUMMED / 2 * 16) {
            const int k = i / 16 * 2;
            pairs[i / 16][i % 16] =
                (k < matrix.width ? matrix.cells[4 * k + i % 4].fine : 0) +
                (k + 1 < matrix.width ? matrix.cells[4 * k + 4 + i / 4 % 4].fine : 0);
        }
        __syncthreads();
        GRID_STRIDE (i, runs * WARP)
            sum_run(job, matrix, pairs, first + (i >> 5) * RUN);
    }
}

struct product {
    float mantissa;
    int exponent; /* with one bias for every move */

    __device__ void move_exponent()
    {
        const int bits = __float_as_int(mantissa);
        exponent += bits >> MS_MANTISSA_BITS;
        mantissa = __int_as_float((bits & MS_MANTISSA_MASK) | MS_BITS_OF_ONE);
    }

    __device__ float logarithm() const
    {
        const float x = __fadd_rn(mantissa, -1.5F);
        float result;
        MS_LOG_POLYNOMIAL(result, x, float, fmaf);
        return fmaf((float)exponent, (float)M_LN2, result);
    }
};

/* Four consecutive positions: their 1 / b, and their bases as byte offsets into a column of ratios.
 */
struct quad {
    float inverse[4];
    uint32_t offsets[4];
};

static __device__ quad load_quad(const windows_job &job, int64_t index)
{
    const uint32_t bases = reinterpret_cast<const uint8_t *>(job.sequences.packed)[index];
    const float4 inverse = job.by_position
                               ? reinterpret_cast<const float4 *>(job.sequences.inverse)[index]
                               : make_float4(1, 1, 1, 1);
    return {{inverse.x, inverse.y, inverse.z, inverse.w},
            {bases << 2 & 12, bases & 12, bases >> 2 & 12, bases >> 4 & 12}};
}

/* Up to four columns of the four windows that reach them at the positions of `here`. */
static __device__ void multiply_columns(product *products, const quad &here, const quad &next,
                                        const float *ratios, int columns)
{
#pragma unroll
    for (int k = 0; k < 4; k++)
#pragma unroll
        for (int i = 0; i < PRODUCTS_IN_FLIGHT; i++) {
            const quad &own = i + k < 4 ? here : next;
            const char *ratio =
                reinterpret_cast<const char *>(ratios + 4 * k) + own.offsets[(i + k) % 4];
            if (k < columns)
                products[i].mantissa *= fmaf(*reinterpret_cast<const float *>(ratio),
                                             own.inverse[(i + k) % 4], (float)MS_EPSILON);
        }
#pragma unroll
    for (int i = 0; i < PRODUCTS_IN_FLIGHT; i++)
        products[i].move_exponent();
}

/* The thread's four windows are neighbours, so each 1 / b is loaded once for all of them. */
static __device__ void multiply_quad(const windows_job &job, const matrix_view &matrix,
                                     const float *ratios, int64_t index)
{
    const int64_t position = 4 * index;
    const bool plain = position >= job.positions.first &&
                       position + 4 <= job.positions.first + job.positions.count &&
                       !holds_unknown(job.sequences.unknown, position, matrix.width + 3);
    product products[PRODUCTS_IN_FLIGHT];
#pragma unroll
    for (int i = 0; i < PRODUCTS_IN_FLIGHT; i++)
        products[i] = {1, -MS_EXPONENT_BIAS * ((matrix.width + 3) / 4)};
    quad here = load_quad(job, index);
#pragma unroll 2
    for (int step = 0; step < matrix.width / 4; step++, ratios += 16) {
        const quad next = load_quad(job, index + step + 1);
        multiply_columns(products, here, next, ratios, 4);
        here = next;
    }
    if (matrix.width % 4)
        multiply_columns(products, here, load_quad(job, index + matrix.width / 4 + 1), ratios,
                         matrix.width % 4);
    const float scores[] = {products[0].logarithm(), products[1].logarithm(),
                            products[2].logarithm(), products[3].logarithm()};
    store_four(job, matrix, position, scores, plain);
}

/* Shared memory holds the matrix's ratios. */
static __global__ void __launch_bounds__(THREADS) multiply_windows(windows_job job)
{
    __shared__ float ratios[4 * MS_MAX_WIDTH];
    const int64_t first = job.positions.first / 4;
    const int64_t quads = (job.positions.first + job.positions.count + 3) / 4 - first;
    for (int64_t row = blockIdx.y; row < job.matrices.count; row += gridDim.y) {
        const matrix_view matrix = view_matrix(job, row);
        if (!job.by_position && matrix.width <= MS_WIDEST_SUMMED)
            continue;
        __syncthreads();
        BLOCK_STRIDE (i, 4 * matrix.width)
            ratios[i] = matrix.cells[i].ratio;
        __syncthreads();
        GRID_STRIDE (i, quads)
            multiply_quad(job, matrix, ratios, first + i);
    }
}

static ms_status launch(session *self, void (*kernel)(windows_job), int in_flight,
                        const windows_job &job, ms_error *error)
{
    const int64_t threads = ms_divide_up(job.positions.count + RUN, in_flight);
    const int64_t wanted = ms_divide_up(threads, THREADS) * job.matrices.count;
    int blocks;
    MS_TRY(grid_for(self, (const void *)kernel, THREADS, wanted * THREADS, &blocks, error));
    blocks *= (int)ms_clamp(wanted / blocks / FEWEST_STRIDES, 1, MOST_WAVES);
    const int rows = (int)MS_MIN(job.matrices.count, (int64_t)MS_MIN(blocks, (int)MOST_ROWS));
    kernel<<<dim3(blocks / rows, rows), THREADS, 0, self->stream>>>(job);
    return MS_OK;
}

ms_status upload_float_tables(session *self, const ms_float_tables *tables, ms_error *error)
{
    const ms_shape *shape = &tables->shape;
    MS_TRY(upload(self, STARTS, shape->starts, (shape->motifs + 1) * sizeof(int64_t), error));
    return upload(self, CELLS, tables->cells.at,
                  ms_matrix_offset(shape, ms_matrix_count(shape)) * sizeof(ms_float_cell), error);
}

ms_status queue_windows(session *self, const ms_float_tables *tables, ms_range matrices,
                        ms_range positions, float *scores, int64_t stride, ms_error *error)
{
    const windows_job job = {self->sequences,
                             buffer<ms_float_cell>(self, CELLS),
                             buffer<int64_t>(self, STARTS),
                             tables->shape.strands,
                             tables->by_position,
                             matrices,
                             positions,
                             scores,
                             stride};
    int64_t summed = 0;
    for (int64_t matrix = matrices.first; matrix < matrices.first + matrices.count; matrix++)
        summed += ms_is_summed(tables, ms_matrix_width(&tables->shape, matrix));
    if (summed > 0)
        MS_TRY(launch(self, sum_windows, SUMS_IN_FLIGHT, job, error));
    return summed < matrices.count ? launch(self, multiply_windows, PRODUCTS_IN_FLIGHT, job, error)
                                   : MS_OK;
}

ms_status ms_cuda_windows_on_device(ms_backend *backend, const ms_float_tables *tables,
                                    ms_range positions, float *scores, int64_t stride,
                                    ms_error *error)
{
    session *self;
    MS_TRY(enter(backend, &self, error));
    MS_TRY(upload_float_tables(self, tables, error));
    MS_TRY(queue_windows(self, tables, {0, ms_matrix_count(&tables->shape)}, positions, scores,
                         stride, error));
    return finish(self, error);
}
