/* The best window of many matrices in many records.
 *
 * Matrices go in groups of 64, by width. Shared memory holds the group's table: a row of 128 bytes
 * for each word of bases at each place, with that word's 16-bit penalty in every matrix. Words have
 * four bases where the table fits, and otherwise three or two. Eight threads take a piece, each for
 * eight matrices, so together they read whole rows and no banks conflict.
 *
 * Where a matrix's penalties could carry out of 16 bits, its entries are capped. A capped depth is
 * a lower bound, so the window that has the least is the best if its true depth is the same. That
 * is checked, and otherwise the piece is scored again exactly. Matrices too wide for a table take a
 * warp for each piece. */
#include "session.cuh"

#include <string.h>

enum {
    LANES_PER_GROUP = 64,
    LANES_PER_THREAD = 8,
    PARTS = LANES_PER_GROUP / LANES_PER_THREAD, /* threads for a piece */
    ROW_BYTES = 2 * LANES_PER_GROUP,
    THREADS = 512, /* more would spill registers */
    PLAIN_THREADS = 256,
    IN_FLIGHT = 8, /* windows */
    WIDEST_IN_TABLES = 64,
    FIXED_COST = 1, /* of a window, in table lookups */
    PLACE_BITS = 10,
    MOST_RESULTS = 1 << 26, /* of a round */
    MOST_MOTIFS = 1 << 16,  /* of a round, whose cells must be countable in 31 bits */
    TERM_BIAS = 1 << 19,    /* more than the fixed terms of any window in a table add up to */
};

struct alignas(16) lane_facts {
    int32_t cells; /* the index of its first */
    int32_t motif; /* -1 for an unused lane */
    int32_t best_score;
    uint16_t cap;
    uint8_t width;
    bool capped; /* some entry would be above the cap */
};

struct group_facts {
    int words, word_bases, narrowest, widest;
};

struct best_job {
    device_sequences sequences;
    const ms_piece *pieces;
    int64_t piece_count;
    ms_range records;
    ms_best *best;
    const int32_t *cells;
    int strands;
    lane_facts *lanes;
    const group_facts *groups;
    int group_count;
    int64_t total_cost;
    uint16_t *penalties; /* [group][column][base][lane] */
};

enum { PENALTIES_PER_GROUP = (WIDEST_IN_TABLES + 2) * 4 * LANES_PER_GROUP };

static __device__ void record_best(const best_job &job, const ms_piece &piece, int motif,
                                   ms_best best)
{
    ms_best *slot = &job.best[motif * job.records.count + piece.record - job.records.first];
    if (piece.sole)
        *slot = best;
    else
        atomicMax(reinterpret_cast<unsigned long long *>(slot), (unsigned long long)best);
}

/* One thread for each lane: its penalties, and whether they need a cap. */
static __global__ void prepare_lanes(best_job job)
{
    const group_facts group = job.groups[blockIdx.x];
    lane_facts lane = job.lanes[blockIdx.x * LANES_PER_GROUP + threadIdx.x];
    uint16_t *penalties = job.penalties + (int64_t)blockIdx.x * PENALTIES_PER_GROUP + threadIdx.x;
    int total = 0, in_word = 0, largest_word = 0;
    for (int k = 0; k < group.words * group.word_bases; k++) {
        const int4 column = k < lane.width
                                ? reinterpret_cast<const int4 *>(job.cells + lane.cells)[k]
                                : make_int4(0, 0, 0, 0);
        const int cells[] = {column.x, column.y, column.z, column.w};
        const int best = max(max(cells[0], cells[1]), max(cells[2], cells[3]));
        const int range = best - min(min(cells[0], cells[1]), min(cells[2], cells[3]));
        for (int base = 0; base < 4; base++)
            penalties[(4 * k + base) * LANES_PER_GROUP] = (uint16_t)(best - cells[base]);
        lane.best_score += best;
        total += range;
        in_word = range + (k % group.word_bases ? in_word : 0);
        largest_word = max(largest_word, in_word);
    }
    lane.cap = (uint16_t)(total <= UINT16_MAX ? UINT16_MAX : UINT16_MAX / group.words);
    lane.capped = largest_word > lane.cap;
    job.lanes[blockIdx.x * LANES_PER_GROUP + threadIdx.x] = lane;
}

