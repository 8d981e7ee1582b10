/* The scalar back end: each kernel as its definition reads, in doubles and 32-bit integers. It is
 * what the fast ones are tested against, and what runs where they cannot. */
#include "backend/backend.h"

#include <string.h>

enum { SPAN = 4096, RECORDS_PER_TASK = 256 };

typedef struct {
    ms_backend base;
    MS_ARRAY(ms_best) best; /* one row of records for each thread */
} reference;

static bool is_known(const uint8_t *window, int width)
{
    return !memchr(window, MS_UNKNOWN, width);
}

/* A matrix in doubles. Where b does not go by position, each logarithm is taken once. */
typedef struct {
    int width;
    const double *ratios;
    const float *inverse;
    double logs[4 * MS_MAX_WIDTH];
} formula;

static void prepare_formula(formula *matrix, const ms_float_tables *tables, int64_t number,
                            const ms_sequences *sequences)
{
    matrix->width = ms_matrix_width(&tables->shape, number);
    matrix->ratios = tables->ratios.at + ms_matrix_offset(&tables->shape, number);
    matrix->inverse = tables->by_position ? sequences->inverse.at : NULL;
    for (int i = 0; i < 4 * matrix->width && !matrix->inverse; i++)
        matrix->logs[i] = log(matrix->ratios[i] + MS_EPSILON);
}

static double float_score(const formula *matrix, const uint8_t *codes, int64_t position)
{
    double score = 0;
    for (int k = 0; k < matrix->width; k++) {
        if (codes[position + k] == MS_UNKNOWN)
            return NAN;
        const int cell = 4 * k + codes[position + k];
        score += matrix->inverse
                     ? log(matrix->ratios[cell] * matrix->inverse[position + k] + MS_EPSILON)
                     : matrix->logs[cell];
    }
    return score;
}

typedef struct {
    const ms_sequences *sequences;
    const ms_float_tables *tables;
    ms_delivery delivery;
    ms_mass *masses;
} float_job;

static void windows_task(void *context, int64_t task, int worker)
{
    (void)worker;
    const float_job *job = context;
    const ms_range all = ms_positions_of(job->sequences, job->delivery.records);
    const int64_t matrices = ms_matrix_count(&job->tables->shape), done = task / matrices * SPAN;
    const ms_range span = {all.first + done, MS_MIN(SPAN, all.count - done)};
    formula matrix;
    float values[SPAN];
    prepare_formula(&matrix, job->tables, task % matrices, job->sequences);
    for (int64_t i = 0; i < span.count; i++)
        values[i] = (float)float_score(&matrix, job->sequences->codes.at, span.first + i);
    ms_deliver(&job->delivery, task % matrices, span, values);
}

static ms_status windows(ms_backend *backend, const ms_float_tables *tables, ms_range records,
                         const motifscan_scores *scores, ms_error *error)
{
    (void)error;
    const ms_sequences *sequences = backend->sequences;
    float_job job = {sequences, tables, {sequences, &tables->shape, records, scores}, NULL};
    const int64_t spans = ms_divide_up(ms_positions_of(sequences, records).count, SPAN);
    ms_pool_run(backend->pool, spans * ms_matrix_count(&tables->shape), windows_task, &job);
    return MS_OK;
}

static void occupancy_task(void *context, int64_t motif, int worker)
{
    (void)worker;
    const float_job *job = context;
    const ms_sequences *sequences = job->sequences;
    for (int strand = 0; strand < job->tables->shape.strands; strand++) {
        formula matrix;
        prepare_formula(&matrix, job->tables, motif * job->tables->shape.strands + strand,
                        sequences);
        for (int64_t record = 0; record < ms_record_count(sequences); record++)
            for (int64_t j = 0; j < ms_record_starts(sequences, record); j++) {
                const int64_t position = ms_record_start(sequences, record) + j;
                const double bits = float_score(&matrix, sequences->codes.at, position) / M_LN2;
                if (!isnan(bits))
                    ms_mass_add(&job->masses[motif * ms_record_count(sequences) + record],
                                (ms_mass){exp2(bits - floor(bits)), (int32_t)floor(bits)});
            }
    }
}

static ms_status occupancy(ms_backend *backend, const ms_float_tables *tables, ms_mass *masses,
                           ms_error *error)
{
    (void)error;
    float_job job = {.sequences = backend->sequences, .tables = tables, .masses = masses};
    ms_pool_run(backend->pool, tables->shape.motifs, occupancy_task, &job);
    return MS_OK;
}

