#include "sequence/read_ahead.h"

#include "sequence/bases.h"
#include "sequence/letters.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 19, BLOCKS = 16, MOST_THREADS = 3 };

typedef struct {
    atomic_bool ready;
    ms_status status;
    ms_error error;
    int64_t size, position;
    int64_t count, lines; /* `count` is 0 unless the whole block is encoded */
    uint8_t text[BLOCK_BYTES], codes[BLOCK_BYTES];
} block;

struct ms_read_ahead {
    ms_cursor *cursor;
    bool skip_masked;
    pthread_t threads[MOST_THREADS];
    int started;

    pthread_mutex_t reading; /* guards the input and the next two */
    int64_t claimed;
    bool input_ended;

    pthread_mutex_t lock; /* guards the next two, and a block's becoming ready */
    pthread_cond_t filled, emptied;
    int64_t current; /* the parser's block */
    bool stopping;

    int64_t text_taken, codes_taken; /* of that block; one of them is 0 */
    block blocks[BLOCKS];
};

static void encode(block *own, bool skip_masked)
{
    ms_letters work = {own->text, own->text + own->size, own->codes, own->codes + BLOCK_BYTES, 0};
    own->count = 0;
    for (ms_encode_letters(&work, skip_masked); work.at < work.end;
         ms_encode_letters(&work, skip_masked)) {
        const uint8_t byte = *work.at++, code = ms_encode_base(byte, skip_masked);
        if (byte == '\n')
            work.lines++;
        else if (code != MS_NOT_A_BASE)
            *work.codes++ = code;
        else
            return;
    }
    own->count = work.codes - own->codes;
    own->lines = work.lines;
}

/* NULL once there is nothing more to read. */
static block *read_block(ms_read_ahead *self)
{
    pthread_mutex_lock(&self->reading);
    pthread_mutex_lock(&self->lock);
    while (!self->input_ended && !self->stopping && self->claimed == self->current + BLOCKS)
        pthread_cond_wait(&self->emptied, &self->lock);
    block *own =
        self->input_ended || self->stopping ? NULL : &self->blocks[self->claimed++ % BLOCKS];
    pthread_mutex_unlock(&self->lock);
    if (own) {
        own->status =
            ms_input_read(self->cursor->input, own->text, BLOCK_BYTES, &own->size, &own->error);
        own->position = ms_input_position(self->cursor->input);
        if (own->status != MS_OK)
            own->size = 0;
        self->input_ended = own->size == 0;
    }
    pthread_mutex_unlock(&self->reading);
    return own;
}

static void *serve(void *argument)
{
    ms_read_ahead *self = argument;
    for (block *own; (own = read_block(self));) {
        encode(own, self->skip_masked);
        pthread_mutex_lock(&self->lock);
        own->ready = true;
        pthread_cond_signal(&self->filled);
        pthread_mutex_unlock(&self->lock);
    }
    return NULL;
}

static block *await_block(ms_read_ahead *self)
{
    block *own = &self->blocks[self->current % BLOCKS];
    if (!own->ready) {
        pthread_mutex_lock(&self->lock);
        while (!own->ready)
            pthread_cond_wait(&self->filled, &self->lock);
        pthread_mutex_unlock(&self->lock);
    }
    self->cursor->position = own->position;
    return own;
}

static void release_block(ms_read_ahead *self, block *own)
{
    self->text_taken = self->codes_taken = 0;
    pthread_mutex_lock(&self->lock);
    own->ready = false;
    self->current++;
    pthread_cond_signal(&self->emptied);
    pthread_mutex_unlock(&self->lock);
}

/* The last block is empty, and stays for good. */
static ms_status supply_text(void *context, void *bytes, int64_t size, int64_t *count,
                             ms_error *error)
{
    ms_read_ahead *self = context;
    block *own = await_block(self);
    const ms_status status = own->status;
    if (status != MS_OK)
        ms_describe(error, status, "%s", own->error.message);
    *count = MS_MIN(size, own->size - self->text_taken);
    memcpy(bytes, own->text + self->text_taken, *count);
    self->text_taken += *count;
    if (own->size > 0 && self->text_taken == own->size)
        release_block(self, own);
    return status;
}

int64_t ms_read_ahead_codes(ms_read_ahead *ahead, uint8_t *codes, int64_t wanted,
                            bool *at_line_start)
{
    block *own = await_block(ahead);
    if (own->count == 0 || ahead->text_taken > 0)
        return 0;
    const int64_t count = MS_MIN(wanted, own->count - ahead->codes_taken);
    memcpy(codes, own->codes + ahead->codes_taken, count);
    ahead->codes_taken += count;
    if (ahead->codes_taken == own->count) {
        ahead->cursor->line += own->lines;
        *at_line_start = own->text[own->size - 1] == '\n';
        release_block(ahead, own);
    }
    return count;
}

/* Without any thread, the cursor goes on reading for itself. */
ms_status ms_read_ahead_start(ms_cursor *cursor, int threads, bool skip_masked,
                              ms_read_ahead **ahead, ms_error *error)
{
    ms_read_ahead *self;
    MS_TRY(MS_NEW(self, 1, error));
    self->cursor = cursor;
    self->skip_masked = skip_masked;
    pthread_mutex_init(&self->reading, NULL);
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->filled, NULL);
    pthread_cond_init(&self->emptied, NULL);
    while (self->started < MS_MIN(threads, MOST_THREADS) &&
           pthread_create(&self->threads[self->started], NULL, serve, self) == 0)
        self->started++;
    if (self->started == 0) {
        ms_read_ahead_stop(self);
        return MS_OK;
    }
    cursor->supply = supply_text;
    cursor->supplier = self;
    *ahead = self;
    return MS_OK;
}

void ms_read_ahead_stop(ms_read_ahead *ahead)
{
    if (!ahead)
        return;
    pthread_mutex_lock(&ahead->lock);
    ahead->stopping = true;
    pthread_cond_broadcast(&ahead->emptied);
    pthread_mutex_unlock(&ahead->lock);
    for (int i = 0; i < ahead->started; i++)
        pthread_join(ahead->threads[i], NULL);
    pthread_cond_destroy(&ahead->filled);
    pthread_cond_destroy(&ahead->emptied);
    pthread_mutex_destroy(&ahead->reading);
    pthread_mutex_destroy(&ahead->lock);
    free(ahead);
}