static __device__ void build_table(const best_job &job, int number, const group_facts &group,
                                   const lane_facts *lanes, uint4 *table)
{
    const int part = threadIdx.x % PARTS, bits = 2 * group.word_bases;
    const uint4 *penalties =
        reinterpret_cast<const uint4 *>(job.penalties + (int64_t)number * PENALTIES_PER_GROUP) +
        part;
    uint32_t caps[4];
    for (int i = 0; i < 4; i++)
        caps[i] = lanes[2 * i].cap | (uint32_t)lanes[2 * i + 1].cap << 16;
    for (int row = threadIdx.x / PARTS; row < group.words << bits; row += THREADS / PARTS) {
        uint4 sum = {};
        for (int i = 0, k = (row >> bits) * group.word_bases; i < group.word_bases; i++, k++) {
            const uint4 more = penalties[(4 * k + (row >> 2 * i & 3)) * PARTS];
            sum = make_uint4(__vaddus2(sum.x, more.x), __vaddus2(sum.y, more.y),
                             __vaddus2(sum.z, more.z), __vaddus2(sum.w, more.w));
        }
        table[row * PARTS + part] = make_uint4(__vminu2(sum.x, caps[0]), __vminu2(sum.y, caps[1]),
                                               __vminu2(sum.z, caps[2]), __vminu2(sum.w, caps[3]));
    }
}

/* The thread's eight lanes of a row, two to a register. Capped entries never carry. */
static __device__ void add_row(uint32_t *depths, const char *row)
{
    const uint4 more = *reinterpret_cast<const uint4 *>(row);
    depths[0] += more.x;
    depths[1] += more.y;
    depths[2] += more.z;
    depths[3] += more.w;
}

/* A key is a window's depth above its place in the piece, so the least key is the best window. */
static __device__ uint32_t key_of(const uint32_t *depths, int lane, uint32_t place)
{
    return lane % 2 ? __byte_perm(place, depths[lane / 2], 0x7610)
                    : depths[lane / 2] * 0x10000 + place;
}

/* The piece's first `count` windows, a multiple of eight, which every lane has. With the table's
 * shape known, eight windows share the offsets of the words that they have in common. */
template <int BASES, int WORDS>
static __device__ void search_evenly(const uint32_t *packed, int shift, int count, const char *rows,
                                     uint32_t *keys)
{
    constexpr int STARTS = IN_FLIGHT + (WORDS - 1) * BASES, SPAN = (STARTS + BASES - 1 + 15) / 16;
#pragma unroll 1
    for (int first = 0; first < count; first += IN_FLIGHT) {
        uint32_t bases[SPAN + 1] = {};
#pragma unroll
        for (int i = 0; i < SPAN; i++)
            bases[i] = bases_at(packed + i, shift + first);
#pragma unroll
        for (int j = 0; j < IN_FLIGHT; j++) {
            uint32_t depths[4] = {};
#pragma unroll
            for (int word = 0; word < WORDS; word++) {
                const int start = j + word * BASES;
                const uint32_t letters =
                    __funnelshift_r(bases[start / 16], bases[start / 16 + 1], 2 * start);
                add_row(depths, rows + (letters & ((1 << 2 * BASES) - 1)) * ROW_BYTES +
                                    (word << 2 * BASES) * ROW_BYTES);
            }
#pragma unroll
            for (int lane = 0; lane < LANES_PER_THREAD; lane++)
                keys[lane] = min(keys[lane], key_of(depths, lane, first + j));
        }
    }
}

