#include "base/pool.h"

#include "base/allotment.h"
#include "base/clock.h"
#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Waking a thread takes about as long as a small batch, so an idle one polls this long first. */
static const double POLL_SECONDS = 300e-6;

typedef struct {
    ms_pool *pool;
    pthread_t thread;
} helper;

struct ms_pool {
    int threads, started; /* both include the caller, whose helper slot is unused */
    helper *helpers;
    pthread_mutex_t lock;
    pthread_cond_t work_came, work_ended;
    atomic_int sleepers;
    atomic_bool closing;

    /* The batch. Whoever takes `unclaimed` down from a positive number owns a task, and the fields
     * beside it cannot change until that task has ended. */
    ms_task *task;
    void *context;
    int64_t count;
    atomic_llong unclaimed, unfinished;
};

int ms_usable_cores(void)
{
    const int limits[] = {ms_cores_by_affinity(), ms_cores_by_scheduler(),
                          ms_cores_by_quota("/proc/self/cgroup", "/sys/fs/cgroup")};
    int cores = MS_MAX_THREADS;
    for (int i = 0; i < MS_COUNT_OF(limits); i++)
        cores = MS_MIN(cores, limits[i]);
    return cores;
}

ms_status ms_resolve_threads(int *threads, ms_error *error)
{
    if (*threads < 0 || *threads > MS_MAX_THREADS)
        return MS_FAIL(error, ARGUMENT, "threads must be from 1 to %d, or 0 for all cores",
                       MS_MAX_THREADS);
    if (*threads == 0)
        *threads = ms_usable_cores();
    return MS_OK;
}

static void drain(ms_pool *pool, int worker)
{
    while (atomic_load(&pool->unclaimed) > 0) {
        const int64_t left = atomic_fetch_sub(&pool->unclaimed, 1);
        if (left <= 0)
            return;
        pool->task(pool->context, pool->count - left, worker);
        if (atomic_fetch_sub(&pool->unfinished, 1) == 1) {
            pthread_mutex_lock(&pool->lock);
            pthread_cond_signal(&pool->work_ended);
            pthread_mutex_unlock(&pool->lock);
        }
    }
}

static bool has_work(ms_pool *pool)
{
    return atomic_load(&pool->unclaimed) > 0 || atomic_load(&pool->closing);
}

static bool has_ended(ms_pool *pool)
{
    return atomic_load(&pool->unfinished) == 0;
}

static bool poll_until(ms_pool *pool, bool (*ready)(ms_pool *))
{
    const double deadline = ms_now() + POLL_SECONDS;
    do {
        for (int look = 0; look < 256; look++)
            if (ready(pool))
                return true;
        sched_yield();
    } while (ms_now() < deadline);
    return false;
}

static void *serve(void *argument)
{
    const helper *self = argument;
    ms_pool *pool = self->pool;
    while (!atomic_load(&pool->closing)) {
        drain(pool, (int)(self - pool->helpers));
        if (poll_until(pool, has_work))
            continue;
        pthread_mutex_lock(&pool->lock);
        atomic_fetch_add(&pool->sleepers, 1);
        while (!has_work(pool))
            pthread_cond_wait(&pool->work_came, &pool->lock);
        atomic_fetch_sub(&pool->sleepers, 1);
        pthread_mutex_unlock(&pool->lock);
    }
    return NULL;
}

static void wake_helpers(ms_pool *pool)
{
    if (atomic_load(&pool->sleepers) == 0)
        return;
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->work_came);
    pthread_mutex_unlock(&pool->lock);
}

/* A thread that the system refuses only costs speed. */
static void start_helpers(ms_pool *pool, int64_t tasks)
{
    while (pool->started < MS_MIN(pool->threads, tasks)) {
        helper *next = &pool->helpers[pool->started];
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, serve, next) != 0)
            return;
        pool->started++;
    }
}

ms_status ms_pool_create(int threads, ms_pool **pool, ms_error *error)
{
    ms_pool *made;
    MS_TRY(MS_NEW(made, 1, error));
    if (MS_NEW(made->helpers, threads, error) != MS_OK) {
        free(made);
        return MOTIFSCAN_ERROR_MEMORY;
    }
    made->threads = threads;
    made->started = 1;
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->work_came, NULL);
    pthread_cond_init(&made->work_ended, NULL);
    *pool = made;
    return MS_OK;
}

void ms_pool_free(ms_pool *pool)
{
    if (!pool)
        return;
    atomic_store(&pool->closing, true);
    wake_helpers(pool);
    for (int i = 1; i < pool->started; i++)
        pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->work_came);
    pthread_cond_destroy(&pool->work_ended);
    pthread_mutex_destroy(&pool->lock);
    free(pool->helpers);
    free(pool);
}

int ms_pool_threads(const ms_pool *pool)
{
    return pool ? pool->threads : 1;
}

void ms_pool_run(ms_pool *pool, int64_t count, ms_task *task, void *context)
{
    if (count <= 1 || ms_pool_threads(pool) == 1) {
        for (int64_t i = 0; i < count; i++)
            task(context, i, 0);
        return;
    }
    pool->task = task;
    pool->context = context;
    pool->count = count;
    atomic_store(&pool->unfinished, count);
    atomic_store(&pool->unclaimed, count);
    wake_helpers(pool);
    start_helpers(pool, count);
    drain(pool, 0);
    if (poll_until(pool, has_ended))
        return;
    pthread_mutex_lock(&pool->lock);
    while (!has_ended(pool))
        pthread_cond_wait(&pool->work_ended, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
