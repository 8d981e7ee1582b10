/* --text: rows by motif, and then in the order of the input. A worker groups its hits by motif and
 * formats them, so the sorter has only whole stretches of text to put in order. */
#include "io/cursor.h"
#include "jobs/fimo/parts.h"

enum { STRETCH_BYTES = 1 << 16 };

/* In a worker's text, this precedes some rows of one motif. */
typedef struct {
    int64_t motif, size;
} stretch;

static ms_status write_stretch(void *context, const ms_sort_key *key, const char *bytes,
                               int64_t size, ms_error *error)
{
    (void)key;
    ms_fimo_file *file = context;
    if (file->rows++ == 0)
        MS_TRY(ms_text_printf(&file->text, error, MS_FIMO_HEADER));
    MS_TRY(ms_fimo_file_room(file, size, error));
    return ms_text_append(&file->text, bytes, size, error);
}

/* The first motif's rows have nothing to wait for. */
static ms_status hand_over(ms_fimo_job *self, ms_worker *worker, ms_error *error)
{
    ms_text *text = &worker->text;
    MS_TRY(ms_worker_await_turn(worker, error));
    for (int64_t at = 0; at < text->count;) {
        stretch own;
        memcpy(&own, text->at + at, sizeof own);
        const ms_sort_key key = {{own.motif}};
        const char *rows = text->at + at + sizeof own;
        MS_TRY(own.motif == 0
                   ? write_stretch(&self->files[MS_FIMO_TSV], &key, rows, own.size, error)
                   : ms_sorter_add(self->by_motif, key, rows, own.size, error));
        at += (int64_t)sizeof own + own.size;
    }
    text->count = 0;
    return MS_OK;
}

static void group_by_motif(const ms_shape *shape, const ms_fimo_hit *hits, int64_t count,
                           int32_t *places, ms_fimo_hit *grouped)
{
    memset(places, 0, shape->motifs * sizeof *places);
    for (int64_t i = 0; i < count; i++)
        places[ms_motif_of(shape, hits[i].matrix)]++;
    for (int32_t motif = 0, before = 0; motif < shape->motifs; motif++) {
        before += places[motif];
        places[motif] = before - places[motif];
    }
    for (int64_t i = 0; i < count; i++)
        grouped[places[ms_motif_of(shape, hits[i].matrix)]++] = hits[i];
}

/* Formats hits from `*hit` on, which are of one motif up to `end`, and moves past them. */
static ms_status add_stretch(const ms_fimo_job *self, ms_worker *worker, const ms_fimo_hit **hit,
                             const ms_fimo_hit *end, ms_error *error)
{
    ms_text *text = &worker->text;
    MS_TRY(MS_RESERVE(*text,
                      text->count + (int64_t)sizeof(stretch) + STRETCH_BYTES +
                          2 * (int64_t)MS_MAX_NAME + self->names.longest + MS_FIMO_ROW_OVERHEAD,
                      error));
    char *rows = text->at + text->count + sizeof(stretch), *out = rows;
    char site[MS_MAX_WIDTH + MS_SCRIBBLE];
    stretch own = {ms_motif_of(&self->scores.matrices->shape, (*hit)->matrix), 0};
    ms_fimo_row row = {.q_value = NAN};
    for (; *hit < end && out - rows < STRETCH_BYTES; ++*hit) {
        ms_fimo_describe(self, (*hit)->matrix, (*hit)->depth, &row);
        ms_fimo_locate(&worker->chunk, *hit, site, &row);
        out = ms_put_fimo_tsv(out, &row);
    }
    own.size = out - rows;
    memcpy(text->at + text->count, &own, sizeof own);
    text->count = out - text->at;
    return MS_OK;
}

ms_status ms_fimo_text_add(ms_fimo_job *self, ms_worker *worker, const ms_fimo_hit *hits,
                           int64_t count, ms_error *error)
{
    const ms_shape *shape = &self->scores.matrices->shape;
    int32_t *ends = ms_worker_scratch(worker, 1, shape->motifs, sizeof *ends, error);
    ms_fimo_hit *grouped = ends ? ms_worker_scratch(worker, 2, count, sizeof *hits, error) : NULL;
    if (!grouped)
        return MOTIFSCAN_ERROR_MEMORY;
    group_by_motif(shape, hits, count, ends, grouped);
    for (const ms_fimo_hit *hit = grouped; hit < grouped + count;) {
        MS_TRY(add_stretch(self, worker, &hit, grouped + ends[ms_motif_of(shape, hit->matrix)],
                           error));
        if (worker->text.count > MS_MOST_TEXT || ms_worker_has_turn(worker))
            MS_TRY(hand_over(self, worker, error));
    }
    return hand_over(self, worker, error);
}

ms_status ms_fimo_text_write(ms_fimo_job *self, ms_error *error)
{
    return ms_sorter_drain(self->by_motif, write_stretch, &self->files[MS_FIMO_TSV], error);
}
