#include "io/sorter.h"

#include "io/file.h"

#include <string.h>
#include <unistd.h>

/* So many runs are merged at once, each through a buffer of that share of the memory. */
enum { WAYS = 128 };

/* In a run, this precedes each record's bytes. */
typedef struct {
    ms_sort_key key;
    uint32_t offset, size; /* `offset` is into the bytes in memory, and keeps the sort stable */
} entry;

typedef struct {
    int file;               /* -1 until there is a run */
    MS_ARRAY(int64_t) ends; /* of each run in the file */
    int64_t size, buffer_size;
    ms_text buffer;
} run_file;

struct ms_sorter {
    int64_t memory;
    MS_ARRAY(entry) entries;
    ms_text bytes;
    run_file runs;
};

static run_file no_runs(int64_t memory)
{
    return (run_file){.file = -1, .buffer_size = memory / WAYS};
}

static void free_runs(run_file *runs)
{
    if (runs->file >= 0)
        close(runs->file);
    free(runs->ends.at);
    free(runs->buffer.at);
}

ms_status ms_sorter_create(int64_t memory, ms_sorter **sorter, ms_error *error)
{
    MS_TRY(MS_NEW(*sorter, 1, error));
    (*sorter)->memory = MS_MIN(memory, INT32_MAX);
    (*sorter)->runs = no_runs(memory);
    return MS_OK;
}

void ms_sorter_free(ms_sorter *sorter)
{
    if (!sorter)
        return;
    free_runs(&sorter->runs);
    free(sorter->entries.at);
    free(sorter->bytes.at);
    free(sorter);
}

static int compare_keys(const ms_sort_key *one, const ms_sort_key *other)
{
    for (int i = 0; i < MS_COUNT_OF(one->parts); i++)
        if (one->parts[i] != other->parts[i])
            return one->parts[i] < other->parts[i] ? -1 : 1;
    return 0;
}

/* ---- Writing runs ---- */

static ms_status flush(run_file *runs, ms_error *error)
{
    const int64_t count = runs->buffer.count;
    if (runs->file < 0)
        MS_TRY(ms_file_scratch(&runs->file, error));
    runs->size += count;
    runs->buffer.count = 0;
    return ms_file_write(runs->file, MS_SCRATCH_NAME, runs->buffer.at, count, error);
}

static ms_status write_record(void *context, const ms_sort_key *key, const char *bytes,
                              int64_t size, ms_error *error)
{
    run_file *runs = context;
    const entry header = {*key, 0, (uint32_t)size};
    MS_TRY(ms_text_append(&runs->buffer, &header, sizeof header, error));
    MS_TRY(ms_text_append(&runs->buffer, bytes, size, error));
    return runs->buffer.count < runs->buffer_size ? MS_OK : flush(runs, error);
}

static ms_status end_run(run_file *runs, ms_error *error)
{
    MS_TRY(flush(runs, error));
    MS_TRY_APPEND(runs->ends, runs->size, error);
    return MS_OK;
}

/* Only an empty record shares its offset with the next. */
static int compare_entries(const void *first, const void *second)
{
    const entry *one = first, *other = second;
    const int order = compare_keys(&one->key, &other->key);
    if (order != 0)
        return order;
    return one->offset != other->offset ? (one->offset < other->offset ? -1 : 1)
                                        : (one->size > 0) - (other->size > 0);
}

static ms_status drain_memory(ms_sorter *sorter, ms_sorted_taker *take, void *context,
                              ms_error *error)
{
    const int64_t count = sorter->entries.count;
    if (count > 0)
        qsort(sorter->entries.at, count, sizeof(entry), compare_entries);
    sorter->entries.count = sorter->bytes.count = 0;
    for (int64_t i = 0; i < count; i++) {
        const entry *own = &sorter->entries.at[i];
        MS_TRY(take(context, &own->key, sorter->bytes.at + own->offset, own->size, error));
    }
    return MS_OK;
}

static ms_status spill(ms_sorter *sorter, ms_error *error)
{
    MS_TRY(drain_memory(sorter, write_record, &sorter->runs, error));
    return end_run(&sorter->runs, error);
}

ms_status ms_sorter_add(ms_sorter *sorter, ms_sort_key key, const void *bytes, int64_t size,
                        ms_error *error)
{
    /* qsort may copy the entries. */
    const int64_t used = sorter->bytes.count + 2 * sorter->entries.count * (int64_t)sizeof(entry);
    if (used > 0 && used + size >= sorter->memory)
        MS_TRY(spill(sorter, error));
    MS_TRY_APPEND(sorter->entries, ((entry){key, (uint32_t)sorter->bytes.count, (uint32_t)size}),
                  error);
    return ms_text_append(&sorter->bytes, bytes, size, error);
}

