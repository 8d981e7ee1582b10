/* Hits, one thread per window.
 *
 * Targets go in groups of 128. Shared memory holds the group's filter: a row of 128 bytes for each
 * word of bases at each of a few places, with that word's penalty in every target, scaled so that
 * the budget is just under a `limit` and rounded down. Entries stop at the limit, and the first
 * place's have 128 - limit added. A byte of the sum thus has its top bit clear if the window may be
 * a hit, and cannot carry. A wide target's filter covers only its most telling columns.
 *
 * A thread that finds such a byte queues its position with its warp. Once the queue could occupy
 * the whole warp, each lane takes an entry and works out the exact depths. */
#include "session.cuh"

#include <string.h>

enum {
    TARGETS_PER_GROUP = 128,
    PARTS = 8, /* of a row: one 16-byte load each */
    ROW_BYTES = TARGETS_PER_GROUP,
    THREADS = 1024,
    QUEUE = 2 * WARP,
    MOST_WORDS = 6, /* beyond this, the limit is too coarse for more columns to help */
    RUN = 8 * WARP, /* positions that a warp claims at a time */
};

constexpr uint32_t TOP_BITS = 0x80808080;

struct hit_group {
    int64_t table; /* its first byte */
    int words, word_bases;
    int reach; /* the largest `column` of its targets */
};

struct hit_target {
    ms_target target;
    int32_t column; /* where its filter starts */
};

struct hits_job {
    const uint32_t *packed, *unknown; /* both start at a multiple of 32 positions */
    int skipped, count;               /* the positions searched, from there */
    const char *tables;
    const hit_group *groups;
    int group_count;
    unsigned *claimed; /* for each group, the positions that warps have taken */
    const hit_target *targets;
    const uint4 *penalties; /* each has the four bases' of two columns */
    unsigned long long *found;
    ms_hit *hits;
    int64_t capacity;
};

struct filter {
    const char *table;
    int words, bits;
    const uint32_t *packed;

    __device__ uint64_t bases_from(int position) const
    {
        const uint32_t *at = packed + (position >> 4);
        return __funnelshift_r(at[0], at[1], 2 * position) |
               (uint64_t)__funnelshift_r(at[1], at[2], 2 * position) << 32;
    }

    __device__ uint32_t row(uint64_t bases, int word) const
    {
        return ((word << bits) + ((uint32_t)(bases >> word * bits) & ((1U << bits) - 1))) *
               ROW_BYTES;
    }

    __device__ void add(uint4 &sum, uint32_t offset) const
    {
        const uint4 more = *reinterpret_cast<const uint4 *>(table + offset);
        sum = make_uint4(sum.x + more.x, sum.y + more.y, sum.z + more.z, sum.w + more.w);
    }

    /* Bit i is set if part i ^ (lane % 8) has a target that may hit. Eight neighbouring lanes are
     * thus always at different parts of their rows, and so in different banks. */
    template <int WORDS> __device__ uint32_t open_parts(int position) const
    {
        const uint64_t bases = bases_from(position);
        uint32_t rows[WORDS], open = 0;
#pragma unroll
        for (int word = 0; word < WORDS; word++)
            rows[word] = row(bases, word) + threadIdx.x % PARTS * sizeof(uint4);
#pragma unroll
        for (int i = 0; i < PARTS; i++) {
            uint4 sum = {};
#pragma unroll
            for (int word = 0; word < WORDS; word++)
                add(sum, rows[word] ^ i * sizeof(uint4));
            if (~(sum.x & sum.y & sum.z & sum.w) & TOP_BITS)
                open |= 1 << i;
        }
        return open;
    }

