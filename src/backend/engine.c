#include "backend/engine.h"

#include "backend/chooser.h"
#include "backend/cpu/hit_filters.h"
#include "backend/cuda.h"
#include "backend/hit_sort.h"
#include "base/clock.h"

#include <string.h>

enum { DEFAULT_HIT_CAPACITY = 1 << 20 };

/* No call this short on one core could repay a launch, so it is not even timed. */
static const double NEGLIGIBLE_SECONDS = 1e-6;

struct ms_engine {
    ms_device *device;
    ms_pool *pool;
    const ms_sequences *sequences;
    ms_backend *backends[2]; /* by ms_processor; opened when first needed */
    bool loaded[2];
    ms_backend *reference; /* for tables that are extreme */
    double calls_left;     /* negative if unknown */
    int engines;
    ms_chooser chooser;
    MS_ARRAY(uint64_t) doubled_wins;
    MS_ARRAY(ms_hit) hits;
    MS_ARRAY(ms_hit) spare_hits;
    int64_t hit_capacity;
    int64_t hit_positions; /* how many to try at a time */
};

/* The arguments of any one kernel. */
typedef struct {
    ms_kernel kernel;
    ms_range range;
    const ms_float_tables *tables;
    const ms_matrices *matrices;
    const ms_hit_plan *plan;
    const motifscan_scores *scores;
    int64_t positives;
    void *results;
} kernel_call;

ms_status ms_engine_create(ms_device *device, ms_pool *pool, ms_engine **engine, ms_error *error)
{
    MS_TRY(MS_NEW(*engine, 1, error));
    (*engine)->device = device;
    (*engine)->pool = pool;
    (*engine)->hit_capacity = DEFAULT_HIT_CAPACITY;
    (*engine)->hit_positions = MS_MOST_HIT_POSITIONS;
    ms_engine_foresee(*engine, -1, 1);
    return MS_OK;
}

void ms_engine_free(ms_engine *engine)
{
    if (!engine)
        return;
    ms_backend *opened[] = {engine->backends[MS_ON_CPU], engine->backends[MS_ON_GPU],
                            engine->reference};
    for (int i = 0; i < 3; i++)
        if (opened[i])
            opened[i]->calls->close(opened[i]);
    free(engine->doubled_wins.at);
    free(engine->hits.at);
    free(engine->spare_hits.at);
    free(engine);
}

ms_status ms_engine_load(ms_engine *engine, ms_sequences *sequences, ms_error *error)
{
    engine->sequences = sequences;
    engine->loaded[MS_ON_CPU] = engine->loaded[MS_ON_GPU] = false;
    return ms_sequences_pad(sequences, error);
}

void ms_engine_foresee(ms_engine *engine, double calls, int engines)
{
    engine->calls_left = calls;
    engine->engines = engines;
}

void ms_engine_limit_hits(ms_engine *engine, int64_t capacity)
{
    engine->hit_capacity = capacity;
}

static ms_status call_backend(ms_backend *backend, const kernel_call *call, ms_error *error)
{
    const ms_backend_calls *calls = backend->calls;
    switch (call->kernel) {
    case MS_OCCUPANCY:
        memset(call->results, 0, call->tables->shape.motifs * call->range.count * sizeof(ms_mass));
        return calls->occupancy(backend, call->tables, call->results, error);
    case MS_BEST:
        return calls->best(backend, call->matrices, call->range, call->results, error);
    case MS_WINS:
        return calls->wins(backend, call->matrices, call->positives, call->results, error);
    case MS_HITS:
        ((ms_hits *)call->results)->sorted = false;
        return calls->hits(backend, call->plan, call->range, call->results, error);
    default:
        return calls->windows(backend, call->tables, call->range, call->scores, error);
    }
}

/* This is timed with the kernel, since only the GPU's does it itself. */
static ms_status sort_hits(ms_engine *engine, ms_hits *hits, ms_error *error)
{
    if (hits->sorted || hits->count > hits->capacity)
        return MS_OK;
    MS_TRY(MS_RESERVE(engine->spare_hits, hits->count, error));
    hits->at = ms_sort_hits(hits->at, engine->spare_hits.at, hits->count);
    return MS_OK;
}