/* ---- Merging them ---- */

typedef struct {
    int64_t next, end; /* in the file */
    ms_text buffer;
    int64_t used;
    entry head; /* its bytes follow the used ones */
} run_reader;

typedef struct {
    const run_file *runs;
    run_reader readers[WAYS];
    run_reader *heap[WAYS]; /* those that have a head, the least first */
    int count;
} merger;

/* Buffers so many unused bytes, which the run must have. */
static ms_status fill(const run_file *runs, run_reader *reader, int64_t needed, ms_error *error)
{
    ms_text *buffer = &reader->buffer;
    const int64_t left = buffer->count - reader->used;
    if (left >= needed)
        return MS_OK;
    const int64_t room = MS_MAX(needed, runs->buffer_size);
    int64_t count;
    MS_TRY(MS_RESERVE(*buffer, room, error));
    memmove(buffer->at, buffer->at + reader->used, left);
    MS_TRY(ms_file_seek(runs->file, MS_SCRATCH_NAME, reader->next, error));
    MS_TRY(ms_file_read(runs->file, MS_SCRATCH_NAME, buffer->at + left,
                        MS_MIN(room - left, reader->end - reader->next), &count, error));
    reader->next += count;
    reader->used = 0;
    buffer->count = left + count;
    return buffer->count >= needed ? MS_OK
                                   : MS_FAIL(error, SYSTEM, MS_SCRATCH_NAME " was cut short");
}

static ms_status read_head(const run_file *runs, run_reader *reader, ms_error *error)
{
    MS_TRY(fill(runs, reader, sizeof(entry), error));
    memcpy(&reader->head, reader->buffer.at + reader->used, sizeof(entry));
    reader->used += sizeof(entry);
    return fill(runs, reader, reader->head.size, error);
}

static bool precedes(const run_reader *one, const run_reader *other)
{
    const int order = compare_keys(&one->head.key, &other->head.key);
    return order != 0 ? order < 0 : one < other;
}

static void sift_down(merger *self, int at)
{
    for (int child; (child = 2 * at + 1) < self->count; at = child) {
        child += child + 1 < self->count && precedes(self->heap[child + 1], self->heap[child]);
        if (precedes(self->heap[at], self->heap[child]))
            break;
        run_reader *parent = self->heap[at];
        self->heap[at] = self->heap[child];
        self->heap[child] = parent;
    }
}

static ms_status run_merger(merger *self, ms_sorted_taker *take, void *context, ms_error *error)
{
    for (int i = 0; i < self->count; i++)
        MS_TRY(read_head(self->runs, self->heap[i] = &self->readers[i], error));
    for (int i = self->count / 2; i >= 0; i--)
        sift_down(self, i);
    while (self->count > 0) {
        run_reader *least = self->heap[0];
        MS_TRY(take(context, &least->head.key, least->buffer.at + least->used, least->head.size,
                    error));
        least->used += least->head.size;
        if (least->used == least->buffer.count && least->next == least->end)
            self->heap[0] = self->heap[--self->count];
        else
            MS_TRY(read_head(self->runs, least, error));
        sift_down(self, 0);
    }
    return MS_OK;
}

/* Up to WAYS runs, from `first` on. */
static ms_status merge(const run_file *runs, int64_t first, ms_sorted_taker *take, void *context,
                       ms_error *error)
{
    merger self = {.runs = runs, .count = (int)MS_MIN(runs->ends.count - first, WAYS)};
    for (int i = 0; i < self.count; i++) {
        self.readers[i].next = first + i > 0 ? runs->ends.at[first + i - 1] : 0;
        self.readers[i].end = runs->ends.at[first + i];
    }
    const ms_status status = run_merger(&self, take, context, error);
    for (int i = 0; i < WAYS; i++)
        free(self.readers[i].buffer.at);
    return status;
}

static ms_status lengthen_runs(ms_sorter *sorter, ms_error *error)
{
    run_file shorter = sorter->runs;
    ms_status status = MS_OK;
    sorter->runs = no_runs(sorter->memory);
    for (int64_t first = 0; first < shorter.ends.count && status == MS_OK; first += WAYS)
        if ((status = merge(&shorter, first, write_record, &sorter->runs, error)) == MS_OK)
            status = end_run(&sorter->runs, error);
    free_runs(&shorter);
    return status;
}

ms_status ms_sorter_drain(ms_sorter *sorter, ms_sorted_taker *take, void *context, ms_error *error)
{
    if (sorter->runs.ends.count == 0)
        return drain_memory(sorter, take, context, error);
    MS_TRY(spill(sorter, error));
    while (sorter->runs.ends.count > WAYS)
        MS_TRY(lengthen_runs(sorter, error));
    return merge(&sorter->runs, 0, take, context, error);
}
