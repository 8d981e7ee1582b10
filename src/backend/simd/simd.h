/* The inner loops of the CPU back end. Their one text, in kernels_*.h, is built for each
 * instruction set, and the best that the processor has is chosen at run time. */
#ifndef MS_BACKEND_SIMD_SIMD_H
#define MS_BACKEND_SIMD_SIMD_H

#include "backend/backend.h"

enum {
    MS_WIDEST_VECTOR = 64, /* bytes */
    MS_TILE = 1024,        /* the most windows in a call that scores them all */
    MS_TILE_SLACK = 64,    /* such a call may write this many more, unless it has a whole tile */
    MS_WORD_BASES = 4,     /* tables are indexed by words of this many bases */
    MS_WORDS = 256,
    MS_MOST_LANES = MS_WIDEST_VECTOR / 2,
};

/* The 32-bit numbers in a table of sums, for any instruction set. */
static inline int64_t ms_sum_table_size(int width)
{
    return (int64_t)MS_WORDS * (width + MS_WIDEST_VECTOR / 2 + MS_WORD_BASES);
}

/* One 16-bit number for each matrix of a group. */
typedef struct {
    _Alignas(MS_WIDEST_VECTOR) uint16_t lane[MS_MOST_LANES];
} ms_lanes;

typedef struct ms_hit_scratch ms_hit_scratch;

typedef struct {
    const char *name;
    int lanes; /* matrices in a group */

    /* One matrix, many windows at a time. Scores of windows with unknown bases mean nothing. */
    void (*build_sums)(const int32_t *cells, int width, int32_t *table);
    void (*fixed_sums)(const int32_t *table, int width, const uint8_t *codes, int count,
                       int32_t *sums);
    void (*fine_sums)(const int32_t *table, int width, const uint8_t *codes, int count,
                      float *scores);
    /* `inverse` is NULL where the ratios already hold the background. */
    void (*products)(const ms_float_cell *cells, int width, const uint8_t *codes,
                     const float *inverse, int count, float *scores);
    ms_mass (*mass)(const float *scores, int count);
    /* Adds the windows' fixed terms, if there are any, and gives the first of the highest sums. */
    int (*top)(int32_t *sums, const uint32_t *term_sums, int width, int count);

    /* A group of matrices, one window at a time. `rows` is each position's word, as a byte offset
     * into a table; `penalties` is [column][base]. */
    void (*list_rows)(const uint8_t *codes, int64_t count, uint16_t *rows);
    void (*build_group)(const ms_lanes *penalties, int words, void *table);
    /* The least depth of each lane's first `windows`, and its first place. All lanes have at least
     * `fewest` and at most `most`. A depth of 65535 stands for that or more. */
    void (*search_group)(const void *table, int words, const uint16_t *rows,
                         const ms_lanes *windows, int fewest, int most, ms_lanes *depths,
                         ms_lanes *places);

    /* As the back end's call. The scratch space is reserved for these positions. */
    void (*hits)(const ms_hit_plan *plan, const uint8_t *codes, int count, ms_hit_scratch *scratch,
                 ms_hits *hits);
} ms_simd;

typedef struct {
    const char *name;
    const ms_simd *kernels; /* NULL for "scalar", and where the path cannot run */
    const char *obstacle;   /* why it cannot run here, or NULL */
} ms_simd_path;

enum { MS_SIMD_PATHS = 4 };

/* Every path that MOTIFSCAN_SIMD can name. Of those that can run, the last is the fastest. */
void ms_simd_list(ms_simd_path paths[MS_SIMD_PATHS]);

/* The path that MOTIFSCAN_SIMD names, or else the fastest. */
ms_status ms_simd_choose(ms_simd_path *path, ms_error *error);

#endif
