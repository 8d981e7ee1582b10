/* The tensor cores' product of bytes. Scoring is one: rows that say which base a window has at each
 * place, times a table of cells. It is in 32-bit integers, and so exact. A column takes three
 * slots, not four: its cells for C, G and T are given as differences from A's.
 *
 * A block is four warps, which must all make the same calls. Each multiplies 16 windows of its own
 * by a table of 64 matrices in shared memory, over 32 slots. A warp's threads form eight quads.
 * Member m of quad q holds
 *
 *     slots[h], slots[2 + h]   window q + 8h, in slots 4m to 4m + 3 and in the four 16 further on
 *     sums[4j + 2h + i]        window q + 8h, in matrix 8j + 2m + i
 */
#pragma once

#include "session.cuh"

enum {
    TENSOR_WARPS = 4,
    TENSOR_THREADS = TENSOR_WARPS * WARP,
    TILE_WINDOWS = 16,
    TILE_MATRICES = 64,
    TILE_SLOTS = 32,
    SUMS = TILE_WINDOWS * TILE_MATRICES / WARP,
    QUAD = 4,
};

/* In shared memory, it must lie at a multiple of 128 bytes. */
struct tile_table {
    int8_t cells[TILE_MATRICES / 8][2][8][TILE_SLOTS / 2];

    __host__ __device__ int8_t &at(int matrix, int slot)
    {
        return cells[matrix / 8][slot / 16][matrix % 8][slot % 16];
    }
};

__device__ inline int quad_of_thread()
{
    return threadIdx.x % WARP / QUAD;
}

__device__ inline int place_in_quad()
{
    return threadIdx.x % QUAD;
}

/* The warp's place in the block, in a way that tells the compiler that its threads agree. */
__device__ inline int warp_of_thread()
{
    return __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0);
}

/* Keeps a value in a register, where the compiler would work it out again in every turn of a loop.
 */
template <class T> __device__ T kept(T value)
{
    return __shfl_sync(ALL_LANES, value, threadIdx.x);
}

/* Four of the eight bytes of `low` and `high`, by the selector's low four nibbles, each below 8. It
 * is __byte_perm without that function's masking of the selector. A constant is cheaper in `high`.
 */
__device__ inline uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t selector)
{
    uint32_t picked;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(selector));
    return picked;
}

/* The packed bases from a thread's own place on, which move on by a tile's windows at a time. A
 * word is loaded a turn before it is needed. */
template <int WORDS> struct base_reader {
    const uint32_t *next;
    uint32_t words[WORDS], last, ahead;
    int shift;

    __device__ base_reader(const uint32_t *packed, unsigned position)
        : next(packed + position / 16), shift(2 * position)
    {
        last = *next++;
        ahead = *next++;
#pragma unroll
        for (int i = 0; i < WORDS; i++)
            advance();
    }

    __device__ void advance()
    {
#pragma unroll
        for (int i = 0; i + 1 < WORDS; i++)
            words[i] = words[i + 1];
        words[WORDS - 1] = __funnelshift_r(last, ahead, shift);
        last = ahead;
        ahead = *next++;
    }

    /* Sixteen of them, or as many as the words still hold. */
    __device__ uint32_t from(int offset) const
    {
        return __funnelshift_r(words[offset / 16],
                               offset / 16 + 1 < WORDS ? words[offset / 16 + 1] : 0, 2 * offset);
    }
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

/* Hopper's product runs beside the threads' own instructions, where the older one holds them up. */

/* The block calls this between writing tables and using them. */
__device__ inline void publish_tables()
{
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
}

/* Tables as the product takes them: their address, and the steps to the next 16 slots and to the
 * next 8 matrices, all in units of 16 bytes. */
struct table_place {
    uint32_t address_and_step;

    __device__ explicit table_place(const tile_table *tables)
        : address_and_step((uint32_t)__cvta_generic_to_shared(tables) >> 4 | 8 << 16)
    {
        /* This keeps the compiler from working it out again for every product. */
        address_and_step = __shfl_sync(ALL_LANES, address_and_step, 0);
    }

    __device__ uint64_t operator[](int table) const
    {
        return address_and_step + table * (uint32_t)sizeof(tile_table) / 16 | 16ULL << 32;
    }
};

#define EIGHT_SUMS(i)                                                                          \
    "+r"(sums[i]), "+r"(sums[i + 1]), "+r"(sums[i + 2]), "+r"(sums[i + 3]), "+r"(sums[i + 4]), \
        "+r"(sums[i + 5]), "+r"(sums[i + 6]), "+r"(sums[i + 7])

__device__ inline void start_product(int32_t (&sums)[SUMS], const uint32_t (&slots)[4],
                                     uint64_t description, bool adds)
{
    asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %37, 0;\n"
                 "wgmma.mma_async.sync.aligned.m64n64k32.s32.u8.s8 "
                 "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, "
                 "%18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31}, "
                 "{%32, %33, %34, %35}, %36, adds; }"
                 : EIGHT_SUMS(0), EIGHT_SUMS(8), EIGHT_SUMS(16), EIGHT_SUMS(24)
                 : "r"(slots[0]), "r"(slots[1]), "r"(slots[2]), "r"(slots[3]), "l"(description),
                   "r"((int)adds));
}

