#include "api/batch.h"

#include "api/arrays.h"

#include <math.h>
#include <string.h>

enum { CANDIDATES_PER_TASK = 64, CELLS_PER_TASK = 4096 };

void motifscan_population_init(motifscan_population *population, size_t size, const void *genes,
                               motifscan_type type, int64_t count, int32_t width)
{
    const motifscan_population array = {.genes = genes,
                                        .type = type,
                                        .width = width,
                                        .count = count,
                                        .candidate_stride = 4 * (int64_t)width,
                                        .column_stride = 4,
                                        .base_stride = 1};
    ms_struct_give(population, size, &array, sizeof array);
}

/* ---- Reading genes ---- */

typedef struct {
    ms_batch *batch;
    motifscan_population genes;
} reading;

/* Logits that have no softmax give NaN. */
static void take_softmax(double *column)
{
    const double top = MS_MAX(MS_MAX(column[0], column[1]), MS_MAX(column[2], column[3]));
    for (int base = 0; base < 4; base++)
        column[base] = exp(column[base] - top);
    const double sum = ms_column_sum(column);
    for (int base = 0; base < 4; base++)
        column[base] /= sum;
}

/* Gives the column's faults. */
static unsigned read_column(const motifscan_population *genes, int64_t index, double *column)
{
    for (int base = 0; base < 4; base++)
        column[base] = ms_element(genes->genes, genes->type, index + base * genes->base_stride);
    if (genes->scale == MOTIFSCAN_LOGITS)
        take_softmax(column);
    bool fit = true;
    for (int base = 0; base < 4; base++)
        fit &= column[base] >= 0 && column[base] <= MS_LARGEST_THETA;
    return !fit ? MS_BAD_GENE : ms_column_sum(column) == 0 ? MS_EMPTY_COLUMN : 0;
}

static void read_candidates(void *context, int64_t task, int worker)
{
    (void)worker;
    const reading *job = context;
    const motifscan_population *genes = &job->genes;
    const int64_t end = MS_MIN((task + 1) * CANDIDATES_PER_TASK, genes->count);
    for (int64_t i = task * CANDIDATES_PER_TASK; i < end; i++) {
        double *theta = ms_theta(&job->batch->thetas, i);
        const int64_t width = ms_theta_width(&job->batch->thetas, i);
        unsigned faults = 0;
        for (int64_t k = 0; k < width; k++)
            faults |= read_column(genes, i * genes->candidate_stride + k * genes->column_stride,
                                  theta + 4 * k);
        for (int64_t k = 0; faults & MS_BAD_GENE && k < 4 * width; k++)
            theta[k] = 0.25;
        job->batch->faults.at[i] = (uint8_t)faults;
    }
}

static ms_status check_genes(const motifscan_population *genes, ms_error *error)
{
    MS_TRY(ms_check_real(genes->type, "genes", error));
    if (genes->scale != MOTIFSCAN_PROBABILITIES && genes->scale != MOTIFSCAN_LOGITS)
        return MS_FAIL(error, ARGUMENT,
                       "the genes' scale is neither MOTIFSCAN_PROBABILITIES nor MOTIFSCAN_LOGITS");
    if (genes->count < 0 || genes->count > MS_MAX_MOTIFS)
        return MS_FAIL(error, ARGUMENT, "a population has from 0 to %d candidates, not %lld",
                       MS_MAX_MOTIFS, (long long)genes->count);
    if (genes->count > 0 && !genes->genes)
        return MS_FAIL(error, ARGUMENT, "the population's genes are NULL");
    return MS_OK;
}

static ms_status shape_thetas(ms_thetas *thetas, const motifscan_population *genes, ms_error *error)
{
    ms_thetas_clear(thetas);
    for (int64_t i = 0; i < genes->count; i++) {
        const int32_t width = genes->widths ? genes->widths[i] : genes->width;
        if (width < 1 || width > MS_MAX_WIDTH)
            return MS_FAIL(error, ARGUMENT,
                           "candidate %lld has a width of %d; it must be from 1 to %d",
                           (long long)i, width, MS_MAX_WIDTH);
        MS_TRY(ms_thetas_add(thetas, width, error));
    }
    return MS_OK;
}

