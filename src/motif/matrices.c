#include "motif/matrices.h"

#include "sequence/background.h"

#include <math.h>
#include <string.h>

enum { MOTIFS_PER_TASK = 32 };

/* With factors up to this, 64 fine logarithms fit 31 bits, and four factors fit a float. */
static const double LARGEST_FAST_FACTOR = 1e9;

ms_status ms_thetas_add(ms_thetas *thetas, int width, ms_error *error)
{
    if (thetas->starts.count == 0)
        MS_TRY_APPEND(thetas->starts, 0, error);
    MS_TRY(MS_RESERVE(thetas->values, thetas->values.count + 4 * (int64_t)width, error));
    MS_TRY_APPEND(thetas->starts, thetas->values.count / 4 + width, error);
    thetas->values.count += 4 * (int64_t)width;
    return MS_OK;
}

ms_status ms_thetas_add_copy(ms_thetas *thetas, const ms_column *theta, int width, ms_error *error)
{
    MS_TRY(ms_thetas_add(thetas, width, error));
    memcpy(ms_theta(thetas, ms_theta_count(thetas) - 1), theta, width * sizeof *theta);
    return MS_OK;
}

ms_status ms_thetas_from_motifs(ms_thetas *thetas, const ms_motifs *motifs, double pseudocount,
                                const double b0[4], ms_error *error)
{
    ms_thetas_clear(thetas);
    for (int64_t i = 0; i < motifs->count; i++) {
        MS_TRY(ms_thetas_add(thetas, motifs->at[i].width, error));
        ms_motif_theta(&motifs->at[i], pseudocount, b0, ms_theta(thetas, i));
    }
    return MS_OK;
}

void ms_thetas_free(ms_thetas *thetas)
{
    free(thetas->starts.at);
    free(thetas->values.at);
    *thetas = (ms_thetas){0};
}

int32_t ms_best_possible(const int32_t *cells, int width)
{
    int32_t sum = 0;
    for (int k = 0; k < width; k++, cells += 4)
        sum += ms_column_best(cells);
    return sum;
}

int32_t ms_worst_possible(const int32_t *cells, int width)
{
    int32_t sum = 0;
    for (int k = 0; k < width; k++, cells += 4)
        sum += MS_MIN(MS_MIN(cells[0], cells[1]), MS_MIN(cells[2], cells[3]));
    return sum;
}

static ms_shape shape_of(const ms_thetas *thetas, int strands)
{
    return (ms_shape){ms_theta_count(thetas), strands, thetas->starts.at};
}

typedef struct {
    ms_fixed_tables *tables;
    const ms_thetas *thetas;
    const double *b0;
} fixed_job;

/* Cells in reverse order are the reverse complement, here and in the float tables. */
static void build_fixed(void *context, int64_t task, int worker)
{
    (void)worker;
    const fixed_job *job = context;
    const ms_shape *shape = &job->tables->matrices.shape;
    const int64_t end = MS_MIN((task + 1) * MOTIFS_PER_TASK, shape->motifs);
    for (int64_t motif = task * MOTIFS_PER_TASK; motif < end; motif++) {
        const double *theta = ms_theta(job->thetas, motif);
        const int count = 4 * ms_motif_width(shape, motif);
        int32_t *cells = job->tables->storage.at + ms_matrix_offset(shape, motif * shape->strands);
        for (int i = 0; i < count; i++)
            cells[i] =
                (int32_t)lrint(MS_UNITS_PER_NAT * log(theta[i] / job->b0[i % 4] + MS_EPSILON));
        for (int i = 0; shape->strands == 2 && i < count; i++)
            cells[2 * count - 1 - i] = cells[i];
    }
}

ms_status ms_fixed_tables_build(ms_fixed_tables *tables, const ms_thetas *thetas,
                                const double b0[4], int strands, ms_pool *pool, ms_error *error)
{
    MS_TRY(MS_RESERVE(tables->storage, thetas->values.count * strands, error));
    tables->matrices = (ms_matrices){shape_of(thetas, strands), tables->storage.at};
    fixed_job job = {tables, thetas, b0};
    ms_pool_run(pool, ms_divide_up(ms_theta_count(thetas), MOTIFS_PER_TASK), build_fixed, &job);
    return MS_OK;
}

void ms_fixed_tables_free(ms_fixed_tables *tables)
{
    free(tables->storage.at);
    *tables = (ms_fixed_tables){0};
}

static void build_float(ms_float_tables *tables, int64_t motif, const double *theta,
                        const double *b0)
{
    const ms_shape *shape = &tables->shape;
    const int width = ms_motif_width(shape, motif), count = 4 * width;
    const int64_t offset = ms_matrix_offset(shape, motif * shape->strands);
    const double largest = LARGEST_FAST_FACTOR * (b0 ? 1 : MS_LOWEST_BACKGROUND);
    double *ratios = tables->ratios.at + offset;
    ms_float_cell *cells = tables->cells.at + offset;
    for (int i = 0; i < count; i++) {
        ratios[i] = b0 ? theta[i] / b0[i % 4] : theta[i];
        tables->extreme |= ratios[i] > largest;
        if (ms_is_summed(tables, width))
            cells[i].fine = (int32_t)lrint((1 << MS_FINE_BITS) * log(ratios[i] + MS_EPSILON));
        else
            cells[i].ratio = (float)ratios[i];
    }
    for (int i = 0; shape->strands == 2 && i < count; i++) {
        ratios[2 * count - 1 - i] = ratios[i];
        cells[2 * count - 1 - i] = cells[i];
    }
}

ms_status ms_float_tables_build(ms_float_tables *tables, const ms_thetas *thetas, const double *b0,
                                int strands, ms_error *error)
{
    MS_TRY(MS_RESERVE(tables->ratios, thetas->values.count * strands, error));
    MS_TRY(MS_RESERVE(tables->cells, thetas->values.count * strands, error));
    tables->shape = shape_of(thetas, strands);
    tables->by_position = !b0;
    tables->extreme = false;
    for (int64_t motif = 0; motif < tables->shape.motifs; motif++)
        build_float(tables, motif, ms_theta(thetas, motif), b0);
    return MS_OK;
}

void ms_float_tables_free(ms_float_tables *tables)
{
    free(tables->ratios.at);
    free(tables->cells.at);
    *tables = (ms_float_tables){0};
}