/* sums[tile] is the sum of slots[i] times tables[tile * COUNT + i]. */
template <int TILES, int COUNT>
__device__ void multiply(int32_t (&all_sums)[TILES][SUMS], uint32_t (&slots)[COUNT][4],
                         table_place tables)
{
#pragma unroll
    for (auto &each : slots) /* the empty statements keep the compiler from moving code across */
        asm volatile("" : "+r"(each[0]), "+r"(each[1]), "+r"(each[2]), "+r"(each[3]));
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int i = 0; i < TILES * COUNT; i++)
        start_product(all_sums[i / COUNT], slots[i % COUNT], tables[i], i % COUNT > 0);
    asm volatile("wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;" ::: "memory");
#pragma unroll
    for (auto &sums : all_sums)
        asm volatile("" : EIGHT_SUMS(0), EIGHT_SUMS(8), EIGHT_SUMS(16), EIGHT_SUMS(24));
}

#else

__device__ inline void publish_tables()
{
    __syncthreads();
}

using table_place = const tile_table *;

/* Eight matrices. */
__device__ inline void add_product(int32_t *sums, const uint32_t (&slots)[4], uint2 cells)
{
#if __CUDA_ARCH__ >= 800
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.u8.s8.s32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
                 : "r"(slots[0]), "r"(slots[1]), "r"(slots[2]), "r"(slots[3]), "r"(cells.x),
                   "r"(cells.y));
#else
    /* sm_75 has a product of a quarter of the size, with the same layout. */
#pragma unroll
    for (int i = 0; i < 4; i++)
        asm volatile(
            "mma.sync.aligned.m8n8k16.row.col.s32.u8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+r"(sums[i % 2 * 2]), "+r"(sums[i % 2 * 2 + 1])
            : "r"(slots[i]), "r"(i < 2 ? cells.x : cells.y));
#endif
}

template <int TILES, int COUNT>
__device__ void multiply(int32_t (&sums)[TILES][SUMS], uint32_t (&slots)[COUNT][4],
                         table_place tables)
{
#pragma unroll
    for (int i = 0; i < TILES * SUMS; i++)
        sums[i / SUMS][i % SUMS] = 0;
#pragma unroll
    for (int i = 0; i < TILES * COUNT; i++) {
        const uint32_t *own =
            reinterpret_cast<const uint32_t *>(tables[i].cells) + threadIdx.x % WARP;
#pragma unroll
        for (int j = 0; j < TILE_MATRICES / 8; j++)
            add_product(sums[i / COUNT] + 4 * j, slots[i % COUNT],
                        {own[2 * j * WARP], own[(2 * j + 1) * WARP]});
    }
}

#endif
