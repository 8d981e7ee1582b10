/* One thread's use of a GPU: a stream, the sequences on the device, and buffers that only grow. */
#pragma once

extern "C" {
#include "backend/cuda.h"
#include "backend/pieces.h"
}

#include <cuda_runtime.h>

ms_status ms_cuda_fail(cudaError_t result, const char *doing, ms_error *error);

/* Returns from the calling function, which has an `error`, if a CUDA call fails. */
#define CUDA_TRY(call, doing)                          \
    do {                                               \
        const cudaError_t result = (call);             \
        if (result != cudaSuccess)                     \
            return ms_cuda_fail(result, doing, error); \
    } while (0)

enum { WARP = 32 };
constexpr unsigned ALL_LANES = 0xFFFFFFFF;

#define GRID_STRIDE(i, count)                                                     \
    for (int64_t i = blockIdx.x * (int64_t)blockDim.x + threadIdx.x; i < (count); \
         i += gridDim.x * (int64_t)blockDim.x)

#define BLOCK_STRIDE(i, count) for (int i = threadIdx.x; i < (count); i += blockDim.x)

/* The device's copy of an ms_sequences. */
struct device_sequences {
    const uint8_t *codes;
    const uint32_t *packed;  /* sixteen bases to a word, the first in the low bits; unknown is 0 */
    const uint32_t *unknown; /* a bit for each position */
    const float *inverse;    /* NULL where there is none, like `term_sums` */
    const uint32_t *term_sums;
};

/* Kernels may read `packed` and `unknown` for this many positions past the last. */
enum { PACKED_PADDING = 8192 };

enum buffer_name {
    CODES,
    PACKED,
    UNKNOWN,
    INVERSE,
    TERM_SUMS,
    ENDS,
    PIECES, /* the sequences */
    CELLS,
    STARTS,
    MATRICES, /* a call's matrices */
    RESULTS,
    REDUCED,
    HIT_TABLES,
    HIT_GROUPS,
    HIT_TARGETS,
    HIT_PENALTIES, /* the hit plan */
    BUFFERS
};

struct session {
    ms_backend base;
    int ordinal, multiprocessors;
    cudaStream_t stream;
    cudaEvent_t arrived[2];
    struct {
        void *at;
        int64_t bytes;
    } buffers[BUFFERS];
    int64_t result_room; /* 0 until the GPU has proved short of memory */

    /* Pinned memory. Uploads fill it from the front; downloads take its halves in turn. */
    char *staging;
    int64_t staging_bytes, staged;

    device_sequences sequences;
    bool has_ends;    /* the records' ends are on the device */
    ms_pieces pieces; /* on the device too, when they are current */
    MS_ARRAY(int32_t) order;
    MS_ARRAY(char) host_scratch;
    int hit_groups,
        hit_reach; /* 0 until the hit plan is on the device; the last start of a filter */
};

/* The session behind a back end, with its GPU made current on this thread. */
ms_status enter(ms_backend *backend, session **self, ms_error *error);

ms_status reserve_bytes(session *self, buffer_name name, int64_t bytes, ms_error *error);

/* How many of the bytes that a round of results would like it may have. It gets fewer on a GPU with
 * little free memory, and the call then takes more rounds. */
int64_t room_for_results(session *self, int64_t wanted);

template <class T> T *buffer(const session *self, buffer_name name)
{
    return static_cast<T *>(self->buffers[name].at);
}

/* Queues a copy into a buffer, which grows to fit. The host's bytes are free again on return. */
ms_status upload(session *self, buffer_name name, const void *host, int64_t bytes, ms_error *error);

/* Hands device memory to the host a part at a time, while the next part is on the bus. Parts are
 * whole multiples of 16 bytes, but for the last. */
typedef void part_taker(void *context, int64_t offset, const void *part, int64_t bytes);
ms_status download_parts(session *self, const void *device, int64_t bytes, part_taker *take,
                         void *context, ms_error *error);
