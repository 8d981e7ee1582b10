#include "motif/thresholds.h"

#include "motif/tail.h"
#include "sequence/background.h"

/* A threshold admits the scores that equal it but for rounding. */
static const double SLACK = 1e-6;

typedef struct {
    ms_tail tail;
    ms_status status;
    ms_error error;
} tail_worker;

typedef struct tail_job {
    ms_status (*step)(const struct tail_job *job, int64_t motif, ms_tail *tail, ms_error *error);
    ms_thresholds *thresholds;
    ms_threshold threshold;
    ms_keep keep;
    const uint64_t *windows;
    double *rates; /* each motif's share of windows that are hits */
    tail_worker *workers;
} tail_job;

ms_status ms_threshold_check(ms_threshold threshold, ms_error *error)
{
    const double value = threshold.value;
    switch (threshold.kind) {
    case MOTIFSCAN_P_VALUE:
        return value > 0 && value <= 1
                   ? MS_OK
                   : MS_FAIL(error, ARGUMENT,
                             "a p-value limit must be above 0 and at most 1, not %g", value);
    case MOTIFSCAN_RELATIVE_SCORE:
        return value >= 0 && value <= 1
                   ? MS_OK
                   : MS_FAIL(error, ARGUMENT, "a relative score runs from 0 to 1, so %g is none",
                             value);
    case MOTIFSCAN_MIN_SCORE:
        return isfinite(value) ? MS_OK : MS_FAIL(error, ARGUMENT, "the least score must be finite");
    default:
        return MS_FAIL(error, ARGUMENT, "unknown kind of threshold: %d", (int)threshold.kind);
    }
}

static ms_status keep_values(const double *values, int64_t count, ms_keep keep, void **table,
                             ms_error *error)
{
    if (keep == MS_KEEP_NOTHING || count == 0)
        return MS_OK;
    *table = ms_allocate(count, keep == MS_KEEP_EXACT ? sizeof(double) : sizeof(uint32_t), error);
    if (!*table)
        return MOTIFSCAN_ERROR_MEMORY;
    if (keep == MS_KEEP_EXACT) {
        memcpy(*table, values, count * sizeof *values);
        return MS_OK;
    }
    uint32_t *codes = *table;
    ms_decade decade = {0};
    for (int64_t i = 0; i < count; i++) {
        if (i > 0 && values[i] == values[i - 1])
            codes[i] = codes[i - 1];
        else if (keep == MS_KEEP_ROUNDED)
            codes[i] = ms_round_probability(values[i], &decade);
        else
            codes[i] = (uint32_t)fmin(1000, round(fabs(10 * log10(values[i]))));
    }
    return MS_OK;
}

static const int32_t *forward_cells(const ms_thresholds *thresholds, int64_t motif, int *width)
{
    const ms_matrices *matrices = thresholds->matrices;
    *width = ms_motif_width(&matrices->shape, motif);
    return ms_matrix_cells(matrices, motif * matrices->shape.strands);
}

static double best_p_value(const int32_t *cells, int width, const double b0[4])
{
    double product = 1;
    for (int k = 0; k < width; k++, cells += 4) {
        double share = 0;
        for (int base = 0; base < 4; base++)
            share += cells[base] == ms_column_best(cells) ? b0[base] : 0;
        product *= share;
    }
    return MS_MIN(product, 1);
}

static ms_status find_budget(const tail_job *job, int64_t motif, ms_tail *tail, ms_error *error)
{
    ms_motif_threshold *own = &job->thresholds->motifs[motif];
    const double *b0 = job->thresholds->b0;
    const double value = job->threshold.each ? job->threshold.each[motif] : job->threshold.value;
    int width;
    const int32_t *cells = forward_cells(job->thresholds, motif, &width);
    own->best_score = ms_best_possible(cells, width);
    own->best_p_value = best_p_value(cells, width, b0);
    if (job->threshold.kind == MOTIFSCAN_P_VALUE) {
        MS_TRY(ms_tail_to_limit(tail, cells, width, b0, value, error));
    } else {
        const double range = own->best_score - ms_worst_possible(cells, width);
        const double depth = job->threshold.kind == MOTIFSCAN_MIN_SCORE
                                 ? own->best_score - MS_UNITS_PER_NAT * value
                                 : (1 - value) * range;
        MS_TRY(ms_tail_to_depth(tail, cells, width, b0,
                                (int64_t)floor(fmax(fmin(depth + SLACK, range), -1)), error));
    }
    own->budget = (int32_t)tail->p_values.count - 1;
    job->rates[motif] = own->budget < 0 ? 0 : tail->p_values.at[own->budget];
    return keep_values(tail->p_values.at, tail->p_values.count, job->keep, &own->p_values, error);
}