    /* Bit 8 b + r is set if byte b of the part's register r is open. */
    __device__ uint32_t open_targets(uint64_t bases, int part) const
    {
        uint4 sum = {};
        for (int word = 0; word < words; word++)
            add(sum, row(bases, word) + part * sizeof(uint4));
        return (~sum.x & TOP_BITS) >> 7 | (~sum.y & TOP_BITS) >> 6 | (~sum.z & TOP_BITS) >> 5 |
               (~sum.w & TOP_BITS) >> 4;
    }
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

/* A queue's entry is a position above its open parts. It was found by a lane with the same low
 * bits. */
static __device__ void score_entry(const hits_job &job, const filter &group,
                                   const hit_target *targets, uint32_t entry)
{
    const int position = (int)(entry >> PARTS);
    const uint64_t bases = group.bases_from(position);
    for (uint32_t parts = entry & 0xFF; parts; parts &= parts - 1) {
        const int part = (__ffs(parts) - 1) ^ position % PARTS;
        for (uint32_t open = group.open_targets(bases, part); open; open &= open - 1) {
            const int bit = __ffs(open) - 1;
            const hit_target own = targets[16 * part + 4 * (bit % 8) + bit / 8];
            const int offset = position - own.column - job.skipped;
            if (offset < 0 || offset >= job.count)
                continue;
            const int32_t depth = exact_depth(job, own.target, job.skipped + offset);
            if (depth > own.target.budget ||
                holds_unknown(job.unknown, job.skipped + offset, own.target.width))
                continue;
            if (const unsigned long long slot = atomicAdd(job.found, 1ULL);
                (int64_t)slot < job.capacity)
                job.hits[slot] = ms_hit_pack(offset, own.target.matrix, depth);
        }
    }
}

static __device__ void score_queue(const hits_job &job, filter group, const hit_target *targets,
                                   const uint32_t *entries, int count)
{
    __syncwarp();
    if ((int)threadIdx.x % WARP < count)
        score_entry(job, group, targets, entries[threadIdx.x % WARP]);
    __syncwarp();
}

static __device__ int claim_run(unsigned *claimed)
{
    return __shfl_sync(ALL_LANES, threadIdx.x % WARP == 0 ? (int)atomicAdd(claimed, RUN) : 0, 0);
}

template <int WORDS>
static __device__ void search_group(const hits_job &job, const filter &group, int number, int end,
                                    uint32_t *queue)
{
    const hit_target *targets = job.targets + (int64_t)number * TARGETS_PER_GROUP;
    const unsigned lane = threadIdx.x % WARP;
    int queued = 0;
    for (int run; (run = claim_run(&job.claimed[number])) < end;)
#pragma unroll 1
        for (int position = run + (int)lane; position < run + RUN; position += WARP) {
            const uint32_t open = group.open_parts<WORDS>(position);
            const uint32_t finders = __ballot_sync(ALL_LANES, open);
            if (open)
                queue[queued + __popc(finders & ((1U << lane) - 1))] = position << PARTS | open;
            queued += __popc(finders);
            if (queued >= WARP) {
                queued -= WARP;
                score_queue(job, group, targets, queue + queued, WARP);
            }
        }
    score_queue(job, group, targets, queue, queued);
}

/* What a group costs depends on how many windows its filter passes, which is not known beforehand.
 * So blocks start spread over the groups, and each goes on to help with those that are not
 * finished. */
static __global__ void __launch_bounds__(THREADS, 1) find_hits(hits_job job)
{
    extern __shared__ uint4 table[];
    __shared__ uint32_t queues[THREADS / WARP][QUEUE];
    const int start = (int)((int64_t)blockIdx.x * job.group_count / gridDim.x);
    for (int turn = 0; turn < job.group_count; turn++) {
        const int number = (start + turn) % job.group_count;
        const hit_group facts = job.groups[number];
        const int end = job.skipped + job.count + facts.reach;
        if (!__syncthreads_or(threadIdx.x == 0 && (int)atomicAdd(&job.claimed[number], 0) < end))
            continue;
        BLOCK_STRIDE (i, (facts.words << 2 * facts.word_bases) * PARTS)
            table[i] = reinterpret_cast<const uint4 *>(job.tables + facts.table)[i];
        __syncthreads();
        const filter group = {reinterpret_cast<const char *>(table), facts.words,
                              2 * facts.word_bases, job.packed};
        uint32_t *queue = queues[threadIdx.x / WARP];
        switch (facts.words) {
        case 2:
            search_group<2>(job, group, number, end, queue);
            break;
        case 3:
            search_group<3>(job, group, number, end, queue);
            break;
        case 4:
            search_group<4>(job, group, number, end, queue);
            break;
        case 5:
            search_group<5>(job, group, number, end, queue);
            break;
        default:
            search_group<MOST_WORDS>(job, group, number, end, queue);
        }
    }
}

/* ---- The host's part ---- */

static int table_bytes(const hit_group &group)
{
    return (group.words << 2 * group.word_bases) * ROW_BYTES;
}

/* Words of four bases, unless shared memory lets words of three cover more columns. */
static hit_group fit_group(const session *self, int widest)
{
    const int room = self->shared_bytes - THREADS / WARP * QUEUE * (int)sizeof(uint32_t);
    const hit_group long_words = {0, (int)ms_clamp(ms_divide_up(widest, 4), 2, MOST_WORDS), 4, 0};
    if (table_bytes(long_words) <= room)
        return long_words;
    hit_group short_words = {0, (int)ms_clamp(ms_divide_up(widest, 3), 2, MOST_WORDS), 3, 0};
    while (table_bytes(short_words) > room)
        short_words.words--;
    return short_words;
}

/* One target's bytes in a group's table. */
static void fill_lane(const ms_hit_plan *plan, const hit_target &own, const hit_group &group,
                      uint8_t *lane)
{
    const int limit = 127 / (group.words - 1), back_words = 1 << 2 * (group.word_bases - 2);
    /* Rounded down twice, which only lowers an entry. */
    const uint64_t scale = ((uint64_t)limit << 32) / (own.target.budget + 1);
    for (int word = 0; word < group.words; word++) {
        const int column = own.column + word * group.word_bases;
        int32_t front[16];
        for (unsigned pair = 0; pair < 16; pair++)
            front[pair] = ms_word_penalty(plan, &own.target, column, 2, pair);
        for (int rest = 0; rest < back_words; rest++) {
            const int32_t back =
                ms_word_penalty(plan, &own.target, column + 2, group.word_bases - 2, rest);
            for (int pair = 0; pair < 16; pair++, lane += ROW_BYTES)
                *lane = (uint8_t)(MS_MIN((front[pair] + back) * scale >> 32, (uint64_t)limit) +
                                  (word == 0 ? 128 - limit : 0));
        }
    }
}

static void fill_group(const ms_hit_plan *plan, int64_t first, hit_group *group,
                       hit_target *targets, uint8_t *table)
{
    /* An unused lane is 128 at the first place and 0 at the others, and so is never open. */
    memset(table, 0, table_bytes(*group));
    memset(table, 128, table_bytes(*group) / group->words);
    for (int64_t i = first; i < MS_MIN(first + TARGETS_PER_GROUP, plan->targets.count); i++) {
        const ms_target *target = &plan->targets.at[i];
        const int covered = MS_MIN(target->width, group->words * group->word_bases);
        targets[i] = {*target, ms_strongest_columns(plan, target, covered)};
        group->reach = MS_MAX(group->reach, targets[i].column);
        fill_lane(plan, targets[i], *group, table + (i - first));
    }
}

static hit_group group_at(const session *self, const ms_hit_plan *plan, int64_t number)
{
    const int64_t last = MS_MIN((number + 1) * TARGETS_PER_GROUP, plan->targets.count) - 1;
    return fit_group(self, plan->targets.at[last].width);
}

/* Without those for unknown bases, so that one load brings two columns. */
static ms_status upload_penalties(session *self, const ms_hit_plan *plan, ms_error *error)
{
    const int64_t columns = plan->penalties.count / MS_PENALTIES_PER_COLUMN,
                  size = 4 * sizeof(uint16_t);
    MS_TRY(MS_RESERVE(self->host_scratch, columns * size, error));
    for (int64_t k = 0; k < columns; k++)
        memcpy(self->host_scratch.at + k * size, plan->penalties.at + k * MS_PENALTIES_PER_COLUMN,
               size);
    return upload(self, HIT_PENALTIES, self->host_scratch.at, columns * size, error);
}

static ms_status upload_plan(session *self, const ms_hit_plan *plan, ms_error *error)
{
    const int64_t count = ms_divide_up(plan->targets.count, TARGETS_PER_GROUP);
    int64_t all_tables = 0;
    for (int64_t i = 0; i < count; i++)
        all_tables += table_bytes(group_at(self, plan, i));
    const int64_t group_bytes = count * sizeof(hit_group);
    const int64_t target_bytes = plan->targets.count * sizeof(hit_target);
    MS_TRY(MS_RESERVE(self->host_scratch, all_tables + group_bytes + target_bytes, error));
    uint8_t *tables = reinterpret_cast<uint8_t *>(self->host_scratch.at);
    hit_group *groups = reinterpret_cast<hit_group *>(tables + all_tables);
    hit_target *targets = reinterpret_cast<hit_target *>(groups + count);
    for (int64_t i = 0, offset = 0; i < count; offset += table_bytes(groups[i++])) {
        groups[i] = group_at(self, plan, i);
        groups[i].table = offset;
        fill_group(plan, i * TARGETS_PER_GROUP, &groups[i], targets, tables + offset);
        self->hit_table_bytes = MS_MAX(self->hit_table_bytes, table_bytes(groups[i]));
    }
    MS_TRY(upload(self, HIT_TABLES, tables, all_tables, error));
    MS_TRY(upload(self, HIT_GROUPS, groups, group_bytes, error));
    MS_TRY(upload(self, HIT_TARGETS, targets, target_bytes, error));
    MS_TRY(upload_penalties(self, plan, error));
    self->hit_groups = (int)count;
    return MS_OK;
}

ms_status ms_cuda_hits_on_device(ms_backend *backend, const ms_hit_plan *plan, ms_range positions,
                                 int64_t capacity, int64_t *count, ms_error *error)
{
    session *self;
    MS_TRY(enter(backend, &self, error));
    if (self->hit_groups == 0)
        MS_TRY(upload_plan(self, plan, error));
    const int64_t counter_bytes = sizeof(unsigned long long) + self->hit_groups * sizeof(unsigned);
    MS_TRY(reserve_bytes(self, RESULTS, capacity * sizeof(ms_hit), error));
    MS_TRY(reserve_bytes(self, REDUCED, counter_bytes, error));
    unsigned long long *found = buffer<unsigned long long>(self, REDUCED);
    const int64_t origin = positions.first / 32 * 32;
    const hits_job job = {self->sequences.packed + origin / 16,
                          self->sequences.unknown + origin / 32,
                          (int)(positions.first - origin),
                          (int)positions.count,
                          buffer<char>(self, HIT_TABLES),
                          buffer<hit_group>(self, HIT_GROUPS),
                          self->hit_groups,
                          reinterpret_cast<unsigned *>(found + 1),
                          buffer<hit_target>(self, HIT_TARGETS),
                          buffer<uint4>(self, HIT_PENALTIES),
                          found,
                          buffer<ms_hit>(self, RESULTS),
                          capacity};
    int blocks;
    MS_TRY(
        grid_for(self, (const void *)find_hits, THREADS, self->hit_table_bytes,
                 ms_divide_up(positions.count, RUN * THREADS / WARP) * THREADS * self->hit_groups,
                 &blocks, error));
    CUDA_TRY(cudaMemsetAsync(found, 0, counter_bytes, self->stream), "clearing results");
    find_hits<<<blocks, THREADS, self->hit_table_bytes, self->stream>>>(job);
    return download(self, job.found, sizeof *count, count, error);
}

ms_status cuda_hits(ms_backend *backend, const ms_hit_plan *plan, ms_range positions, ms_hits *hits,
                    ms_error *error)
{
    MS_TRY(ms_cuda_hits_on_device(backend, plan, positions, hits->capacity, &hits->count, error));
    session *self = reinterpret_cast<session *>(backend);
    if (hits->count > hits->capacity)
        return MS_OK;
    return download(self, buffer<ms_hit>(self, RESULTS), hits->count * sizeof(ms_hit), hits->at,
                    error);
}
