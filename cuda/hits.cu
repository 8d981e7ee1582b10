/* Hits: a filter on the tensor cores, and then exact depths for what it lets through.
 *
 * A block keeps a group's filter (see hit_tables.cuh) in shared memory, and each of its warps takes
 * a run of positions, sixteen at a time. A thread that gets a negative product queues it with its
 * warp. Once the queue could occupy the whole warp, each thread takes an entry and works out its
 * depths. */
#include "hit_tables.cuh"

enum {
    UNROLLED = 4, /* tiles of windows */
    THREADS = TENSOR_THREADS,
    FULL_QUEUE = 2 * WARP,
    QUEUE = FULL_QUEUE + UNROLLED * HIT_TILES * WARP,
    RUN = 1024,
    SPAN = RUN * TENSOR_WARPS,
    SHORTEST_SORTED = 256
};

static_assert(SPAN / 32 <= THREADS && 2 * SPAN <= PACKED_PADDING, "a block looks at a whole span");

struct hit_counters {
    unsigned long long found;
    unsigned claimed; /* spans that blocks have taken after their first */
};

struct hits_job {
    const uint32_t *packed, *unknown; /* both start at a multiple of 32 positions */
    int skipped, count;               /* the positions searched, from there */
    int spans;                        /* of each group */
    const tile_table *tables;
    const hit_group *groups;
    int group_count;
    const hit_target *targets;
    const uint4 *penalties; /* each has the four bases' of two columns */
    hit_counters *counters;
    ms_hit *hits;
    int64_t capacity;
};

/* A thread's sums of one tile. */
struct candidates {
    int32_t position, target; /* the first of each */
    uint32_t open;            /* from the top bit down, whether each sum was negative */
};

static __device__ int32_t exact_depth(const hits_job &job, const ms_target &target, int position)
{
    const uint4 *pairs = job.penalties + target.penalties / MS_PENALTIES_PER_COLUMN / 2;
    uint32_t depth = 0, bases = 0;
#pragma unroll 1
    for (int k = 0; k < target.width; k += MS_COLUMNS_PER_STEP) {
        if (k % 16 == 0)
            bases = bases_at(job.packed, position + k);
#pragma unroll
        for (int i = 0; i < MS_COLUMNS_PER_STEP / 2; i++, bases >>= 4) {
            const uint4 pair = *pairs++;
            depth += (__byte_perm(pair.x, pair.y, 0x10 + 0x22 * (bases & 3)) & 0xFFFF) +
                     (__byte_perm(pair.z, pair.w, 0x10 + 0x22 * (bases >> 2 & 3)) & 0xFFFF);
        }
    }
    return (int32_t)depth;
}

static __device__ void score_candidates(const hits_job &job, const candidates &entry)
{
    for (uint32_t open = __brev(entry.open); open; open &= open - 1) {
        const int bit = __ffs(open) - 1;
        const hit_target own = job.targets[entry.target + bit / 4 * 8 + bit % 2];
        const int offset = entry.position + bit / 2 % 2 * 8 - own.column - job.skipped;
        if (offset < 0 || offset >= job.count)
            continue;
        const int32_t depth = exact_depth(job, own.target, job.skipped + offset);
        if (depth > own.target.budget ||
            holds_unknown(job.unknown, job.skipped + offset, own.target.width))
            continue;
        if (const unsigned long long slot = atomicAdd(&job.counters->found, 1ULL);
            (int64_t)slot < job.capacity)
            job.hits[slot] = ms_hit_pack(offset, own.target.matrix, depth);
    }
}

struct warp_queue {
    candidates *entries;
    int count;

    __device__ void score_some(const hits_job &job)
    {
        const int taken = min(count, (int)WARP);
        count -= taken;
        __syncwarp();
        if ((int)threadIdx.x % WARP < taken)
            score_candidates(job, entries[count + threadIdx.x % WARP]);
        __syncwarp();
    }

    __device__ void add(const candidates &entry)
    {
        const uint32_t finders = __ballot_sync(ALL_LANES, entry.open);
        if (entry.open)
            entries[count + __popc(finders & ((1U << threadIdx.x % WARP) - 1))] = entry;
        count += __popc(finders);
    }
};

/* Makes a thread's slots of a window. A slot's nibble is the window's base, exclusive-or the
 * slot's, and picks the 1 if they are the same. The nibble's third bit tells that from a constant.
 */
