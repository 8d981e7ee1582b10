/* Scoring a caller's population through a handle. */
#include "api/handle.h"

enum { MOST_BEST_AT_ONCE = 1 << 24, RESULTS_PER_TASK = 1 << 15, CANDIDATES_PER_TASK = 64 };

static const double UNIFORM[4] = {0.25, 0.25, 0.25, 0.25};

void motifscan_population_init(motifscan_population *population, size_t size, const void *genes,
                               motifscan_real type, int64_t count, int32_t width)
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

void motifscan_scores_init(motifscan_scores *scores, size_t size, void *values, motifscan_real type,
                           int32_t strands, int64_t positions)
{
    const motifscan_scores array = {.values = values,
                                    .type = type,
                                    .candidate_stride = strands * positions,
                                    .strand_stride = positions,
                                    .position_stride = 1};
    ms_struct_give(scores, size, &array, sizeof array);
}

static ms_status check_type(motifscan_real type, const char *what, ms_error *error)
{
    if (type == MOTIFSCAN_DOUBLE || type == MOTIFSCAN_FLOAT)
        return MS_OK;
    return MS_FAIL(error, ARGUMENT,
                   "the type of the %s is neither MOTIFSCAN_DOUBLE nor MOTIFSCAN_FLOAT", what);
}

typedef struct {
    motifscan_handle *handle;
    motifscan_population genes;
    bool normalise;
} reading;

/* Copies one column, and says whether it can be scored. */
static bool read_column(const reading *job, int64_t index, double *column)
{
    const motifscan_population *genes = &job->genes;
    bool fit = true;
    for (int base = 0; base < 4; base++, index += genes->base_stride) {
        column[base] = genes->type == MOTIFSCAN_FLOAT ? ((const float *)genes->genes)[index]
                                                      : ((const double *)genes->genes)[index];
        fit &= column[base] >= 0 && (job->normalise || column[base] <= MS_LARGEST_THETA);
    }
    if (!job->normalise)
        return fit;
    const double sum = ms_column_sum(column);
    fit &= sum > 0 && isfinite(sum);
    for (int base = 0; base < 4; base++)
        column[base] = fit ? column[base] / sum : 0.25;
    return fit;
}

static void read_candidates(void *context, int64_t task, int worker)
{
    (void)worker;
    const reading *job = context;
    const ms_thetas *thetas = &job->handle->thetas;
    for (int64_t i = task * CANDIDATES_PER_TASK;
         i < MS_MIN((task + 1) * CANDIDATES_PER_TASK, job->genes.count); i++) {
        bool fit = true;
        for (int64_t k = 0; k < ms_theta_width(thetas, i); k++)
            fit &= read_column(job, i * job->genes.candidate_stride + k * job->genes.column_stride,
                               ms_theta(thetas, i) + 4 * k);
        job->handle->unfit.at[i] = !fit;
    }
}