static ms_status run_on(ms_engine *engine, ms_processor processor, const kernel_call *call,
                        ms_error *error)
{
    ms_backend **backend = &engine->backends[processor];
    if (!*backend)
        MS_TRY(processor == MS_ON_GPU
                   ? ms_device_open_gpu(engine->device, engine->pool, backend, error)
                   : ms_device_open_cpu(engine->device, engine->pool, backend, error));
    if (!engine->loaded[processor]) {
        (*backend)->sequences = engine->sequences;
        MS_TRY((*backend)->calls->load(*backend, error));
        engine->loaded[processor] = true;
    }
    MS_TRY(call_backend(*backend, call, error));
    return call->kernel == MS_HITS ? sort_hits(engine, call->results, error) : MS_OK;
}

static ms_call_size size_of(const ms_engine *engine, const kernel_call *call)
{
    ms_call_size size = {.kernel = call->kernel, .threads = ms_pool_threads(engine->pool)};
    if (call->kernel == MS_HITS) {
        size.scores = (double)call->range.count * call->plan->filters->lookups;
        size.bytes = (double)call->range.count;
        return size;
    }
    const ms_shape *shape = call->tables ? &call->tables->shape : &call->matrices->shape;
    const double positions = (double)ms_positions_of(engine->sequences, call->range).count;
    const double columns =
        (double)(shape->starts[shape->motifs] - shape->starts[0]) * shape->strands;
    size.scores = positions * columns / 16;
    if (call->kernel == MS_SUMS || call->kernel == MS_PRODUCTS)
        size.bytes = positions * (double)ms_matrix_count(shape) * sizeof(float);
    else if (call->kernel != MS_WINS)
        size.bytes = (double)call->range.count * (double)shape->motifs * sizeof(ms_best);
    /* Sequences that have had no call yet may be replaced before the next. */
    if (!engine->loaded[MS_ON_CPU] && !engine->loaded[MS_ON_GPU])
        size.bytes += (double)engine->sequences->codes.count;
    return size;
}

/* Before the GPU is ready: weighs what it would have saved on a call against starting it. */
static void weigh_starting(ms_engine *engine, const ms_call_size *size, double cpu_seconds)
{
    const double saving = (cpu_seconds - ms_guess_seconds(size, MS_ON_GPU)) / engine->engines;
    if (saving <= 0)
        return;
    if (engine->calls_left < 0)
        ms_device_regret(engine->device, saving);
    else if (saving * engine->calls_left > MS_CUDA_START_SECONDS)
        ms_device_start_gpu(engine->device, false);
}

static ms_status run_faster(ms_engine *engine, const kernel_call *call, ms_error *error)
{
    const ms_call_size size = size_of(engine, call);
    const double cpu_guess = ms_guess_seconds(&size, MS_ON_CPU);
    if (cpu_guess * size.threads < NEGLIGIBLE_SECONDS)
        return run_on(engine, MS_ON_CPU, call, error);
    if (cpu_guess - ms_guess_seconds(&size, MS_ON_GPU) > MS_CUDA_START_SECONDS)
        ms_device_start_gpu(engine->device, true);
    const bool ready = ms_device_gpu_is_ready(engine->device);
    double began = ms_now();
    if (ready && ms_chooser_pick(&engine->chooser, &size) == MS_ON_GPU) {
        ms_error why;
        if (run_on(engine, MS_ON_GPU, call, &why) == MS_OK) {
            ms_chooser_learn(&engine->chooser, &size, MS_ON_GPU, ms_now() - began);
            return MS_OK;
        }
        ms_device_give_up_gpu(engine->device, &why);
        began = ms_now();
    }
    MS_TRY(run_on(engine, MS_ON_CPU, call, error));
    const double seconds = ms_chooser_learn(&engine->chooser, &size, MS_ON_CPU, ms_now() - began);
    if (!ready)
        weigh_starting(engine, &size, seconds);
    return MS_OK;
}