/* Gives the number of windows searched, which is 0 for a shape that has no code of its own. */
template <int BASES, int WORDS, int LAST>
static __device__ int search_if_known(const uint32_t *packed, int shift, int count, int words,
                                      const char *rows, uint32_t *keys)
{
    if (words == WORDS) {
        search_evenly<BASES, WORDS>(packed, shift, count, rows, keys);
        return count;
    }
    if constexpr (WORDS < LAST)
        return search_if_known<BASES, WORDS + 1, LAST>(packed, shift, count, words, rows, keys);
    else
        return 0;
}

/* Any one window, which only some lanes may have. With TERMS, a key's depth includes the
 * background's. */
template <bool TERMS>
static __device__ void search_window(const uint32_t *packed, int shift, int place, int known,
                                     const group_facts &group, uint2 widths,
                                     const uint32_t *term_sums, const char *rows, uint32_t *keys)
{
    const int bits = 2 * group.word_bases;
    uint32_t depths[4] = {}, bases = 0;
#pragma unroll 1
    for (int word = 0; word < group.words; word++, bases >>= bits, rows += ROW_BYTES << bits) {
        if (word % 4 == 0)
            bases = bases_at(packed, shift + place + word * group.word_bases);
        add_row(depths, rows + (bases & ((1U << bits) - 1)) * ROW_BYTES);
    }
#pragma unroll
    for (int lane = 0; lane < LANES_PER_THREAD; lane++) {
        const int width = (int)__byte_perm(lane < 4 ? widths.x : widths.y, 0, 0x4440 + lane % 4);
        uint32_t key = key_of(depths, lane, place);
        if (TERMS)
            key = ((key >> 16) + TERM_BIAS - (term_sums[place + width] - term_sums[place]))
                      << PLACE_BITS |
                  place;
        if (width <= known - place)
            keys[lane] = min(keys[lane], key);
    }
}

static __device__ __noinline__ ms_best check_capped(const uint8_t *codes, const uint32_t *term_sums,
                                                    const ms_piece *piece, const int32_t *cells,
                                                    int width, ms_best claim)
{
    const int64_t position = piece->position - piece->offset + ms_best_start(claim);
    if (ms_window_score(cells, width, codes, term_sums, position) == ms_best_score(claim))
        return claim;
    return ms_piece_best(piece, 0, 1, cells, width, ms_best_strand(claim), codes, term_sums);
}

template <bool TERMS>
static __device__ ms_best unpack_key(const best_job &job, const ms_piece *piece, int64_t offset,
                                     const lane_facts &lane, int strand, uint32_t key)
{
    if (key == UINT32_MAX || lane.motif < 0)
        return 0;
    const int depth = TERMS ? (int)(key >> PLACE_BITS) - TERM_BIAS : (int)(key >> 16);
    const ms_best claim =
        ms_best_pack(lane.best_score - depth, offset + (key & ((1 << PLACE_BITS) - 1)), strand);
    if (!lane.capped || (!TERMS && depth < lane.cap))
        return claim;
    return check_capped(job.sequences.codes, job.sequences.term_sums, piece, job.cells + lane.cells,
                        lane.width, claim);
}

template <bool TERMS>
static __device__ void search_piece(const best_job &job, const ms_piece *where,
                                    const group_facts &group, const lane_facts *lanes, uint2 widths,
                                    const char *rows)
{
    const ms_piece piece = *where;
    const int even = max(ms_piece_windows(&piece, group.widest), 0) / IN_FLIGHT * IN_FLIGHT;
    const uint32_t *packed = job.sequences.packed + (piece.position >> 4);
    const uint32_t *term_sums = TERMS ? job.sequences.term_sums + piece.position : NULL;
    const int shift = (int)piece.position & 15;
    uint32_t keys[LANES_PER_THREAD];
    memset(keys, 0xFF, sizeof keys);
    int place = 0;
    if (!TERMS && group.word_bases == 4)
        place = search_if_known<4, 1, 7>(packed, shift, even, group.words, rows, keys);
    else if (!TERMS && group.word_bases == 3)
        place = search_if_known<3, 2, 11>(packed, shift, even, group.words, rows, keys);
    for (; place < ms_piece_windows(&piece, group.narrowest); place++)
        search_window<TERMS>(packed, shift, place, piece.known, group, widths, term_sums, rows,
                             keys);
    ms_best forward = 0;
#pragma unroll
    for (int i = 0; i < LANES_PER_THREAD; i++) {
        const lane_facts lane = lanes[i * PARTS];
        const int strand = i & (job.strands - 1);
        const ms_best best = unpack_key<TERMS>(job, where, where->offset, lane, strand, keys[i]);
        if (strand == job.strands - 1 && lane.motif >= 0)
            record_best(job, *where, lane.motif, strand && forward > best ? forward : best);
        forward = best;
    }
}