ms_status ms_batch_take(const motifscan_population *population, ms_batch *own, ms_pool *pool,
                        ms_batch **batch, ms_error *error)
{
    reading job = {.batch = own};
    MS_TRY(ms_struct_take(&job.genes, sizeof job.genes, population, "motifscan_population", error));
    *batch = job.genes.prepared ? job.genes.prepared : own;
    if (job.genes.prepared)
        return MS_OK;
    own->fixed_key.strands = own->float_key.strands = 0;
    MS_TRY(check_genes(&job.genes, error));
    MS_TRY(shape_thetas(&own->thetas, &job.genes, error));
    MS_TRY(MS_RESERVE(own->faults, job.genes.count, error));
    ms_pool_run(pool, ms_divide_up(job.genes.count, CANDIDATES_PER_TASK), read_candidates, &job);
    return MS_OK;
}

void ms_batch_free(ms_batch *batch)
{
    ms_thetas_free(&batch->thetas);
    ms_thetas_free(&batch->scaled);
    ms_fixed_tables_free(&batch->fixed_tables);
    ms_float_tables_free(&batch->float_tables);
    free(batch->faults.at);
}

/* ---- Tables ---- */

static ms_table_key key_of(const double *b0, int strands, bool scaled)
{
    ms_table_key key = {.strands = strands, .scaled = scaled, .by_position = !b0};
    if (b0)
        memcpy(key.b0, b0, sizeof key.b0);
    return key;
}

static bool keys_match(const ms_table_key *one, const ms_table_key *other)
{
    bool same = one->strands == other->strands && one->scaled == other->scaled &&
                one->by_position == other->by_position;
    for (int base = 0; base < 4; base++)
        same &= one->b0[base] == other->b0[base];
    return same;
}

static void scale_task(void *context, int64_t task, int worker)
{
    (void)worker;
    const ms_batch *batch = context;
    const int64_t end = MS_MIN((task + 1) * CELLS_PER_TASK, batch->thetas.values.count);
    for (int64_t i = task * CELLS_PER_TASK; i < end; i += 4) {
        const double *column = batch->thetas.values.at + i, sum = ms_column_sum(column);
        for (int base = 0; base < 4; base++)
            batch->scaled.values.at[i + base] = column[base] / (sum > 0 ? sum : 1);
    }
}

static ms_status scale_columns(ms_batch *batch, ms_pool *pool, ms_error *error)
{
    ms_thetas_clear(&batch->scaled);
    for (int64_t i = 0; i < ms_batch_count(batch); i++)
        MS_TRY(ms_thetas_add(&batch->scaled, ms_theta_width(&batch->thetas, i), error));
    ms_pool_run(pool, ms_divide_up(batch->thetas.values.count, CELLS_PER_TASK), scale_task, batch);
    return MS_OK;
}

ms_status ms_batch_fix(ms_batch *batch, const double b0[4], int strands, bool scaled, ms_pool *pool,
                       ms_error *error)
{
    const ms_table_key key = key_of(b0, strands, scaled);
    if (keys_match(&key, &batch->fixed_key))
        return MS_OK;
    batch->fixed_key.strands = 0;
    if (scaled)
        MS_TRY(scale_columns(batch, pool, error));
    MS_TRY(ms_fixed_tables_build(&batch->fixed_tables, scaled ? &batch->scaled : &batch->thetas, b0,
                                 strands, pool, error));
    batch->fixed_key = key;
    return MS_OK;
}

ms_status ms_batch_float(ms_batch *batch, const double *b0, int strands, ms_error *error)
{
    const ms_table_key key = key_of(b0, strands, false);
    if (keys_match(&key, &batch->float_key))
        return MS_OK;
    batch->float_key.strands = 0;
    MS_TRY(ms_float_tables_build(&batch->float_tables, &batch->thetas, b0, strands, error));
    batch->float_key = key;
    return MS_OK;
}
