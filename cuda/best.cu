/* The best window of many matrices in many records, on the tensor cores.
 *
 * Matrices go in groups of 64, by width. A block keeps a group's tables in shared memory, and each
 * of its warps takes a piece, sixteen windows at a time. A cell's difference d from A's is two
 * bytes, with d = 255 * high + low, and meets a 255 and a 1 where the window has that base. Sixteen
 * columns are thus three products, one each for C, G and T. Wider matrices than 64 take a warp for
 * each piece, and plain sums. */
#include "tensor.cuh"

enum {
    GROUP = TILE_MATRICES,
    STEP = 16, /* columns */
    MOST_STEPS = 4,
    THREADS = TENSOR_THREADS,
    PLACE_BITS = 10,  /* for a start in a piece and a strand; the score fits the other 22 */
    STAGED = THREADS, /* pieces */
    LAST_PLACE = (1 << PLACE_BITS) - 1,
    MOST_RESULTS = 1 << 26, /* of a round */
    MOST_MOTIFS = 1 << 16,  /* of a round, whose cells must be countable in 31 bits */
};

struct matrix_facts {
    int32_t cells; /* the index of its first */
    int32_t motif; /* -1 for an unused place */
    int32_t width;
};

struct best_job {
    device_sequences sequences;
    const ms_piece *pieces;
    int64_t piece_count;
    ms_range records;
    ms_best *best;
    const int32_t *cells;
    int strands;
    const matrix_facts *matrices; /* from the narrowest to the widest */
    int64_t matrix_count;
};

static __device__ void record_best(ms_best *slot, bool sole, ms_best best)
{
    if (sole)
        *slot = best;
    else
        atomicMax(reinterpret_cast<unsigned long long *>(slot), (unsigned long long)best);
}

static __device__ ms_best *row_of(const best_job &job, int motif)
{
    return job.best + motif * job.records.count - job.records.first;
}

/* What a warp needs of a piece, worked out for many at once. */
struct alignas(16) staged_piece {
    const uint32_t *packed;
    int32_t shift;   /* of its first base there */
    int32_t turns;   /* of sixteen windows: the most that the block's pieces need */
    int32_t windows; /* of the group's widest matrix */
    int16_t starts, known;
    ms_best base; /* a score of 0 at the last place */
    int64_t record, position;
    bool sole;
};

/* A member of a quad has this column of each step, and the next three but one. Its bases are then
 * the low bits of four nibbles of the packed sequence. */
static __device__ int first_column_of(int member)
{
    return member / 2 * 8 + member % 2;
}

template <int STEPS> struct alignas(128) group_memory {
    tile_table tables[STEPS * 3];
    int32_t widths[GROUP], motifs[GROUP];
    int32_t scores_of_a[GROUP];                         /* which the products leave out */
    int32_t keys[TENSOR_WARPS][WARP / QUAD][GROUP + 8]; /* the 8 keep quads in different banks */
    staged_piece pieces[STAGED];

    __device__ void stage(const best_job &job, const ms_piece *from, int count, int narrowest,
                          int widest)
    {
        const ms_piece piece = from[min((int)threadIdx.x, count - 1)];
        int most = ms_piece_windows(&piece, narrowest);
        most = max(most, __shfl_xor_sync(ALL_LANES, most, 1));
        most = max(most, __shfl_xor_sync(ALL_LANES, most, 2));
        __syncthreads();
        pieces[threadIdx.x] = {job.sequences.packed + (piece.position >> 4),
                               (int)piece.position & 15,
                               (most + TILE_WINDOWS - 1) / TILE_WINDOWS,
                               ms_piece_windows(&piece, widest),
                               piece.starts,
                               piece.known,
                               ms_best_pack(0, piece.offset, 0) - LAST_PLACE,
                               piece.record,
                               piece.position,
                               piece.sole};
        __syncthreads();
    }

    __device__ void load(const best_job &job, int64_t first)
    {
        __syncthreads();
        for (int i = threadIdx.x; i < GROUP * STEP; i += THREADS) {
            const int place = i / STEP, slot = i % STEP;
            const matrix_facts matrix = first + place < job.matrix_count
                                            ? job.matrices[first + place]
                                            : matrix_facts{0, -1, 0};
            int32_t score_of_a = 0;
            for (int step = 0; step < STEPS; step++) {
                const int k = step * STEP + first_column_of(slot / 4) + slot % 4 * 2;
                const int4 column =
                    k < matrix.width ? reinterpret_cast<const int4 *>(job.cells + matrix.cells)[k]
                                     : int4{};
                const int others[] = {column.y, column.z, column.w};
                score_of_a += column.x;
                for (int base = 0; base < 3; base++) {
                    const unsigned raised = others[base] - column.x + 128 * 255 + 127;
                    tables[3 * step + base].at(place, slot) = (int8_t)(raised % 255 - 127);
                    tables[3 * step + base].at(place, STEP + slot) = (int8_t)(raised / 255 - 128);
                }
            }
            for (int lanes = STEP / 2; lanes > 0; lanes /= 2)
                score_of_a += __shfl_xor_sync(ALL_LANES, score_of_a, lanes);
            if (slot == 0) {
                widths[place] = matrix.width;
                motifs[place] = matrix.motif;
                scores_of_a[place] = score_of_a;
            }
        }
        publish_tables();
    }
};