static ms_best best_in_record(const ms_sequences *sequences, const ms_matrices *matrices,
                              int64_t motif, int64_t record)
{
    const int width = ms_motif_width(&matrices->shape, motif), strands = matrices->shape.strands;
    const int64_t start = ms_record_start(sequences, record);
    const uint32_t *sums = sequences->term_sums.count ? sequences->term_sums.at + start : NULL;
    ms_best best = 0;
    for (int64_t j = 0; j < ms_record_starts(sequences, record); j++) {
        const uint8_t *window = sequences->codes.at + start + j;
        for (int strand = 0; strand < strands && is_known(window, width); strand++) {
            const int32_t *cells = ms_matrix_cells(matrices, motif * strands + strand);
            int32_t score = sums ? (int32_t)(sums[j + width] - sums[j]) : 0;
            for (int k = 0; k < width; k++)
                score += cells[4 * k + window[k]];
            if (best == 0 || score > ms_best_score(best))
                best = ms_best_pack(score, j, strand);
        }
    }
    return best;
}

typedef struct {
    const ms_sequences *sequences;
    const ms_matrices *matrices;
    ms_range records;
    ms_best *best;
    int64_t positives;
    uint64_t *doubled_wins;
} fixed_job;

static void best_task(void *context, int64_t task, int worker)
{
    (void)worker;
    const fixed_job *job = context;
    const int64_t motif = task % job->matrices->shape.motifs;
    const int64_t first = task / job->matrices->shape.motifs * RECORDS_PER_TASK;
    for (int64_t i = first; i < MS_MIN(first + RECORDS_PER_TASK, job->records.count); i++)
        job->best[motif * job->records.count + i] =
            best_in_record(job->sequences, job->matrices, motif, job->records.first + i);
}

static ms_status best(ms_backend *backend, const ms_matrices *matrices, ms_range records,
                      ms_best *results, ms_error *error)
{
    (void)error;
    fixed_job job = {backend->sequences, matrices, records, results, 0, NULL};
    ms_pool_run(backend->pool,
                matrices->shape.motifs * ms_divide_up(records.count, RECORDS_PER_TASK), best_task,
                &job);
    return MS_OK;
}

static int by_value(const void *left, const void *right)
{
    const ms_best a = *(const ms_best *)left, b = *(const ms_best *)right;
    return (a > b) - (a < b);
}

static void wins_task(void *context, int64_t motif, int worker)
{
    const fixed_job *job = context;
    const int64_t controls = job->records.count - job->positives;
    ms_best *positive = job->best + worker * job->records.count,
            *control = positive + job->positives;
    for (int64_t i = 0; i < job->records.count; i++)
        positive[i] = ms_best_rank(best_in_record(job->sequences, job->matrices, motif, i));
    qsort(positive, job->positives, sizeof *positive, by_value);
    qsort(control, controls, sizeof *control, by_value);
    job->doubled_wins[motif] = 0;
    for (int64_t i = 0, below = 0, not_above = 0; i < job->positives; i++) {
        while (below < controls && control[below] < positive[i])
            below++;
        while (not_above < controls && control[not_above] <= positive[i])
            not_above++;
        job->doubled_wins[motif] += below + not_above;
    }
}

static ms_status wins(ms_backend *backend, const ms_matrices *matrices, int64_t positives,
                      uint64_t *doubled_wins, ms_error *error)
{
    reference *self = (reference *)backend;
    const ms_range records = ms_all_records(backend->sequences);
    MS_TRY(MS_RESERVE(self->best, records.count * ms_pool_threads(backend->pool), error));
    fixed_job job = {backend->sequences, matrices, records, self->best.at, positives, doubled_wins};
    ms_pool_run(backend->pool, matrices->shape.motifs, wins_task, &job);
    return MS_OK;
}

/* The filter here is to stop as soon as the budget is spent. */
static ms_status hits(ms_backend *backend, const ms_hit_plan *plan, ms_range positions,
                      ms_hits *found, ms_error *error)
{
    (void)error;
    found->count = 0;
    for (int64_t t = 0; t < plan->targets.count && found->count <= found->capacity; t++) {
        const ms_target *target = &plan->targets.at[t];
        const uint16_t *penalties = plan->penalties.at + target->penalties;
        for (int64_t j = 0; j < positions.count; j++) {
            const uint8_t *window = backend->sequences->codes.at + positions.first + j;
            int32_t depth = 0, k = 0;
            for (; k < target->width && window[k] != MS_UNKNOWN && depth <= target->budget; k++)
                depth += penalties[k * MS_PENALTIES_PER_COLUMN + window[k]];
            if (k == target->width && depth <= target->budget && found->count++ < found->capacity)
                found->at[found->count - 1] = ms_hit_pack(j, target->matrix, depth);
        }
    }
    return MS_OK;
}

static ms_status load(ms_backend *backend, ms_error *error)
{
    (void)backend;
    (void)error;
    return MS_OK;
}

static void close_reference(ms_backend *backend)
{
    free(((reference *)backend)->best.at);
    free(backend);
}

ms_status ms_reference_open(ms_pool *pool, ms_backend **backend, ms_error *error)
{
    static const ms_backend_calls calls = {load, windows, occupancy,      best,
                                           wins, hits,    close_reference};
    reference *self;
    MS_TRY(MS_NEW(self, 1, error));
    self->base = (ms_backend){.calls = &calls, .pool = pool};
    *backend = &self->base;
    return MS_OK;
}
