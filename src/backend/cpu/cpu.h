/* The back end for the CPU's vector units: it divides a call into tasks for the pool, and leaves
 * the inner loops to an ms_simd. */
#ifndef MS_BACKEND_CPU_CPU_H
#define MS_BACKEND_CPU_CPU_H

#include "backend/pieces.h"
#include "backend/simd/simd.h"

/* One thread's scratch space. */
typedef struct {
    void *table;              /* of sums or of a group, on a cache line's boundary */
    const void *table_source; /* the cells behind a table of sums; NULL between calls */
    uint16_t *rows;           /* a block's words */
    int64_t rows_block;       /* that block; -1 between calls */
    uint32_t *histogram;
} ms_cpu_worker;

/* Matrices that the best-window kernel takes together. */
typedef struct {
    int32_t first, count; /* motifs, as places in `order` */
    bool in_lanes;        /* otherwise there is one, whose windows fill the vectors */
} ms_cpu_group;

typedef struct {
    ms_backend base;
    const ms_simd *simd;
    ms_cpu_worker *workers;
    int64_t table_bytes; /* of each worker's table */
    ms_pieces pieces;
    MS_ARRAY(int64_t) blocks; /* each one's first piece, and then the end */
    MS_ARRAY(int32_t) order;
    MS_ARRAY(ms_cpu_group) groups;
    MS_ARRAY(ms_best) best; /* for the calls that only reduce it */
    ms_hit_scratch *hit_scratch;
} ms_cpu;

enum { MS_BLOCK_POSITIONS = 1 << 16, MS_HISTOGRAM_BINS = 1 << 14 };

ms_status ms_cpu_open(const ms_simd *simd, ms_pool *pool, ms_backend **backend, ms_error *error);

/* Makes every worker ready for a call on these motifs. */
ms_status ms_cpu_prepare_workers(ms_cpu *cpu, const ms_shape *shape, ms_error *error);

/* The worker's table of sums for these cells, built unless it is there. */
const int32_t *ms_cpu_sum_table(const ms_cpu *cpu, ms_cpu_worker *worker, const void *cells,
                                int width);

/* The end of the pieces from `first` on whose windows start within one tile, and that tile's size.
 */
int64_t ms_cpu_tile_end(const ms_piece *pieces, int64_t first, int64_t end, int *positions);

/* Into how many tasks to divide so many scores: one where waking a thread would not pay. */
int64_t ms_cpu_tasks_for(const ms_cpu *cpu, double scores);

ms_status ms_cpu_windows(ms_backend *backend, const ms_float_tables *tables, ms_range records,
                         const motifscan_scores *scores, ms_error *error);
ms_status ms_cpu_occupancy(ms_backend *backend, const ms_float_tables *tables, ms_mass *masses,
                           ms_error *error);
ms_status ms_cpu_best(ms_backend *backend, const ms_matrices *matrices, ms_range records,
                      ms_best *best, ms_error *error);
ms_status ms_cpu_wins(ms_backend *backend, const ms_matrices *matrices, int64_t positives,
                      uint64_t *doubled_wins, ms_error *error);

#endif