struct slot_maker {
    uint32_t slot_bases, repeat_factor, repeated, weights;

    __device__ slot_maker() : slot_bases()
    {
        const int member = place_in_quad();
        for (int slot = 0; slot < 8; slot++)
            slot_bases |= (slot_base(member, slot) ^ 4) << 4 * slot;
        slot_bases = kept(slot_bases);
        repeat_factor = kept(1 << (20 - slot_column(member, 5) / 2 * 4));
        repeated = kept(member < 2 ? 0x33300000 : 0x03300000);
        weights = kept(member % 2 ? LARGE_CONSTANT : 1);
    }

    /* `bases` start at the thread's first column. */
    __device__ uint2 operator()(uint32_t bases) const
    {
        const uint32_t nibbles =
            ((bases & 0x33333) ^ slot_bases) ^ (bases * repeat_factor & repeated);
        return {pick_bytes(weights, 1, nibbles), pick_bytes(weights, 1, nibbles >> 16)};
    }
};

/* Read as floats, small negative integers are NaN and the others are tiny. So the floating-point
 * units, which have twice the integer ones' rate and are idle, can look at two sums with each
 * instruction. */
static __device__ bool has_negative(const int32_t (&sums)[SUMS])
{
    float total = 0;
#pragma unroll
    for (int i = 0; i < SUMS; i += 2)
        total = fmaf(__int_as_float(sums[i]), __int_as_float(sums[i + 1]), total);
    return isnan(total);
}

static __device__ uint32_t signs_of(const int32_t (&sums)[SUMS])
{
    uint32_t parts[4] = {};
#pragma unroll
    for (int i = 0; i < SUMS; i++)
        parts[i / 8] = __funnelshift_l(sums[i], parts[i / 8], 1);
    return (parts[0] * 256 + parts[1]) * 65536 + (parts[2] * 256 + parts[3]);
}

template <int STEPS, class Reader>
static __device__ void search_tile(const slot_maker &make_slots, table_place tables, Reader &bases,
                                   int32_t (&sums)[HIT_TILES][SUMS], candidates first,
                                   warp_queue &queue)
{
    uint32_t slots[STEPS][4];
#pragma unroll
    for (int i = 0; i < 2 * STEPS; i++) {
        const uint2 made = make_slots(bases.from(i / 2 * HIT_STEP + i % 2 * 8));
        slots[i / 2][i % 2] = made.x;
        slots[i / 2][2 + i % 2] = made.y;
    }
    bases.advance();
    multiply(sums, slots, tables);
    const bool open[HIT_TILES] = {has_negative(sums[0]), has_negative(sums[1])};
#pragma unroll
    for (int tile = 0; tile < HIT_TILES; tile++)
        if (__builtin_expect(__any_sync(ALL_LANES, open[tile]), 0))
            queue.add({first.position, first.target + tile * TILE_MATRICES, signs_of(sums[tile])});
}

template <int STEPS>
static __device__ void search_run(const hits_job &job, const slot_maker &make_slots,
                                  table_place tables, int target, int first, warp_queue &queue)
{
    base_reader<(STEPS * HIT_STEP + 8 + 15) / 16> bases(job.packed, first + quad_of_thread() +
                                                                        place_in_quad() % 2);
    candidates next = {first + quad_of_thread(), target + 2 * place_in_quad(), 0};
    int32_t sums[HIT_TILES][SUMS];
#pragma unroll 1
    for (int turn = 0; turn < RUN / TILE_WINDOWS / UNROLLED; turn++) {
#pragma unroll
        for (int i = 0; i < UNROLLED; i++, next.position += TILE_WINDOWS)
            search_tile<STEPS>(make_slots, tables, bases, sums, next, queue);
        while (queue.count > FULL_QUEUE)
            queue.score_some(job);
    }
}