static ms_status run(ms_engine *engine, const kernel_call *call, ms_error *error)
{
    if (call->tables && call->tables->extreme) {
        if (!engine->reference)
            MS_TRY(ms_reference_open(engine->pool, &engine->reference, error));
        engine->reference->sequences = engine->sequences;
        return call_backend(engine->reference, call, error);
    }
    const ms_device_kind choice = ms_device_choice(engine->device);
    if (choice == MS_AUTO)
        return run_faster(engine, call, error);
    return run_on(engine, choice == MS_CUDA ? MS_ON_GPU : MS_ON_CPU, call, error);
}

ms_status ms_engine_windows(ms_engine *engine, const ms_float_tables *tables, ms_range records,
                            const motifscan_scores *scores, ms_error *error)
{
    if (tables->shape.motifs == 0 || ms_positions_of(engine->sequences, records).count == 0)
        return MS_OK;
    const kernel_call call = {tables->by_position ? MS_PRODUCTS : MS_SUMS, records, tables,
                              .scores = scores};
    if (!scores->on_device)
        return run(engine, &call, error);
    if (tables->extreme)
        return MS_FAIL(error, ARGUMENT,
                       "a theta above 1000 may be too large for scores that stay on the GPU");
    MS_TRY(ms_device_need_gpu(engine->device, error));
    return run_on(engine, MS_ON_GPU, &call, error);
}

ms_status ms_engine_blank_on_device(ms_engine *engine, const motifscan_scores *scores,
                                    int64_t first, int64_t count, ms_error *error)
{
    return ms_cuda_blank(engine->backends[MS_ON_GPU], scores, first, count, error);
}

ms_status ms_engine_occupancy(ms_engine *engine, const ms_float_tables *tables, ms_mass *masses,
                              ms_error *error)
{
    const kernel_call call = {MS_OCCUPANCY, ms_all_records(engine->sequences), tables,
                              .results = masses};
    return tables->shape.motifs == 0 || call.range.count == 0 ? MS_OK : run(engine, &call, error);
}

ms_status ms_engine_best(ms_engine *engine, const ms_matrices *matrices, ms_range records,
                         ms_best *best, ms_error *error)
{
    const kernel_call call = {MS_BEST, records, .matrices = matrices, .results = best};
    return matrices->shape.motifs == 0 || records.count == 0 ? MS_OK : run(engine, &call, error);
}

ms_status ms_engine_auroc(ms_engine *engine, const ms_matrices *matrices, int64_t positives,
                          double *aurocs, ms_error *error)
{
    const ms_range records = ms_all_records(engine->sequences);
    if (records.count > INT32_MAX)
        return MS_FAIL(error, ARGUMENT, "AUROC is limited to %d sequences", INT32_MAX);
    if (matrices->shape.motifs == 0)
        return MS_OK;
    MS_TRY(MS_RESERVE(engine->doubled_wins, matrices->shape.motifs, error));
    const kernel_call call = {MS_WINS, records, .matrices = matrices, .positives = positives,
                              .results = engine->doubled_wins.at};
    MS_TRY(run(engine, &call, error));
    const double pairs = (double)positives * (double)(records.count - positives);
    for (int64_t motif = 0; motif < matrices->shape.motifs; motif++)
        aurocs[motif] = (double)engine->doubled_wins.at[motif] / (2 * pairs);
    return MS_OK;
}

/* A full buffer means another pass over fewer positions, and an empty one more of them next time.
 */
ms_status ms_engine_hits(ms_engine *engine, const ms_hit_plan *plan, ms_range *positions,
                         ms_hits *hits, ms_error *error)
{
    const int64_t capacity = MS_MAX(engine->hit_capacity, plan->targets.count);
    MS_TRY(MS_RESERVE(engine->hits, capacity, error));
    *hits = (ms_hits){engine->hits.at, 0, capacity, false};
    while (plan->targets.count > 0) {
        positions->count = MS_MIN(positions->count, engine->hit_positions);
        const kernel_call call = {MS_HITS, *positions, .plan = plan, .results = hits};
        MS_TRY(run(engine, &call, error));
        if (hits->count <= hits->capacity)
            break;
        engine->hit_positions = MS_MAX(positions->count / 4, 1);
    }
    if (hits->count < hits->capacity / 4)
        engine->hit_positions = MS_MIN(2 * engine->hit_positions, MS_MOST_HIT_POSITIONS);
    return MS_OK;
}
