/* Hits into the order of rows. A counting sort by position puts them into buckets of a few, and
 * then each hit's thread counts the smaller ones in its bucket. No two hits are equal. */
#include "session.cuh"

enum { THREADS = 256, SCAN_THREADS = 1024, HITS_PER_BUCKET = 16 };

struct sort_job {
    ms_hit *hits, *bucketed;
    int64_t count;
    uint32_t *bounds; /* each bucket's size, then its start, and last its end */
    int buckets, shift;
};

static __device__ int bucket_of(const sort_job &job, ms_hit hit)
{
    return (int)(ms_hit_offset(hit) >> job.shift);
}

static __global__ void count_buckets(sort_job job)
{
    GRID_STRIDE (i, job.count)
        atomicAdd(&job.bounds[bucket_of(job, job.hits[i])], 1);
}

/* One block. */
static __global__ void __launch_bounds__(SCAN_THREADS) find_starts(sort_job job)
{
    __shared__ uint32_t warp_totals[SCAN_THREADS / WARP];
    const int share = (job.buckets + SCAN_THREADS - 1) / SCAN_THREADS;
    const int first = threadIdx.x * share, end = min(first + share, job.buckets);
    uint32_t total = 0;
    for (int i = first; i < end; i++)
        total += job.bounds[i];
    uint32_t start = sum_of_earlier_threads(total, warp_totals);
    for (int i = first; i < end; i++) {
        const uint32_t size = job.bounds[i];
        job.bounds[i] = start;
        start += size;
    }
}

static __global__ void fill_buckets(sort_job job)
{
    GRID_STRIDE (i, job.count)
        job.bucketed[atomicAdd(&job.bounds[bucket_of(job, job.hits[i])], 1)] = job.hits[i];
}

static __global__ void rank_in_buckets(sort_job job)
{
    GRID_STRIDE (i, job.count) {
        const ms_hit hit = job.bucketed[i];
        const int bucket = bucket_of(job, hit);
        const uint32_t start = bucket > 0 ? job.bounds[bucket - 1] : 0, end = job.bounds[bucket];
        uint32_t rank = start;
        for (uint32_t other = start; other < end; other++)
            rank += job.bucketed[other] < hit;
        job.hits[rank] = hit;
    }
}

ms_status queue_hit_sort(session *self, int64_t count, int64_t positions, ms_error *error)
{
    int shift = 0, blocks;
    while (positions >> shift > count / HITS_PER_BUCKET)
        shift++;
    const int buckets = (int)(positions >> shift) + 1;
    MS_TRY(
        reserve_bytes(self, REDUCED, count * sizeof(ms_hit) + buckets * sizeof(uint32_t), error));
    ms_hit *bucketed = buffer<ms_hit>(self, REDUCED);
    const sort_job job = {buffer<ms_hit>(self, RESULTS),
                          bucketed,
                          count,
                          reinterpret_cast<uint32_t *>(bucketed + count),
                          buckets,
                          shift};
    MS_TRY(grid_for(self, (const void *)rank_in_buckets, THREADS, count, &blocks, error));
    CUDA_TRY(cudaMemsetAsync(job.bounds, 0, buckets * sizeof *job.bounds, self->stream),
             "clearing results");
    count_buckets<<<blocks, THREADS, 0, self->stream>>>(job);
    find_starts<<<1, SCAN_THREADS, 0, self->stream>>>(job);
    fill_buckets<<<blocks, THREADS, 0, self->stream>>>(job);
    rank_in_buckets<<<blocks, THREADS, 0, self->stream>>>(job);
    return MS_OK;
}
