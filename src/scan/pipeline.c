#include "scan/pipeline.h"

#include "io/deflate.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>

enum { TEXT_STEP = 1 << 18 };

typedef struct ms_pipeline {
    const ms_pipeline_plan *plan;
    ms_worker *workers;
    pthread_t *threads;
    int worker_count;
    sem_t cores; /* one for each of the plan's threads */

    pthread_mutex_t reading; /* guards the next four */
    ms_chunker chunker;
    bool ended;
    int64_t tickets;
    int started; /* workers, the caller's included */

    pthread_mutex_t turning; /* guards the rest */
    pthread_cond_t turned;
    atomic_llong turn;
    _Atomic ms_status status;
    ms_error error;
    motifscan_progress totals;
} pipeline;

static void fail(pipeline *self, ms_status status, const ms_error *error)
{
    pthread_mutex_lock(&self->turning);
    if (self->status == MS_OK) {
        self->error = *error;
        self->status = status;
    }
    pthread_cond_broadcast(&self->turned);
    pthread_mutex_unlock(&self->turning);
}

static void take_core(ms_worker *worker)
{
    while (!worker->has_core)
        worker->has_core = sem_wait(&worker->pipeline->cores) == 0;
}

static void give_core(ms_worker *worker)
{
    if (worker->has_core)
        sem_post(&worker->pipeline->cores);
    worker->has_core = false;
}

ms_status ms_worker_await_turn(ms_worker *worker, ms_error *error)
{
    pipeline *self = worker->pipeline;
    if (self->turn != worker->ticket)
        give_core(worker);
    pthread_mutex_lock(&self->turning);
    while (self->turn != worker->ticket && self->status == MS_OK)
        pthread_cond_wait(&self->turned, &self->turning);
    pthread_mutex_unlock(&self->turning);
    return self->status == MS_OK ? MS_OK : MS_FAIL(error, CANCELLED, "another thread failed");
}

bool ms_worker_has_turn(const ms_worker *worker)
{
    return worker->pipeline->turn == worker->ticket;
}

ms_status ms_worker_write(ms_worker *worker, ms_text *text, ms_error *error)
{
    ms_output *output = worker->pipeline->plan->output;
    const ms_text *stored = text;
    if (text->count > 0 && ms_output_is_compressed(output)) {
        MS_TRY(ms_deflate(text->at, text->count, &worker->blocks, error));
        stored = &worker->blocks;
    }
    MS_TRY(ms_worker_await_turn(worker, error));
    if (text->count > 0)
        MS_TRY(ms_output_write_stored(output, stored->at, stored->count, error));
    text->count = worker->room_until = 0;
    return MS_OK;
}

ms_status ms_worker_make_room(ms_worker *worker, int64_t bytes, ms_error *error)
{
    /* Compressing in turn would keep the other threads waiting. */
    const bool at_once =
        ms_worker_has_turn(worker) && !ms_output_is_compressed(worker->pipeline->plan->output);
    if (worker->text.count > 0 && (at_once || worker->text.count + bytes > MS_MOST_TEXT))
        MS_TRY(ms_worker_write(worker, &worker->text, error));
    worker->room_until = worker->text.count + bytes + TEXT_STEP;
    return MS_RESERVE(worker->text, worker->room_until, error);
}

void *ms_worker_scratch(ms_worker *worker, int which, int64_t count, size_t size, ms_error *error)
{
    ms_text *scratch = &worker->scratch[which];
    return MS_RESERVE(*scratch, count * (int64_t)size, error) == MS_OK ? scratch->at : NULL;
}

static ms_status pass_turn(ms_worker *worker, double fraction, ms_error *error)
{
    pipeline *self = worker->pipeline;
    const ms_pipeline_plan *plan = self->plan;
    self->totals.bases += worker->chunk.bases;
    self->totals.sequences += ms_record_count(&worker->chunk.sequences) - worker->chunk.continued;
    self->totals.rows += worker->rows;
    self->totals.fraction = fraction;
    if (plan->progress && plan->progress(plan->progress_context, &self->totals) != 0)
        return MS_FAIL(error, CANCELLED, "cancelled by the progress callback");
    pthread_mutex_lock(&self->turning);
    self->turn++;
    pthread_cond_broadcast(&self->turned);
    pthread_mutex_unlock(&self->turning);
    return MS_OK;
}

static void *serve(void *argument);

/* Each chunk that is not the last starts one more thread, so that a small job starts none. One that
 * the system refuses only costs speed. */
static void start_another(pipeline *self)
{
    if (self->ended || self->started == self->worker_count)
        return;
    self->workers[self->started].pipeline = self;
    if (pthread_create(&self->threads[self->started], NULL, serve, &self->workers[self->started]) ==
        0)
        self->started++;
}