ms_status download(session *self, const void *device, int64_t bytes, void *host, ms_error *error);

/* Waits for all that is queued, and reports what went wrong in it. */
ms_status finish(session *self, ms_error *error);

/* Cuts the sequences into pieces and uploads them, unless that is done. */
ms_status need_pieces(session *self, ms_error *error);

/* The blocks for `items` threads' worth of work: no more than the device runs at once. */
ms_status grid_for(const session *self, const void *kernel, int threads, int64_t items, int *blocks,
                   ms_error *error);

/* The 16 bases from a position on, the first in the low bits. */
__device__ inline uint32_t bases_at(const uint32_t *packed, unsigned position)
{
    const uint32_t *word = packed + position / 16;
    return __funnelshift_r(word[0], word[1], 2 * position);
}

__device__ inline bool holds_unknown(const uint32_t *unknown, int64_t position, int width)
{
    const uint32_t *word = unknown + (position >> 5);
    uint32_t found = 0;
#pragma unroll 1
    for (; width > 32; width -= 32, word++)
        found |= __funnelshift_r(word[0], word[1], (unsigned)position);
    return found | __funnelshift_r(word[0], word[1], (unsigned)position) << (32 - width);
}

/* The sum of `own` over the block's earlier threads, all of which must call this. */
__device__ inline uint32_t sum_of_earlier_threads(uint32_t own, uint32_t *warp_totals)
{
    uint32_t running = own;
    for (unsigned step = 1; step < WARP; step *= 2) {
        const uint32_t earlier = __shfl_up_sync(ALL_LANES, running, step);
        running += threadIdx.x % WARP >= step ? earlier : 0;
    }
    if (threadIdx.x % WARP == WARP - 1)
        warp_totals[threadIdx.x / WARP] = running;
    __syncthreads();
    for (unsigned warp = 0; warp < threadIdx.x / WARP; warp++)
        running += warp_totals[warp];
    return running - own;
}

/* The back end's calls, each in the file of its kernel. */
ms_status cuda_load(ms_backend *backend, ms_error *error);
ms_status cuda_windows(ms_backend *backend, const ms_float_tables *tables, ms_range records,
                       const motifscan_scores *scores, ms_error *error);
ms_status cuda_occupancy(ms_backend *backend, const ms_float_tables *tables, ms_mass *masses,
                         ms_error *error);
ms_status cuda_best(ms_backend *backend, const ms_matrices *matrices, ms_range records,
                    ms_best *best, ms_error *error);
ms_status cuda_wins(ms_backend *backend, const ms_matrices *matrices, int64_t positives,
                    uint64_t *doubled_wins, ms_error *error);
ms_status cuda_hits(ms_backend *backend, const ms_hit_plan *plan, ms_range positions, ms_hits *hits,
                    ms_error *error);

/* What the reductions build on. Both only queue their work. */

ms_status upload_float_tables(session *self, const ms_float_tables *tables, ms_error *error);

/* Some uploaded matrices' scores, as scores[(matrix - matrices.first) * stride + i] for the i-th of
 * `positions`. */
ms_status queue_windows(session *self, const ms_float_tables *tables, ms_range matrices,
                        ms_range positions, float *scores, int64_t stride, ms_error *error);

/* Leaves best[motif][record - records.first] in RESULTS. */
ms_status queue_best(session *self, const ms_matrices *matrices, ms_range records, ms_error *error);

/* Sorts the hits in RESULTS, which lie in so many positions. The work grows with the square of the
 * hits at one position, so a plan with more targets than this leaves it to the host. */
enum { MOST_SORTED_TARGETS = 1 << 14 };
ms_status queue_hit_sort(session *self, int64_t count, int64_t positions, ms_error *error);

/* How many motifs to give queue_best at a time. */
int64_t motifs_per_round(session *self, int64_t motifs, ms_range records);