static ms_status find_q_values(const tail_job *job, int64_t motif, ms_tail *tail, ms_error *error)
{
    ms_motif_threshold *own = &job->thresholds->motifs[motif];
    int width;
    const int32_t *cells = forward_cells(job->thresholds, motif, &width);
    MS_TRY(ms_tail_to_depth(tail, cells, width, job->thresholds->b0, own->budget, error));
    double *q_values = tail->spare.at;
    ms_q_values_by_depth(tail->p_values.at, own->hit_counts, own->budget + 1,
                         (double)job->windows[width], q_values);
    free(own->hit_counts);
    own->hit_counts = NULL;
    MS_TRY(keep_values(tail->p_values.at, own->budget + 1, job->keep, &own->p_values, error));
    return keep_values(q_values, own->budget + 1, job->keep, &own->q_values, error);
}

static void tail_task(void *context, int64_t motif, int worker)
{
    const tail_job *job = context;
    tail_worker *self = &job->workers[worker];
    if (self->status == MS_OK)
        self->status = job->step(job, motif, &self->tail, &self->error);
}

static ms_status run_job(tail_job *job, ms_pool *pool, ms_error *error)
{
    MS_TRY(MS_NEW(job->workers, ms_pool_threads(pool), error));
    ms_pool_run(pool, job->thresholds->matrices->shape.motifs, tail_task, job);
    ms_status status = MS_OK;
    for (int i = 0; i < ms_pool_threads(pool); i++) {
        ms_tail_free(&job->workers[i].tail);
        if (job->workers[i].status == MS_OK)
            continue;
        status = job->workers[i].status;
        ms_describe(error, status, "%s", job->workers[i].error.message);
    }
    free(job->workers);
    return status;
}

ms_status ms_thresholds_find(ms_thresholds *thresholds, const ms_matrices *matrices,
                             const double b0[4], ms_threshold threshold, ms_keep keep,
                             ms_pool *pool, ms_error *error)
{
    const ms_shape *shape = &matrices->shape;
    *thresholds = (ms_thresholds){.matrices = matrices, .b0 = {b0[0], b0[1], b0[2], b0[3]}};
    tail_job job = {
        .step = find_budget, .thresholds = thresholds, .threshold = threshold, .keep = keep};
    MS_TRY(ms_threshold_check(threshold, error));
    MS_TRY(MS_NEW(thresholds->motifs, shape->motifs, error));
    MS_TRY(MS_NEW(thresholds->budgets, ms_matrix_count(shape), error));
    MS_TRY(MS_NEW(job.rates, shape->motifs, error));
    const ms_status status = run_job(&job, pool, error);
    for (int64_t matrix = 0; matrix < ms_matrix_count(shape); matrix++) {
        thresholds->budgets[matrix] = thresholds->motifs[ms_motif_of(shape, matrix)].budget;
        thresholds->hits_per_position += job.rates[ms_motif_of(shape, matrix)];
    }
    free(job.rates);
    return status;
}

void ms_thresholds_free(ms_thresholds *thresholds)
{
    for (int64_t i = 0; thresholds->motifs && i < thresholds->matrices->shape.motifs; i++) {
        free(thresholds->motifs[i].p_values);
        free(thresholds->motifs[i].q_values);
        free(thresholds->motifs[i].hit_counts);
    }
    free(thresholds->motifs);
    free(thresholds->budgets);
    *thresholds = (ms_thresholds){0};
}

void ms_thresholds_warn(const ms_thresholds *thresholds, ms_threshold threshold,
                        const ms_motifs *motifs, const ms_warner *warner)
{
    long long count = 0;
    const char *first = NULL;
    double p_value = 0, score = INFINITY;
    for (int64_t i = 0; i < motifs->count; i++) {
        const ms_motif_threshold *own = &thresholds->motifs[i];
        if (own->budget >= 0)
            continue;
        if (count++ == 0)
            first = motifs->at[i].id;
        p_value = fmax(p_value, own->best_p_value);
        score = fmin(score, (double)own->best_score / MS_UNITS_PER_NAT);
    }
    if (count == 0)
        return;
    const bool by_p = threshold.kind == MOTIFSCAN_P_VALUE;
    const double unit = by_p ? pow(10, floor(log10(p_value)) - 1) : 0.01;
    ms_warn(warner,
            "%lld of %lld motifs (%.100s%s) cannot reach %s %g even with a perfect match, and so "
            "have no hits; use %s %.4g, or --relative-score",
            count, (long long)motifs->count, first, count > 1 ? " and others" : "",
            by_p ? "p <=" : "a score of", threshold.value, by_p ? "--p-value" : "--min-score",
            unit * (by_p ? ceil(p_value / unit * (1 - 1e-12)) : floor(score / unit)));
}

ms_status ms_thresholds_start_counting(ms_thresholds *thresholds, ms_error *error)
{
    for (int64_t i = 0; i < thresholds->matrices->shape.motifs; i++)
        MS_TRY(MS_NEW(thresholds->motifs[i].hit_counts, thresholds->motifs[i].budget + 1, error));
    return MS_OK;
}

ms_status ms_thresholds_tabulate(ms_thresholds *thresholds, const uint64_t *windows, ms_keep keep,
                                 ms_pool *pool, ms_error *error)
{
    tail_job job = {
        .step = find_q_values, .thresholds = thresholds, .keep = keep, .windows = windows};
    return run_job(&job, pool, error);
}
