#include "base/pool.h"
#include "support/test.h"

#include <stdatomic.h>
#include <unistd.h>

enum { THREADS = 5, TASKS = 200 };

typedef struct {
    int runs[TASKS];
    atomic_int busy[THREADS], clashes;
} tally;

static void count_run(void *context, int64_t task, int worker)
{
    tally *counts = context;
    counts->clashes += counts->busy[worker]++ != 0;
    counts->runs[task]++;
    counts->busy[worker]--;
}

TEST(every_task_of_every_batch_runs_once_on_a_worker_of_its_own)
{
    ms_pool *pool;
    OK(ms_pool_create(THREADS, &pool, &test_error));
    for (int batch = 0; batch < 2000; batch++) {
        tally counts = {0};
        ms_pool_run(pool, batch % TASKS, count_run, &counts);
        for (int task = 0; task < TASKS; task++)
            EXPECT(counts.runs[task] == (task < batch % TASKS), "task %d of batch %d", task, batch);
        EXPECT(counts.clashes == 0, "two tasks shared a worker");
        if (batch % 500 == 0)
            usleep(2000); /* lets the helpers fall asleep */
    }
    ms_pool_free(pool);
}