/* What a span costs depends on what its filter passes, so blocks claim them as they go. */
static __global__ void __launch_bounds__(THREADS, 4) find_hits(hits_job job)
{
    alignas(128) __shared__ tile_table tables[HIT_TILES * MOST_HIT_STEPS];
    __shared__ candidates entries[TENSOR_WARPS][QUEUE];
    __shared__ unsigned claimed;
    const int warp = warp_of_thread();
    const slot_maker make_slots;
    const table_place place(tables);
    warp_queue queue = {entries[warp], 0};
    unsigned next_claim = blockIdx.x;
    for (int loaded = -1;;) {
        if (threadIdx.x == 0) {
            claimed = next_claim;
            next_claim = gridDim.x + atomicAdd(&job.counters->claimed, 1);
        }
        /* A warp that scores holds up the others' products, so they all do it at once. */
        if (__syncthreads_or(queue.count >= WARP))
            queue.score_some(job);
        const unsigned claim = __shfl_sync(ALL_LANES, claimed, 0);
        const int number = claim / job.spans, first = claim % job.spans * SPAN;
        if (number >= job.group_count)
            break;
        const hit_group group = job.groups[number];
        /* Unknown bases are packed as A, and a genome's long gaps would fill the queues. */
        if (__syncthreads_and(job.unknown[first / 32 + threadIdx.x % (SPAN / 32)] == UINT32_MAX))
            continue;
        if (number != loaded) {
            BLOCK_STRIDE (i, HIT_TILES * group.steps * (int)(sizeof(tile_table) / sizeof(uint4)))
                reinterpret_cast<uint4 *>(tables)[i] =
                    reinterpret_cast<const uint4 *>(job.tables + group.table)[i];
            publish_tables();
            loaded = number;
        }
        const int steps = __shfl_sync(ALL_LANES, group.steps, 0), own = first + warp * RUN;
        if (steps == 1)
            search_run<1>(job, make_slots, place, group.first, own, queue);
        else if (steps == 2)
            search_run<2>(job, make_slots, place, group.first, own, queue);
        else
            search_run<MOST_HIT_STEPS>(job, make_slots, place, group.first, own, queue);
    }
    while (queue.count > 0)
        queue.score_some(job);
}

ms_status ms_cuda_hits_on_device(ms_backend *backend, const ms_hit_plan *plan, ms_range positions,
                                 int64_t capacity, int64_t *count, ms_error *error)
{
    session *self;
    MS_TRY(enter(backend, &self, error));
    if (self->hit_groups == 0)
        MS_TRY(upload_plan(self, plan, error));
    MS_TRY(reserve_bytes(self, RESULTS, capacity * sizeof(ms_hit), error));
    MS_TRY(reserve_bytes(self, REDUCED, sizeof(hit_counters), error));
    const int64_t origin = positions.first / 32 * 32, skipped = positions.first - origin;
    const hits_job job = {self->sequences.packed + origin / 16,
                          self->sequences.unknown + origin / 32,
                          (int)skipped,
                          (int)positions.count,
                          (int)ms_divide_up(skipped + positions.count + self->hit_reach, SPAN),
                          buffer<tile_table>(self, HIT_TABLES),
                          buffer<hit_group>(self, HIT_GROUPS),
                          self->hit_groups,
                          buffer<hit_target>(self, HIT_TARGETS),
                          buffer<uint4>(self, HIT_PENALTIES),
                          buffer<hit_counters>(self, REDUCED),
                          buffer<ms_hit>(self, RESULTS),
                          capacity};
    int blocks;
    MS_TRY(grid_for(self, (const void *)find_hits, THREADS,
                    (int64_t)job.spans * job.group_count * THREADS, &blocks, error));
    CUDA_TRY(cudaMemsetAsync(job.counters, 0, sizeof *job.counters, self->stream),
             "clearing results");
    find_hits<<<blocks, THREADS, 0, self->stream>>>(job);
    return download(self, &job.counters->found, sizeof *count, count, error);
}

ms_status cuda_hits(ms_backend *backend, const ms_hit_plan *plan, ms_range positions, ms_hits *hits,
                    ms_error *error)
{
    session *self;
    MS_TRY(enter(backend, &self, error));
    const int64_t room = room_for_results(self, hits->capacity * sizeof(ms_hit)) / sizeof(ms_hit);
    hits->capacity = MS_MAX(room, plan->targets.count);
    MS_TRY(ms_cuda_hits_on_device(backend, plan, positions, hits->capacity, &hits->count, error));
    if (hits->count > hits->capacity)
        return MS_OK;
    hits->sorted = hits->count >= SHORTEST_SORTED && plan->targets.count <= MOST_SORTED_TARGETS;
    if (hits->sorted)
        MS_TRY(queue_hit_sort(self, hits->count, positions.count, error));
    return download(self, buffer<ms_hit>(self, RESULTS), hits->count * sizeof(ms_hit), hits->at,
                    error);
}
