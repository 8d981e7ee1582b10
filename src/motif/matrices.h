/* Theta, and the two kinds of score table made from it. They are different types, so that a kernel
 * cannot be given the wrong one. All keep their memory from one use to the next, and a zeroed one
 * is empty. */
#ifndef MS_MOTIF_MATRICES_H
#define MS_MOTIF_MATRICES_H

#include "base/pool.h"
#include "motif/motifs.h"

#define MS_EPSILON 1e-7

/* Above this, a cell would not fit the kernels' integers. */
#define MS_LARGEST_THETA 1e30

/* Motif i has the columns from starts[i] to starts[i + 1], and a column has four values. */
typedef struct {
    MS_ARRAY(int64_t) starts;
    MS_ARRAY(double) values;
} ms_thetas;

static inline int64_t ms_theta_count(const ms_thetas *thetas)
{
    return MS_MAX(thetas->starts.count - 1, 0);
}

static inline int ms_theta_width(const ms_thetas *thetas, int64_t motif)
{
    return (int)(thetas->starts.at[motif + 1] - thetas->starts.at[motif]);
}

static inline double *ms_theta(const ms_thetas *thetas, int64_t motif)
{
    return thetas->values.at + 4 * thetas->starts.at[motif];
}

static inline void ms_thetas_clear(ms_thetas *thetas)
{
    thetas->starts.count = thetas->values.count = 0;
}

/* Appends a motif, whose values the caller fills in through ms_theta. */
ms_status ms_thetas_add(ms_thetas *thetas, int width, ms_error *error);
/* Appends a motif with these values. */
ms_status ms_thetas_add_copy(ms_thetas *thetas, const ms_column *theta, int width, ms_error *error);

ms_status ms_thetas_from_motifs(ms_thetas *thetas, const ms_motifs *motifs, double pseudocount,
                                const double b0[4], ms_error *error);
void ms_thetas_free(ms_thetas *thetas);

/* Where the tables of some motifs lie. A *matrix* is one strand of a motif: its number is
 * motif * strands + strand, and strand 1 is the reverse complement of strand 0. */
typedef struct {
    int64_t motifs;
    int strands;
    const int64_t *starts; /* as in ms_thetas, which must outlive the tables */
} ms_shape;

static inline int64_t ms_matrix_count(const ms_shape *shape)
{
    return shape->motifs * shape->strands;
}

static inline int ms_motif_width(const ms_shape *shape, int64_t motif)
{
    return (int)(shape->starts[motif + 1] - shape->starts[motif]);
}

/* Strands are 1 or 2, so a shift and a mask divide by them. */
static inline int64_t ms_motif_of(const ms_shape *shape, int64_t matrix)
{
    return matrix >> (shape->strands - 1);
}

static inline int ms_strand_of(const ms_shape *shape, int64_t matrix)
{
    return (int)(matrix & (shape->strands - 1));
}

static inline int ms_matrix_width(const ms_shape *shape, int64_t matrix)
{
    return ms_motif_width(shape, ms_motif_of(shape, matrix));
}

/* The index of the matrix's first cell; `matrix` may be the matrix count. Cells run as
 * [column][base]. */
static inline int64_t ms_matrix_offset(const ms_shape *shape, int64_t matrix)
{
    const int64_t before = shape->starts[ms_motif_of(shape, matrix)] * shape->strands;
    return 4 * (before + (ms_strand_of(shape, matrix) ? ms_matrix_width(shape, matrix) : 0));
}

/* ---- Fixed precision: best windows, hits and fitness ---- */

/* Integer matrices, as the kernels take them. A score must fit 23 bits and a sign, and the cells of
 * a column lie within 29,000 of each other; any theta and background give that. */
typedef struct {
    ms_shape shape;
    const int32_t *cells;
} ms_matrices;

static inline const int32_t *ms_matrix_cells(const ms_matrices *matrices, int64_t matrix)
{
    return matrices->cells + ms_matrix_offset(&matrices->shape, matrix);
}

static inline int32_t ms_column_best(const int32_t *column)
{
    return MS_MAX(MS_MAX(column[0], column[1]), MS_MAX(column[2], column[3]));
}

/* The highest and the lowest score that a matrix can give. */
int32_t ms_best_possible(const int32_t *cells, int width);
int32_t ms_worst_possible(const int32_t *cells, int width);

/* Some consecutive motifs of a set. */
static inline ms_matrices ms_matrices_part(const ms_matrices *matrices, int64_t first,
                                           int64_t count)
{
    const ms_shape shape = {count, matrices->shape.strands, matrices->shape.starts + first};
    return (ms_matrices){shape, matrices->cells};
}

typedef struct {
    ms_matrices matrices;
    MS_ARRAY(int32_t) storage;
} ms_fixed_tables;

/* A cell is rint(256 ln(theta / b0 + 1e-7)). */
ms_status ms_fixed_tables_build(ms_fixed_tables *tables, const ms_thetas *thetas,
                                const double b0[4], int strands, ms_pool *pool, ms_error *error);
void ms_fixed_tables_free(ms_fixed_tables *tables);

/* ---- Float precision: every window's score, and occupancy ---- */

/* A float sum of logarithms loses too much where terms cancel, so the kernels never form one.
 * Under an order-0 background, a matrix up to MS_WIDEST_SUMMED adds integer logarithms with
 * MS_FINE_BITS binary places. Any other multiplies its factors and takes one logarithm. */
enum { MS_WIDEST_SUMMED = 64, MS_FINE_BITS = 20 };

typedef union {
    int32_t fine; /* rint(2^20 ln(ratio + 1e-7)), where the matrix is summed */
    float ratio;
} ms_float_cell;

typedef struct {
    ms_shape shape;
    bool by_position; /* the sequences bring 1 / b, and a ratio is theta itself, not theta / b0 */
    bool extreme;     /* a ratio is too large for the fast kernels */
    MS_ARRAY(double) ratios; /* for the reference */
    MS_ARRAY(ms_float_cell) cells;
} ms_float_tables;

static inline bool ms_is_summed(const ms_float_tables *tables, int width)
{
    return !tables->by_position && width <= MS_WIDEST_SUMMED;
}

/* `b0` is NULL where the background goes by position. */
ms_status ms_float_tables_build(ms_float_tables *tables, const ms_thetas *thetas, const double *b0,
                                int strands, ms_error *error);
void ms_float_tables_free(ms_float_tables *tables);

#endif