static ms_status shape_thetas(ms_thetas *thetas, const motifscan_population *genes, ms_error *error)
{
    if (genes->count < 0 || genes->count > MS_MAX_MOTIFS)
        return MS_FAIL(error, ARGUMENT, "a population has from 0 to %d candidates, not %lld",
                       MS_MAX_MOTIFS, (long long)genes->count);
    if (genes->count > 0 && !genes->genes)
        return MS_FAIL(error, ARGUMENT, "the population's genes are NULL");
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

/* Fills the handle's thetas. With `normalise`, a bad candidate is only marked; otherwise it is an
 * error. */
static ms_status take_population(motifscan_handle *handle, const motifscan_population *population,
                                 bool normalise, ms_error *error)
{
    reading job = {.handle = handle, .normalise = normalise};
    MS_TRY(ms_struct_take(&job.genes, sizeof job.genes, population, "motifscan_population", error));
    MS_TRY(check_type(job.genes.type, "genes", error));
    MS_TRY(shape_thetas(&handle->thetas, &job.genes, error));
    MS_TRY(MS_RESERVE(handle->unfit, job.genes.count, error));
    ms_pool_run(handle->pool, ms_divide_up(job.genes.count, CANDIDATES_PER_TASK), read_candidates,
                &job);
    for (int64_t i = 0; !normalise && i < job.genes.count; i++)
        if (handle->unfit.at[i])
            return MS_FAIL(error, ARGUMENT,
                           "candidate %lld has a theta that is negative, NaN or above 1e30",
                           (long long)i);
    return ms_handle_load(handle, error);
}

static ms_status take_range(const motifscan_handle *handle, const motifscan_range *range,
                            ms_range *records, ms_error *error)
{
    const int64_t count = ms_record_count(&handle->sequences);
    *records = range ? *range : (ms_range){0, count};
    if (records->first >= 0 && records->count >= 0 && records->count <= count - records->first)
        return MS_OK;
    return MS_FAIL(error, ARGUMENT,
                   "the range has %lld sequences from %lld on, but the handle has %lld",
                   (long long)records->count, (long long)records->first, (long long)count);
}

static ms_status build_fixed(motifscan_handle *handle, ms_error *error)
{
    return ms_fixed_tables_build(&handle->fixed_tables, &handle->thetas,
                                 handle->own_background ? UNIFORM : handle->background.b0,
                                 handle->strands, handle->pool, error);
}

motifscan_status motifscan_window_scores(motifscan_handle *handle,
                                         const motifscan_population *population,
                                         const motifscan_range *range,
                                         const motifscan_scores *scores, motifscan_error *error)
{
    MS_REQUIRE(handle, error);
    MS_REQUIRE(population, error);
    MS_REQUIRE(scores, error);
    motifscan_scores layout = {0};
    ms_range records;
    MS_TRY(ms_struct_take(&layout, sizeof layout, scores, "motifscan_scores", error));
    MS_TRY(check_type(layout.type, "scores", error));
    MS_TRY(take_range(handle, range, &records, error));
    MS_TRY(take_population(handle, population, false, error));
    const int64_t bases = ms_positions_of(&handle->sequences, records).count - (records.count - 1);
    if (ms_theta_count(&handle->thetas) == 0 || records.count == 0 || bases == 0)
        return MS_OK;
    MS_REQUIRE(scores->values, error);
    const double *b0 = handle->sequences.inverse.count ? NULL : handle->background.b0;
    MS_TRY(
        ms_float_tables_build(&handle->float_tables, &handle->thetas, b0, handle->strands, error));
    return ms_engine_windows(handle->engine, &handle->float_tables, records, &layout, error);
}

typedef struct {
    const ms_best *best;
    motifscan_site *sites;
    int64_t count;
} unpacking;

static void unpack_sites(void *context, int64_t task, int worker)
{
    (void)worker;
    const unpacking *job = context;
    for (int64_t i = task * RESULTS_PER_TASK; i < MS_MIN((task + 1) * RESULTS_PER_TASK, job->count);
         i++) {
        const ms_best best = job->best[i];
        job->sites[i] = best ? (motifscan_site){ms_best_start(best),
                                                (float)ms_best_score(best) / MS_UNITS_PER_NAT,
                                                ms_best_strand(best)}
                             : (motifscan_site){-1, NAN, 0};
    }
}

motifscan_status motifscan_best_windows(motifscan_handle *handle,
                                        const motifscan_population *population,
                                        const motifscan_range *range, motifscan_site *sites,
                                        motifscan_error *error)
{
    MS_REQUIRE(handle, error);
    MS_REQUIRE(population, error);
    ms_range records;
    MS_TRY(take_range(handle, range, &records, error));
    MS_TRY(take_population(handle, population, false, error));
    const int64_t candidates = ms_theta_count(&handle->thetas);
    if (candidates == 0 || records.count == 0)
        return MS_OK;
    MS_REQUIRE(sites, error);
    const int64_t round =
        MS_MIN(MS_MAX(MOST_BEST_AT_ONCE / records.count / 32, 1) * 32, candidates);
    MS_TRY(build_fixed(handle, error));
    MS_TRY(MS_RESERVE(handle->best, round * records.count, error));
    for (int64_t first = 0; first < candidates; first += round) {
        const ms_matrices part = ms_matrices_part(&handle->fixed_tables.matrices, first,
                                                  MS_MIN(round, candidates - first));
        MS_TRY(ms_engine_best(handle->engine, &part, records, handle->best.at, error));
        unpacking job = {handle->best.at, sites + first * records.count,
                         part.shape.motifs * records.count};
        ms_pool_run(handle->pool, ms_divide_up(job.count, RESULTS_PER_TASK), unpack_sites, &job);
    }
    return MS_OK;
}

motifscan_status motifscan_auroc(motifscan_handle *handle, const motifscan_population *population,
                                 int64_t positives, double *fitness, motifscan_error *error)
{
    MS_REQUIRE(handle, error);
    MS_REQUIRE(population, error);
    const int64_t records = ms_record_count(&handle->sequences);
    if (positives < 1 || positives >= records)
        return MS_FAIL(
            error, ARGUMENT,
            "AUROC needs positives and controls, but %lld of %lld sequences are positives",
            (long long)positives, (long long)records);
    MS_TRY(take_population(handle, population, true, error));
    if (ms_theta_count(&handle->thetas) == 0)
        return MS_OK;
    MS_REQUIRE(fitness, error);
    MS_TRY(build_fixed(handle, error));
    MS_TRY(
        ms_engine_auroc(handle->engine, &handle->fixed_tables.matrices, positives, fitness, error));
    for (int64_t i = 0; i < ms_theta_count(&handle->thetas); i++)
        if (handle->unfit.at[i])
            fitness[i] = 0;
    return MS_OK;
}
