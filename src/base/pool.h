/* A thread pool that runs one batch of independent tasks at a time. */
#ifndef MS_BASE_POOL_H
#define MS_BASE_POOL_H

#include "base/error.h"

enum { MS_MAX_THREADS = 1024 };

typedef struct ms_pool ms_pool;

/* `worker` is below the pool's thread count, and no two running tasks have the same. */
typedef void ms_task(void *context, int64_t task, int worker);

/* The cores that this process may use, by its affinity, its control groups and Slurm. */
int ms_usable_cores(void);

/* Gives the threads for a count of 0, and refuses one that is out of range. */
ms_status ms_resolve_threads(int *threads, ms_error *error);

/* `threads` includes the caller. None is started until a batch has work for it. */
ms_status ms_pool_create(int threads, ms_pool **pool, ms_error *error);
void ms_pool_free(ms_pool *pool);

/* NULL is a pool of one thread, here and in ms_pool_run. */
int ms_pool_threads(const ms_pool *pool);

/* Runs tasks 0 to count - 1 and returns when all have ended. */
void ms_pool_run(ms_pool *pool, int64_t count, ms_task *task, void *context);

#endif