/* Several groups of matrices, of unequal cost, each have the same `items` to do. Laid end to end
 * and cut evenly among the blocks, they give each block few tables to load. This is the block's
 * part of the group that follows `cost_before`. */
struct share {
    int64_t first, end;
};

static __device__ share share_of(int64_t cost_before, int cost, int64_t total_cost, int64_t items)
{
    const int64_t each = (total_cost * items + gridDim.x - 1) / gridDim.x;
    const int64_t from = blockIdx.x * each - cost_before * items, all = cost * items;
    if (from >= all || from + each <= 0)
        return {0, 0};
    return {(max(from, (int64_t)0) + cost - 1) / cost, (min(from + each, all) + cost - 1) / cost};
}

template <bool TERMS>
static __global__ void __launch_bounds__(THREADS, 1) search_groups(best_job job)
{
    extern __shared__ uint4 table[];
    __shared__ lane_facts lanes[LANES_PER_THREAD][PARTS];
    const int part = threadIdx.x % PARTS;
    int64_t cost_before = 0;
    for (int number = 0; number < job.group_count; number++) {
        const group_facts group = job.groups[number];
        const share mine =
            share_of(cost_before, group.words + FIXED_COST, job.total_cost, job.piece_count);
        cost_before += group.words + FIXED_COST;
        if (mine.first == mine.end)
            continue;
        const lane_facts *own = job.lanes + number * LANES_PER_GROUP + part * LANES_PER_THREAD;
        uint2 widths = {};
        for (int i = 0; i < 4; i++) {
            widths.x |= own[i].width << 8 * i;
            widths.y |= own[i + 4].width << 8 * i;
        }
        __syncthreads();
        if (threadIdx.x < LANES_PER_GROUP)
            lanes[threadIdx.x / PARTS][part] = own[threadIdx.x / PARTS];
        build_table(job, number, group, own, table);
        __syncthreads();
        for (int64_t i = mine.first + threadIdx.x / PARTS; i < mine.end; i += THREADS / PARTS)
            search_piece<TERMS>(job, &job.pieces[i], group, &lanes[0][part], widths,
                                reinterpret_cast<const char *>(table + part));
    }
}

struct wide_motif {
    int32_t cells, motif, width;
};

static __global__ void search_wide(best_job job, const wide_motif *motifs, int64_t count)
{
    GRID_STRIDE (i, count * job.piece_count * WARP) {
        const wide_motif motif = motifs[i / WARP / job.piece_count];
        const ms_piece piece = job.pieces[i / WARP % job.piece_count];
        unsigned long long best = 0;
        for (int strand = 0; strand < job.strands; strand++)
            best = max(best, (unsigned long long)ms_piece_best(
                                 &piece, threadIdx.x % WARP, WARP,
                                 job.cells + motif.cells + 4 * strand * motif.width, motif.width,
                                 strand, job.sequences.codes, job.sequences.term_sums));
        for (int step = WARP / 2; step > 0; step /= 2)
            best = max(best, __shfl_xor_sync(ALL_LANES, best, step));
        if (threadIdx.x % WARP == 0)
            record_best(job, piece, motif.motif, best);
    }
}

/* ---- The host's part ---- */

static int table_bytes(const group_facts &group)
{
    return (group.words << 2 * group.word_bases) * ROW_BYTES;
}