static double fraction_read(const pipeline *self)
{
    const ms_chunking *rules = &self->chunker.rules;
    if (self->chunker.ended)
        return 1;
    if (rules->to == INT64_MAX && rules->from == 0)
        return ms_source_progress(self->chunker.source);
    const int64_t end =
        rules->to < INT64_MAX ? rules->to : ms_source_guess_bases(self->chunker.source);
    const double share =
        (double)(self->chunker.seen - rules->from) / (double)MS_MAX(end - rules->from, 1);
    return MS_MIN(share, 1);
}

static ms_status fill_chunk(ms_worker *worker, double *fraction, ms_error *error)
{
    pipeline *self = worker->pipeline;
    if (self->plan->supply) {
        MS_TRY(self->plan->supply(self->plan->job, worker, fraction, error));
        self->ended = *fraction == 1;
    } else {
        MS_TRY(ms_chunker_next(&self->chunker, &worker->chunk, error));
        *fraction = fraction_read(self);
        self->ended = self->chunker.ended;
    }
    return MS_OK;
}

/* A failure is recorded before the lock is let go, so that nobody reads on after it. */
static bool read_chunk(ms_worker *worker, double *fraction, ms_error *error)
{
    pipeline *self = worker->pipeline;
    take_core(worker);
    pthread_mutex_lock(&self->reading);
    ms_status status = self->status;
    if (status == MS_OK) {
        status = fill_chunk(worker, fraction, error);
        const char *heading = self->tickets == 0 ? self->plan->heading : NULL;
        if (status == MS_OK && heading)
            status = ms_output_write(self->plan->output, heading, (int64_t)strlen(heading), error);
        if (status != MS_OK)
            fail(self, status, error);
    }
    const bool got = status == MS_OK && ms_record_count(&worker->chunk.sequences) > 0;
    if (got) {
        worker->ticket = self->tickets++;
        start_another(self);
    }
    pthread_mutex_unlock(&self->reading);
    return got;
}

static ms_status process_chunk(ms_worker *worker, double fraction, ms_error *error)
{
    const ms_pipeline_plan *plan = worker->pipeline->plan;
    ms_chunk *chunk = &worker->chunk;
    if (plan->lay == MS_LAY_INVERSE)
        MS_TRY(
            ms_background_lay_inverse(plan->background, chunk->context, &chunk->sequences, error));
    if (plan->lay == MS_LAY_TERMS)
        MS_TRY(ms_background_lay_terms(plan->background, chunk->context, &chunk->sequences, error));
    if (!worker->engine)
        MS_TRY(ms_engine_create(plan->device, NULL, &worker->engine, error));
    const double chunks_left =
        (double)(worker->ticket + 1) * (1 - fraction) / MS_MAX(fraction, 1e-9);
    ms_engine_foresee(worker->engine, fraction < 0 ? -1 : chunks_left, plan->threads);
    MS_TRY(ms_engine_load(worker->engine, &chunk->sequences, error));
    worker->rows = 0;
    MS_TRY(plan->work(plan->job, worker, error));
    MS_TRY(ms_worker_write(worker, &worker->text, error));
    return pass_turn(worker, fraction, error);
}

static void *serve(void *argument)
{
    ms_worker *worker = argument;
    ms_error error;
    double fraction;
    while (read_chunk(worker, &fraction, &error)) {
        const ms_status status = process_chunk(worker, fraction, &error);
        if (status != MS_OK)
            fail(worker->pipeline, status, &error);
    }
    give_core(worker);
    ms_engine_free(worker->engine);
    ms_chunk_free(&worker->chunk);
    for (int i = 0; i < MS_SCRATCH_ARRAYS; i++)
        free(worker->scratch[i].at);
    free(worker->text.at);
    free(worker->blocks.at);
    return NULL;
}

ms_status ms_pipeline_run(const ms_pipeline_plan *plan, motifscan_progress *totals, ms_error *error)
{
    pipeline self = {.plan = plan,
                     .chunker = {.source = plan->source, .rules = plan->chunking},
                     .started = 1,
                     .worker_count = plan->threads + plan->threads / 2,
                     .reading = PTHREAD_MUTEX_INITIALIZER,
                     .turning = PTHREAD_MUTEX_INITIALIZER,
                     .turned = PTHREAD_COND_INITIALIZER};
    sem_init(&self.cores, 0, plan->threads);
    self.status = MS_NEW(self.workers, self.worker_count, &self.error);
    if (self.status == MS_OK)
        self.status = MS_NEW(self.threads, self.worker_count, &self.error);
    if (self.status == MS_OK) {
        self.workers[0].pipeline = &self;
        serve(&self.workers[0]);
        /* The input has ended or failed by now, so no further thread starts. */
        for (int i = 1; i < self.started; i++)
            pthread_join(self.threads[i], NULL);
    }
    sem_destroy(&self.cores);
    free(self.workers);
    free(self.threads);
    *totals = self.totals;
    if (self.status != MS_OK && error)
        *error = self.error;
    return self.status;
}