/* One warp's search of one piece. A key is a window's score above its place, so the largest is the
 * best window. keys[2j + i] is the thread's best so far in matrix 8j + 2m + i. */
template <int STEPS, bool TERMS> struct piece_search {
    group_memory<STEPS> &group;
    const staged_piece &piece;
    const uint32_t *term_sums;
    int32_t keys[SUMS / 2];

    __device__ static void make_slots(uint32_t (&slots)[STEPS * 3][4],
                                      const base_reader<STEPS> &bases)
    {
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            const uint32_t nibbles = (bases.words[step] & 0x33333333) | 0x44444444;
#pragma unroll
            for (int i = 0; i < 3 * 4; i++) {
                const uint32_t weight = i % 4 < 2 ? 1 : 255;
                slots[3 * step + i / 4][i % 4] =
                    pick_bytes(0, weight << 8 * (1 + i / 4), nibbles >> 16 * (i % 2));
            }
        }
    }

    __device__ int32_t term_of(int window, int width) const
    {
        return TERMS ? (int32_t)(term_sums[window + width] - term_sums[window]) : 0;
    }

    __device__ static int32_t key_of(int32_t score, int window)
    {
        return score * (1 << PLACE_BITS) + LAST_PLACE - 2 * window;
    }

    /* A key is its sum times a factor, plus an addend: no more than a multiplication and half a
     * maximum for each. */
    __device__ void keep(const int32_t (&sums)[SUMS], const int32_t (&factors)[2],
                         const int32_t (&addends)[2])
    {
#pragma unroll
        for (int i = 0; i < SUMS; i++) {
            int32_t &key = keys[i / 4 * 2 + i % 2];
            key = max(key, sums[i] * factors[i / 2 % 2] + addends[i / 2 % 2]);
        }
    }

    /* For matrices of one width. A window that does not exist is multiplied away. */
    __device__ void keep_alike(const int32_t (&sums)[SUMS], int start, int width)
    {
        int32_t factors[2], addends[2];
#pragma unroll
        for (int half = 0; half < 2; half++) {
            const int window = start + 8 * half;
            factors[half] = window < piece.windows ? 1 << PLACE_BITS : 0;
            addends[half] =
                window < piece.windows ? key_of(term_of(window, width), window) : INT32_MIN;
            asm("" : "+r"(factors[half])); /* or the compiler would select each product */
        }
        keep(sums, factors, addends);
    }

    __device__ void keep_each(const int32_t (&sums)[SUMS], int start)
    {
#pragma unroll
        for (int i = 0; i < SUMS; i++) {
            const int width = group.widths[i / 4 * 8 + 2 * place_in_quad() + i % 2];
            const int window = start + i / 2 % 2 * 8;
            const int32_t here = key_of(sums[i] + term_of(window, width), window);
            int32_t &key = keys[i / 4 * 2 + i % 2];
            if (width <= (window < piece.starts ? piece.known - window : 0))
                key = max(key, here);
        }
    }

    __device__ void run(table_place tables, int narrowest, int widest)
    {
        base_reader<STEPS> bases(piece.packed,
                                 piece.shift + quad_of_thread() + first_column_of(place_in_quad()));
        const int turns = __shfl_sync(ALL_LANES, piece.turns, 0);
        const int whole_turns = TERMS ? 0 : __shfl_sync(ALL_LANES, piece.windows, 0) / TILE_WINDOWS;
        int32_t sums[1][SUMS], addend = key_of(0, quad_of_thread());
#pragma unroll
        for (int32_t &key : keys)
            key = INT32_MIN;
#pragma unroll 1
        for (int turn = 0; turn < turns; turn++, addend -= 2 * TILE_WINDOWS) {
            uint32_t slots[STEPS * 3][4];
            make_slots(slots, bases);
            bases.advance();
            multiply(sums, slots, tables);
            const int start = turn * TILE_WINDOWS + quad_of_thread();
            if (turn < whole_turns)
                keep(sums[0], {1 << PLACE_BITS, 1 << PLACE_BITS}, {addend, addend - 2 * 8});
            else if (narrowest == widest)
                keep_alike(sums[0], start, widest);
            else if (turn * TILE_WINDOWS < piece.starts)
                keep_each(sums[0], start);
        }
    }

    __device__ ms_best unpack(int32_t key) const
    {
        return key == INT32_MIN ? 0
                                : piece.base + ((ms_best)(key >> PLACE_BITS) << MS_PLACE_BITS) +
                                      (key & LAST_PLACE);
    }

    /* Each thread takes all quads' keys of two neighbouring matrices, which may be a motif's
     * strands. */
    __device__ void finish(int strands, ms_best *const (&rows)[2], int warp)
    {
        const int own = 2 * (threadIdx.x % WARP);
        __syncwarp();
#pragma unroll
        for (int j = 0; j < GROUP / 8; j++)
            *reinterpret_cast<int2 *>(
                &group.keys[warp][quad_of_thread()][8 * j + 2 * place_in_quad()]) = {
                keys[2 * j], keys[2 * j + 1]};
        __syncwarp();
        int32_t tops[2] = {INT32_MIN, INT32_MIN};
#pragma unroll
        for (int quad = 0; quad < WARP / QUAD; quad++) {
            const int2 pair = *reinterpret_cast<const int2 *>(&group.keys[warp][quad][own]);
            tops[0] = max(tops[0], pair.x);
            tops[1] = max(tops[1], pair.y);
        }
#pragma unroll
        for (int i = 0; i < 2; i++)
            if (tops[i] != INT32_MIN)
                tops[i] += group.scores_of_a[own + i] * (1 << PLACE_BITS) - (i & (strands - 1));
        if (rows[0])
            record_best(rows[0] + piece.record, piece.sole,
                        unpack(strands == 2 ? max(tops[0], tops[1]) : tops[0]));
        if (rows[1])
            record_best(rows[1] + piece.record, piece.sole, unpack(tops[1]));
    }
};