/* The longest words whose table fits; `words` is 0 if none does. */
static group_facts fit_group(const session *self, int narrowest, int widest)
{
    const int room = self->shared_bytes - (int)sizeof(lane_facts) * LANES_PER_GROUP;
    for (int bases = 4; bases >= 2 && widest <= WIDEST_IN_TABLES; bases--) {
        const group_facts group = {(widest + bases - 1) / bases, bases, narrowest, widest};
        if (table_bytes(group) <= room)
            return group;
    }
    return {};
}

static int32_t first_cell(const ms_shape *shape, int64_t matrix)
{
    return (int32_t)(ms_matrix_offset(shape, matrix) - ms_matrix_offset(shape, 0));
}

/* Uploads the groups of the first `count` motifs of the order, and gives the largest table's size.
 */
static ms_status upload_groups(session *self, const ms_shape *shape, int64_t count, best_job *job,
                               int *shared_bytes, ms_error *error)
{
    const int32_t *order = self->order.at;
    const int per_group = LANES_PER_GROUP / shape->strands;
    job->group_count = (int)ms_divide_up(count, per_group);
    const int64_t lane_count = (int64_t)job->group_count * LANES_PER_GROUP;
    MS_TRY(MS_RESERVE(self->host_scratch, lane_count * (int64_t)sizeof(lane_facts), error));
    lane_facts *lanes = reinterpret_cast<lane_facts *>(self->host_scratch.at);
    for (int64_t i = 0; i < lane_count; i++) {
        const int32_t motif = ms_motif_of(shape, i) < count ? order[ms_motif_of(shape, i)] : -1;
        lanes[i] = {0, motif, 0, 0, 0, false};
        if (motif < 0)
            continue;
        lanes[i].cells =
            first_cell(shape, (int64_t)motif * shape->strands + ms_strand_of(shape, i));
        lanes[i].width = (uint8_t)ms_motif_width(shape, motif);
    }
    MS_TRY(upload(self, LANES, lanes, lane_count * sizeof *lanes, error));
    group_facts *groups = reinterpret_cast<group_facts *>(self->host_scratch.at);
    for (int64_t i = 0; i < job->group_count; i++) {
        groups[i] = fit_group(self, ms_motif_width(shape, order[i * per_group]),
                              ms_motif_width(shape, order[MS_MIN((i + 1) * per_group, count) - 1]));
        job->total_cost += groups[i].words + FIXED_COST;
        *shared_bytes = MS_MAX(*shared_bytes, table_bytes(groups[i]));
    }
    return upload(self, GROUPS, groups, job->group_count * sizeof *groups, error);
}

static ms_status queue_groups(session *self, const ms_shape *shape, int64_t count, best_job job,
                              ms_error *error)
{
    int shared_bytes = 0, blocks;
    MS_TRY(upload_groups(self, shape, count, &job, &shared_bytes, error));
    MS_TRY(reserve_bytes(self, PENALTIES, job.group_count * sizeof(uint16_t) * PENALTIES_PER_GROUP,
                         error));
    job.lanes = buffer<lane_facts>(self, LANES);
    job.groups = buffer<group_facts>(self, GROUPS);
    job.penalties = buffer<uint16_t>(self, PENALTIES);
    const auto kernel = job.sequences.term_sums ? search_groups<true> : search_groups<false>;
    MS_TRY(grid_for(self, (const void *)kernel, THREADS, shared_bytes,
                    job.group_count * ms_divide_up(job.piece_count * WARP, THREADS) * THREADS,
                    &blocks, error));
    prepare_lanes<<<job.group_count, LANES_PER_GROUP, 0, self->stream>>>(job);
    kernel<<<blocks, THREADS, shared_bytes, self->stream>>>(job);
    return MS_OK;
}

