/* AUROC's count of wins, one block for each motif. Shared memory holds a histogram of the controls'
 * scores, which becomes their running count; each positive then looks up how many it beats. Where
 * the scores span more than the bins, the histogram is moved up over them in several passes. Only
 * integers are added, so the order of the threads does not matter. */
#include "session.cuh"

enum { THREADS = 512, BINS_PER_THREAD = 21, BINS = THREADS * BINS_PER_THREAD };

struct block_state {
    uint32_t histogram[BINS + 1]; /* after the scan, [b] counts the controls in bins below b */
    uint32_t warp_totals[THREADS / WARP];
    uint32_t low, high;
    unsigned long long wins;
};

/* The lowest rank from `from` on, and the highest of all. */
static __device__ void find_range(block_state &state, const ms_best *best, int records,
                                  uint32_t from)
{
    uint32_t low = UINT32_MAX, high = 0;
    BLOCK_STRIDE (i, records) {
        const uint32_t rank = ms_best_rank(best[i]);
        low = min(low, rank >= from ? rank : UINT32_MAX);
        high = max(high, rank);
    }
    for (int step = WARP / 2; step > 0; step /= 2) {
        low = min(low, __shfl_xor_sync(ALL_LANES, low, step));
        high = max(high, __shfl_xor_sync(ALL_LANES, high, step));
    }
    if (threadIdx.x % WARP == 0) {
        atomicMin(&state.low, low);
        atomicMax(&state.high, high);
    }
}

/* A thread owns an odd number of consecutive bins, which keeps a warp's accesses in different
 * banks. */
static __device__ void scan_histogram(block_state &state)
{
    uint32_t *own = state.histogram + 1 + threadIdx.x * BINS_PER_THREAD, total = 0;
    for (int i = 0; i < BINS_PER_THREAD; i++)
        total += own[i];
    uint32_t running = sum_of_earlier_threads(total, state.warp_totals);
    for (int i = 0; i < BINS_PER_THREAD; i++)
        own[i] = running += own[i];
}

/* The thread's part of one motif's count. */
static __device__ unsigned long long count_wins(block_state &state, const ms_best *best,
                                                int positives, int records)
{
    unsigned long long wins = 0, below = 0;
    for (uint32_t from = 0, high = 0; from <= high;) {
        __syncthreads();
        BLOCK_STRIDE (i, BINS + 1)
            state.histogram[i] = 0;
        if (threadIdx.x == 0) {
            state.low = UINT32_MAX;
            state.high = 0;
        }
        __syncthreads();
        find_range(state, best, records, from);
        __syncthreads();
        const uint32_t low = state.low;
        high = state.high;
        BLOCK_STRIDE (i, records - positives)
            if (const uint32_t bin = ms_best_rank(best[positives + i]) - low; bin < BINS)
                atomicAdd(&state.histogram[bin + 1], 1);
        __syncthreads();
        scan_histogram(state);
        __syncthreads();
        BLOCK_STRIDE (i, positives)
            if (const uint32_t bin = ms_best_rank(best[i]) - low; bin < BINS)
                wins += 2 * below + state.histogram[bin] + state.histogram[bin + 1];
        below += state.histogram[BINS];
        from = low + BINS;
    }
    return wins;
}

static __global__ void __launch_bounds__(THREADS)
    reduce_wins(const ms_best *best, int64_t motifs, int positives, int records,
                uint64_t *doubled_wins)
{
    __shared__ block_state state;
    for (int64_t motif = blockIdx.x; motif < motifs; motif += gridDim.x) {
        if (threadIdx.x == 0)
            state.wins = 0;
        unsigned long long wins = count_wins(state, best + motif * records, positives, records);
        for (int step = WARP / 2; step > 0; step /= 2)
            wins += __shfl_xor_sync(ALL_LANES, wins, step);
        if (threadIdx.x % WARP == 0)
            atomicAdd(&state.wins, wins);
        __syncthreads();
        if (threadIdx.x == 0)
            doubled_wins[motif] = state.wins;
    }
}

ms_status cuda_wins(ms_backend *backend, const ms_matrices *matrices, int64_t positives,
                    uint64_t *doubled_wins, ms_error *error)
{
    session *self;
    MS_TRY(enter(backend, &self, error));
    const ms_range records = ms_all_records(backend->sequences);
    const int64_t motifs = matrices->shape.motifs, round = motifs_per_round(self, motifs, records);
    MS_TRY(reserve_bytes(self, REDUCED, motifs * sizeof *doubled_wins, error));
    for (int64_t first = 0; first < motifs; first += round) {
        const ms_matrices part = ms_matrices_part(matrices, first, MS_MIN(round, motifs - first));
        int blocks;
        MS_TRY(queue_best(self, &part, records, error));
        MS_TRY(grid_for(self, (const void *)reduce_wins, THREADS, part.shape.motifs * THREADS,
                        &blocks, error));
        reduce_wins<<<blocks, THREADS, 0, self->stream>>>(
            buffer<ms_best>(self, RESULTS), part.shape.motifs, (int)positives, (int)records.count,
            buffer<uint64_t>(self, REDUCED) + first);
    }
    return download(self, buffer<uint64_t>(self, REDUCED), motifs * sizeof *doubled_wins,
                    doubled_wins, error);
}