/* Some pieces against the loaded group, a piece for each warp at a time. A warp that has none
 * repeats the last, and keeps nothing. */
template <int STEPS, bool TERMS>
static __device__ void search_pieces(const best_job &job, group_memory<STEPS> &group,
                                     const ms_piece *pieces, int count, int narrowest, int widest)
{
    const int warp = warp_of_thread();
    const table_place tables(group.tables);
    ms_best *rows[2]; /* NULL where the thread's matrix has no result of its own */
    for (int i = 0; i < 2; i++) {
        const int motif = group.motifs[2 * (threadIdx.x % WARP) + i];
        rows[i] = motif >= 0 && i + job.strands <= 2 ? row_of(job, motif) : NULL;
    }
    for (int first = 0; first < count; first += TENSOR_WARPS) {
        if (first % STAGED == 0)
            group.stage(job, pieces + first, count - first, narrowest, widest);
        const staged_piece &piece = group.pieces[first % STAGED + warp];
        piece_search<STEPS, TERMS> search = {
            group, piece, TERMS ? job.sequences.term_sums + piece.position : NULL, {}};
        search.run(tables, narrowest, widest);
        if (first + warp < count)
            search.finish(job.strands, rows, warp);
    }
}

/* Every group has every piece to do. Laid end to end and cut evenly among the blocks, that gives a
 * block few groups to load. */
template <int STEPS, bool TERMS>
static __global__ void __launch_bounds__(THREADS, STEPS > 2              ? 3
                                                  : STEPS == 1 && !TERMS ? 5
                                                                         : 4)
    search_groups(best_job job)
{
    __shared__ group_memory<STEPS> group;
    const int64_t items = (job.matrix_count + GROUP - 1) / GROUP * job.piece_count;
    const int64_t share =
        (items + TENSOR_WARPS * gridDim.x - 1) / (TENSOR_WARPS * gridDim.x) * TENSOR_WARPS;
    const int64_t end = min((blockIdx.x + 1) * share, items);
    for (int64_t item = blockIdx.x * share, count; item < end; item += count) {
        const int64_t first = item / job.piece_count * GROUP, piece = item % job.piece_count;
        count = min(min(end - item, job.piece_count - piece), (int64_t)1 << 30);
        group.load(job, first);
        search_pieces<STEPS, TERMS>(job, group, job.pieces + piece, (int)count,
                                    job.matrices[first].width,
                                    job.matrices[min(first + GROUP, job.matrix_count) - 1].width);
    }
}