static ms_status queue_wide(session *self, const ms_shape *shape, int64_t first,
                            const best_job &job, ms_error *error)
{
    const int64_t count = shape->motifs - first;
    MS_TRY(MS_RESERVE(self->host_scratch, count * (int64_t)sizeof(wide_motif), error));
    wide_motif *motifs = reinterpret_cast<wide_motif *>(self->host_scratch.at);
    for (int64_t i = 0; i < count; i++) {
        const int32_t motif = self->order.at[first + i];
        motifs[i] = {first_cell(shape, (int64_t)motif * shape->strands), motif,
                     ms_motif_width(shape, motif)};
    }
    int blocks;
    MS_TRY(upload(self, STARTS, motifs, count * sizeof *motifs, error));
    MS_TRY(grid_for(self, (const void *)search_wide, PLAIN_THREADS, 0,
                    count * job.piece_count * WARP, &blocks, error));
    search_wide<<<blocks, PLAIN_THREADS, 0, self->stream>>>(job, buffer<wide_motif>(self, STARTS),
                                                            count);
    return MS_OK;
}

ms_status queue_best(session *self, const ms_matrices *matrices, ms_range records, ms_error *error)
{
    const ms_shape *shape = &matrices->shape;
    const int64_t bytes = shape->motifs * records.count * sizeof(ms_best);
    MS_TRY(need_pieces(self, error));
    MS_TRY(reserve_bytes(self, RESULTS, bytes, error));
    if (!self->pieces.all_sole)
        CUDA_TRY(cudaMemsetAsync(buffer<void>(self, RESULTS), 0, bytes, self->stream),
                 "clearing results");
    const ms_range pieces = ms_pieces_of(&self->pieces, records);
    if (pieces.count == 0)
        return MS_OK;
    MS_TRY(upload(self, CELLS, ms_matrix_cells(matrices, 0),
                  first_cell(shape, ms_matrix_count(shape)) * sizeof(int32_t), error));
    MS_TRY(MS_RESERVE(self->order, shape->motifs, error));
    ms_order_by_width(shape, self->order.at);
    int64_t narrow = shape->motifs;
    while (narrow > 0 &&
           !fit_group(self, 1, ms_motif_width(shape, self->order.at[narrow - 1])).words)
        narrow--;
    const best_job job = {self->sequences,
                          buffer<ms_piece>(self, PIECES) + pieces.first,
                          pieces.count,
                          records,
                          buffer<ms_best>(self, RESULTS),
                          buffer<int32_t>(self, CELLS),
                          shape->strands,
                          NULL,
                          NULL,
                          0,
                          0,
                          NULL};
    if (narrow > 0)
        MS_TRY(queue_groups(self, shape, narrow, job, error));
    return narrow < shape->motifs ? queue_wide(self, shape, narrow, job, error) : MS_OK;
}

int64_t motifs_per_round(session *self, int64_t motifs, ms_range records)
{
    const int64_t most =
        MS_MIN(ms_motifs_per_round(MOST_RESULTS, records.count), (int64_t)MOST_MOTIFS);
    const int64_t row = records.count * sizeof(ms_best);
    return MS_MAX(room_for_results(self, MS_MIN(most, motifs) * row) / row, (int64_t)1);
}

ms_status ms_cuda_best_on_device(ms_backend *backend, const ms_matrices *matrices, ms_range records,
                                 ms_error *error)
{
    session *self;
    MS_TRY(enter(backend, &self, error));
    MS_TRY(queue_best(self, matrices, records, error));
    return finish(self, error);
}

ms_status cuda_best(ms_backend *backend, const ms_matrices *matrices, ms_range records,
                    ms_best *best, ms_error *error)
{
    session *self;
    MS_TRY(enter(backend, &self, error));
    const int64_t motifs = matrices->shape.motifs, round = motifs_per_round(self, motifs, records);
    for (int64_t first = 0; first < motifs; first += round) {
        const ms_matrices part = ms_matrices_part(matrices, first, MS_MIN(round, motifs - first));
        MS_TRY(queue_best(self, &part, records, error));
        MS_TRY(download(self, buffer<ms_best>(self, RESULTS),
                        part.shape.motifs * records.count * sizeof *best,
                        best + first * records.count, error));
    }
    return MS_OK;
}
