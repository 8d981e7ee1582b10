/* Reads, scores, formats and writes at the same time, in order, in bounded memory.
 *
 * Every thread does all the stages for its own chunk. Reading is done by one at a time, and so is
 * writing: a thread has the *turn* when all earlier chunks are written. A thread whose text grows
 * too large waits for the turn and writes it out, so no input makes memory grow. There are more
 * workers than cores, and one that waits for its turn leaves its core to another. */
#ifndef MS_SCAN_PIPELINE_H
#define MS_SCAN_PIPELINE_H

#include "backend/engine.h"
#include "io/output.h"
#include "scan/chunker.h"

/* Chunks are sized to give less text than this. */
enum { MS_MOST_TEXT = 24 << 20 };

enum { MS_SCRATCH_ARRAYS = 3 };

typedef struct {
    ms_chunk chunk;
    ms_engine *engine;                  /* has the chunk loaded */
    ms_text text;                       /* written after the job's work returns */
    int64_t rows;                       /* the job adds those of this chunk */
    ms_text scratch[MS_SCRATCH_ARRAYS]; /* the job's own, kept from chunk to chunk */

    struct ms_pipeline *pipeline;
    int64_t ticket;
    bool has_core;
    int64_t room_until; /* the text may grow to this without a look at the turn */
    ms_text blocks;
} ms_worker;

typedef enum { MS_NO_POSITIONS, MS_LAY_INVERSE, MS_LAY_TERMS } ms_lay;

typedef struct {
    ms_source *source;
    ms_chunking chunking;
    /* If set, it fills the worker's chunk in place of those two, for one worker at a time. The
     * chunk has no records at the end. `fraction` is the share of the input that has been read. */
    ms_status (*supply)(void *job, ms_worker *worker, double *fraction, ms_error *error);
    ms_device *device;
    int threads;
    const ms_background *background;
    ms_lay lay;          /* what each chunk needs of the background */
    ms_output *output;   /* may be NULL if there is no text */
    const char *heading; /* written once the input is seen to open; may be NULL */
    ms_status (*work)(void *job, ms_worker *worker, ms_error *error);
    void *job;
    /* Called in turn after each chunk. May be NULL. */
    int (*progress)(void *context, const motifscan_progress *progress);
    void *progress_context;
} ms_pipeline_plan;

/* Runs the job's work on every chunk, and gives the final figures. */
ms_status ms_pipeline_run(const ms_pipeline_plan *plan, motifscan_progress *totals,
                          ms_error *error);

/* Returns when the worker has the turn, which it keeps until its work returns. It fails if another
 * worker has failed. */
ms_status ms_worker_await_turn(ms_worker *worker, ms_error *error);

bool ms_worker_has_turn(const ms_worker *worker);

/* Waits for the turn, writes `text` and empties it. */
ms_status ms_worker_write(ms_worker *worker, ms_text *text, ms_error *error);

/* Makes room for `bytes` more of the worker's text. What is there is written first if it is too
 * much, or if the worker has the turn anyway, which keeps the text in the cache. */
ms_status ms_worker_make_room(ms_worker *worker, int64_t bytes, ms_error *error);

static inline ms_status ms_worker_room(ms_worker *worker, int64_t bytes, ms_error *error)
{
    return worker->text.count + bytes <= worker->room_until
               ? MS_OK
               : ms_worker_make_room(worker, bytes, error);
}

/* One of the worker's scratch arrays, with room for `count` elements, or NULL. */
void *ms_worker_scratch(ms_worker *worker, int which, int64_t count, size_t size, ms_error *error);

#endif