static __global__ void search_wide(best_job job)
{
    GRID_STRIDE (i, job.matrix_count / job.strands * job.piece_count * WARP) {
        const matrix_facts *strands = job.matrices + i / WARP / job.piece_count * job.strands;
        const ms_piece piece = job.pieces[i / WARP % job.piece_count];
        unsigned long long best = 0;
        for (int strand = 0; strand < job.strands; strand++)
            best = max(best,
                       (unsigned long long)ms_piece_best(
                           &piece, threadIdx.x % WARP, WARP, job.cells + strands[strand].cells,
                           strands->width, strand, job.sequences.codes, job.sequences.term_sums));
        for (int step = WARP / 2; step > 0; step /= 2)
            best = max(best, __shfl_xor_sync(ALL_LANES, best, step));
        if (threadIdx.x % WARP == 0)
            record_best(row_of(job, strands->motif) + piece.record, piece.sole, best);
    }
}

/* ---- The host's part ---- */

static int32_t first_cell(const ms_shape *shape, int64_t matrix)
{
    return (int32_t)(ms_matrix_offset(shape, matrix) - ms_matrix_offset(shape, 0));
}

/* Lists the matrices by width in the host's scratch space, and uploads the list and the cells. */
static ms_status upload_matrices(session *self, const ms_matrices *matrices, ms_error *error)
{
    const ms_shape *shape = &matrices->shape;
    const int64_t count = ms_matrix_count(shape);
    MS_TRY(MS_RESERVE(self->order, shape->motifs, error));
    MS_TRY(MS_RESERVE(self->host_scratch, count * (int64_t)sizeof(matrix_facts), error));
    ms_order_by_width(shape, self->order.at);
    matrix_facts *list = reinterpret_cast<matrix_facts *>(self->host_scratch.at);
    for (int64_t i = 0; i < count; i++) {
        const int32_t motif = self->order.at[ms_motif_of(shape, i)];
        list[i] = {first_cell(shape, (int64_t)motif * shape->strands + ms_strand_of(shape, i)),
                   motif, ms_motif_width(shape, motif)};
    }
    MS_TRY(upload(self, MATRICES, list, count * sizeof *list, error));
    return upload(self, CELLS, ms_matrix_cells(matrices, 0),
                  first_cell(shape, count) * sizeof(int32_t), error);
}

static int steps_of(const matrix_facts &matrix)
{
    return (int)MS_MIN(ms_divide_up(matrix.width, STEP), (int64_t)MOST_STEPS + 1);
}

/* The job's matrices take no more than so many steps. */
static ms_status launch(session *self, const best_job &job, int steps, ms_error *error)
{
    static void (*const kernels[MOST_STEPS + 1][2])(best_job) = {
        {search_groups<1, false>, search_groups<1, true>},
        {search_groups<2, false>, search_groups<2, true>},
        {search_groups<3, false>, search_groups<3, true>},
        {search_groups<4, false>, search_groups<4, true>},
        {search_wide, search_wide}};
    const auto kernel = kernels[steps - 1][job.sequences.term_sums != NULL];
    const int64_t units = ms_divide_up(job.matrix_count, steps > MOST_STEPS ? job.strands : GROUP);
    int blocks;
    MS_TRY(grid_for(self, (const void *)kernel, THREADS, units * job.piece_count * WARP, &blocks,
                    error));
    kernel<<<blocks, THREADS, 0, self->stream>>>(job);
    return MS_OK;
}

ms_status queue_best(session *self, const ms_matrices *matrices, ms_range records, ms_error *error)
{
    const int64_t bytes = matrices->shape.motifs * records.count * sizeof(ms_best);
    MS_TRY(need_pieces(self, error));
    MS_TRY(reserve_bytes(self, RESULTS, bytes, error));
    if (!self->pieces.all_sole)
        CUDA_TRY(cudaMemsetAsync(buffer<void>(self, RESULTS), 0, bytes, self->stream),
                 "clearing results");
    const ms_range pieces = ms_pieces_of(&self->pieces, records);
    if (pieces.count == 0)
        return MS_OK;
    MS_TRY(upload_matrices(self, matrices, error));
    const matrix_facts *list = reinterpret_cast<const matrix_facts *>(self->host_scratch.at);
    /* From the widest down, so that narrower matrices fill a launch's last group. */
    for (int64_t end = ms_matrix_count(&matrices->shape), first; end > 0; end = first) {
        const int steps = steps_of(list[end - 1]);
        for (first = end; first > 0 && steps_of(list[first - 1]) == steps;)
            first--;
        if (steps <= MOST_STEPS)
            first = MS_MAX(end - ms_divide_up(end - first, GROUP) * GROUP, (int64_t)0);
        const best_job job = {self->sequences,
                              buffer<ms_piece>(self, PIECES) + pieces.first,
                              pieces.count,
                              records,
                              buffer<ms_best>(self, RESULTS),
                              buffer<int32_t>(self, CELLS),
                              matrices->shape.strands,
                              buffer<matrix_facts>(self, MATRICES) + first,
                              end - first};
        MS_TRY(launch(self, job, steps, error));
    }
    return MS_OK;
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
