/* Every window's float score, one thread per window. A block takes one matrix at a time, and
 * strides over tiles of positions; each of its threads has several windows of a tile in flight. The
 * arithmetic is that of the CPU's vector kernels, step for step, so both give the same bits. */
#include "session.cuh"

enum {
    THREADS = 256,
    SUMS_IN_FLIGHT = 8,
    PRODUCTS_IN_FLIGHT = 4,
    RUN = 16 * SUMS_IN_FLIGHT, /* the positions of half a warp */
    MOST_ROWS = 65535,         /* of a grid */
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

/* Sixteen columns: eight lookups, at the byte offsets that the window's pairs of bases give. */
static __device__ int32_t sum_pairs(const int32_t (*pairs)[16], uint32_t bases)
{
    const uint32_t offsets[] = {bases << 2 & 0x3C3C3C3C, bases >> 2 & 0x3C3C3C3C};
    int32_t sum = 0;
#pragma unroll
    for (int pair = 0; pair < 8; pair++)
        sum += *reinterpret_cast<const int32_t *>(
            reinterpret_cast<const char *>(pairs[pair]) +
            __byte_perm(offsets[pair % 2], 0, 0x4440 + pair / 2));
    return sum;
}

/* Half a warp takes a run of 128 positions, and a thread every sixteenth window of it, so that the
 * thread's windows lie in consecutive packed words at one shift. */
static __device__ void sum_run(const windows_job &job, const matrix_view &matrix,
                               const int32_t (*pairs)[16], int64_t run)
{
    const unsigned lane = threadIdx.x % 16;
    const uint32_t *packed = job.sequences.packed + run / 16;
    const uint4 low = reinterpret_cast<const uint4 *>(packed)[0];
    const uint4 high = reinterpret_cast<const uint4 *>(packed)[1];
    const uint4 *masks = reinterpret_cast<const uint4 *>(job.sequences.unknown + run / 32);
    const uint4 inside = masks[0];
    const uint2 beyond = *reinterpret_cast<const uint2 *>(masks + 1);
    uint32_t words[] = {0, low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    int32_t sums[SUMS_IN_FLIGHT] = {};
#pragma unroll 1
    for (int step = 0; step * 16 < matrix.width; step++) {
#pragma unroll
        for (int i = 0; i < SUMS_IN_FLIGHT; i++)
            words[i] = words[i + 1];
        words[SUMS_IN_FLIGHT] = packed[SUMS_IN_FLIGHT + step];
#pragma unroll
        for (int i = 0; i < SUMS_IN_FLIGHT; i++)
            sums[i] +=
                sum_pairs(pairs + 8 * step, __funnelshift_r(words[i], words[i + 1], 2 * lane));
    }
    const bool plain = !(inside.x | inside.y | inside.z | inside.w | beyond.x | beyond.y) &&
                       run >= job.positions.first &&
                       run + RUN <= job.positions.first + job.positions.count;
    const float unit = 1.0F / (1 << MS_FINE_BITS);
    if (plain) {
#pragma unroll
        for (int i = 0; i < SUMS_IN_FLIGHT; i++)
            matrix.scores[run + lane + 16 * i] = (float)sums[i] * unit;
        return;
    }
#pragma unroll
    for (int i = 0; i < SUMS_IN_FLIGHT; i++)
        store_score(job, matrix, run + lane + 16 * i, (float)sums[i] * unit);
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
        GRID_STRIDE (i, runs * 16)
            sum_run(job, matrix, pairs, first + (i >> 4) * RUN);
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
    const bool plain =
        position >= job.positions.first &&
        position + 4 <= job.positions.first + job.positions.count &&
        reinterpret_cast<uintptr_t>(matrix.scores + position) % sizeof(float4) == 0 &&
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
    if (plain) {
        *reinterpret_cast<float4 *>(matrix.scores + position) =
            make_float4(scores[0], scores[1], scores[2], scores[3]);
        return;
    }
#pragma unroll
    for (int i = 0; i < PRODUCTS_IN_FLIGHT; i++)
        store_score(job, matrix, position + i, scores[i]);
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
    int blocks;
    MS_TRY(grid_for(self, (const void *)kernel, THREADS, 0,
                    ms_divide_up(threads, THREADS) * THREADS * job.matrices.count, &blocks, error));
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
