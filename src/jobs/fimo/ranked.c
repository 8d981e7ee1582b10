/* The files whose rows go by p-value and have q-values, which are known only at the end. A sorter
 * keeps each hit with its sequence's name and its site. fimo.tsv has one; fimo.gff and the best
 * sites, which are the first of each motif and sequence there, share the other. */
#include "jobs/fimo/parts.h"

/* A million motifs leave so many bits of a key's first part for the record. */
enum { RECORD_BITS = 44 };

/* The sequence's name follows it, with its terminating zero, and then the site. */
typedef struct {
    int64_t start;
    int32_t matrix, depth;
} kept_hit;

static ms_status keep_hit(ms_fimo_job *self, ms_worker *worker, const ms_fimo_hit *hit,
                          ms_error *error)
{
    const ms_chunk *chunk = &worker->chunk;
    char site[MS_MAX_WIDTH + MS_SCRIBBLE];
    ms_fimo_row row;
    ms_fimo_describe(self, hit->matrix, hit->depth, &row);
    ms_fimo_locate(chunk, hit, site, &row);
    ms_text *bytes = &worker->scratch[1];
    bytes->count = 0;
    MS_TRY(ms_text_append(bytes, &(kept_hit){row.start, hit->matrix, hit->depth}, sizeof(kept_hit),
                          error));
    MS_TRY(ms_text_append(bytes, row.sequence, (int64_t)strlen(row.sequence) + 1, error));
    if (row.site)
        MS_TRY(ms_text_append(bytes, row.site, row.motif.width, error));

    /* Doubles that are not negative sort as their bits do. */
    uint64_t p_value;
    memcpy(&p_value, &row.p_value, sizeof p_value);
    const uint64_t motif = ms_motif_of(&self->scores.matrices->shape, hit->matrix);
    const uint64_t record = self->records + hit->record - chunk->continued;
    const uint64_t five_prime = row.start + (row.strand ? row.motif.width - 1 : 0);
    if (self->by_p_value)
        MS_TRY(ms_sorter_add(self->by_p_value, (ms_sort_key){{p_value, ~motif, five_prime}},
                             bytes->at, bytes->count, error));
    return ms_sorter_add(self->by_motif,
                         (ms_sort_key){{motif << RECORD_BITS | record, p_value, five_prime}},
                         bytes->at, bytes->count, error);
}

/* Where only the best sites are wanted, a hit that an earlier one of its record beats is not kept.
 */
ms_status ms_fimo_ranked_add(ms_fimo_job *self, ms_worker *worker, const ms_fimo_hit *hits,
                             int64_t count, ms_error *error)
{
    const ms_shape *shape = &self->scores.matrices->shape;
    ms_fimo_hit *leaders = ms_worker_scratch(worker, 2, shape->motifs, sizeof *leaders, error);
    if (!leaders)
        return MOTIFSCAN_ERROR_MEMORY;
    for (int64_t motif = 0; motif < shape->motifs; motif++)
        leaders[motif].record = -1;
    MS_TRY(ms_worker_await_turn(worker, error));
    for (const ms_fimo_hit *hit = hits; hit < hits + count; hit++) {
        const int64_t motif = ms_motif_of(shape, hit->matrix);
        if (self->job.options.q_values)
            self->scores.motifs[motif].hit_counts[hit->depth]++;
        if (self->options->mode == MOTIFSCAN_FIMO_BEST_SITE &&
            leaders[motif].record == hit->record && leaders[motif].depth < hit->depth)
            continue;
        leaders[motif] = *hit;
        MS_TRY(keep_hit(self, worker, hit, error));
    }
    return MS_OK;
}

typedef struct {
    ms_fimo_job *job;
    ms_fimo_row row;
    int64_t motif, room; /* the row's, and what its names and its site need */

    /* For the rows by motif */
    ms_row_motifs escaped_names;
    uint64_t group; /* the first part of the last row's key */
    ms_text sequence, escaped;
    int64_t number;
} writer;

/* Whether the hit passes, which may depend on its q-value. */
static bool restore(writer *self, const char *bytes, int64_t size)
{
    const ms_fimo_job *job = self->job;
    ms_fimo_row *row = &self->row;
    kept_hit hit;
    memcpy(&hit, bytes, sizeof hit);
    ms_fimo_describe(job, hit.matrix, hit.depth, row);
    self->motif = ms_motif_of(&job->scores.matrices->shape, hit.matrix);
    self->room = size + job->names.longest + MS_FIMO_ROW_OVERHEAD;
    row->start = hit.start;
    row->sequence = bytes + sizeof hit;
    row->site = row->sequence + strlen(row->sequence) + 1;
    row->q_value =
        job->job.options.q_values ? job->scores.motifs[self->motif].q_values[hit.depth] : NAN;
    return !job->options->threshold_q_values || row->q_value <= job->job.options.threshold.value;
}

static ms_status write_tsv_row(void *context, const ms_sort_key *key, const char *bytes,
                               int64_t size, ms_error *error)
{
    (void)key;
    writer *self = context;
    ms_fimo_file *file = &self->job->files[MS_FIMO_TSV];
    if (!restore(self, bytes, size))
        return MS_OK;
    if (isnan(self->row.q_value))
        self->row.q_value = 0;
    if (file->rows++ == 0)
        MS_TRY(ms_text_printf(&file->text, error, MS_FIMO_HEADER));
    MS_TRY(ms_fimo_file_room(file, self->room, error));
    file->text.count =
        ms_put_fimo_tsv(file->text.at + file->text.count, &self->row) - file->text.at;
    return MS_OK;
}

/* Leaves the name escaped for the first column, and then for attributes. The first column keeps
 * FIMO's text, such as "chr1:5-9(+)", unless that would be taken for another kind of line. */
static ms_status meet_sequence(writer *self, const char *name, ms_error *error)
{
    self->sequence.count = self->escaped.count = self->number = 0;
    MS_TRY(ms_text_append(&self->sequence, name, (int64_t)strlen(name), error));
    MS_TRY(ms_escape_for_gff(&self->escaped, name, name[0] == '#' || name[0] == '>', error));
    return ms_escape_for_gff(&self->escaped, name, false, error);
}

/* Numbers run on through neighbouring records of one name, which keeps IDs apart. */
static ms_status write_gff_row(writer *self, bool starts_motif, ms_error *error)
{
    ms_fimo_file *file = &self->job->files[MS_FIMO_GFF];
    if (starts_motif || strcmp(self->sequence.at, self->row.sequence) != 0)
        MS_TRY(meet_sequence(self, self->row.sequence, error));
    self->row.motif = self->escaped_names.motifs[self->motif];
    self->row.sequence = self->escaped.at + strlen(self->escaped.at) + 1;
    MS_TRY(ms_fimo_file_room(
        file, 3 * (self->escaped.count + self->escaped_names.longest) + MS_FIMO_ROW_OVERHEAD,
        error));
    file->text.count = ms_put_fimo_gff(file->text.at + file->text.count, &self->row,
                                       self->escaped.at, ++self->number) -
                       file->text.at;
    return MS_OK;
}

static ms_status write_motif_rows(void *context, const ms_sort_key *key, const char *bytes,
                                  int64_t size, ms_error *error)
{
    writer *self = context;
    ms_fimo_file *peaks = &self->job->files[MS_FIMO_PEAKS];
    if (!restore(self, bytes, size))
        return MS_OK;
    const uint64_t change = key->parts[0] ^ self->group;
    self->group = key->parts[0];
    if (change) {
        MS_TRY(ms_fimo_file_room(peaks, self->room, error));
        peaks->text.count =
            ms_put_fimo_peak(peaks->text.at + peaks->text.count, &self->row) - peaks->text.at;
        peaks->rows++;
    }
    return self->job->files[MS_FIMO_GFF].output ? write_gff_row(self, change >> RECORD_BITS, error)
                                                : MS_OK;
}

static ms_status write_trailer(ms_text *text, const char *command, ms_error *error)
{
    MS_TRY(ms_text_printf(text, error,
                          "\n# motifscan %s, as FIMO (Find Individual Motif Occurrences): Version "
                          "%s\n# The format of this file is described at "
                          "https://meme-suite.org/meme/doc/fimo-output-format.html.\n# ",
                          MOTIFSCAN_VERSION, MS_FIMO_VERSION));
    for (; command && *command; command++)
        MS_TRY(ms_text_append(text, (uint8_t)*command < ' ' ? " " : command, 1, error));
    return ms_text_append(text, "\n", 1, error);
}

static ms_status write_files(writer *self, ms_error *error)
{
    ms_fimo_job *job = self->job;
    if (job->by_p_value) {
        MS_TRY(ms_sorter_drain(job->by_p_value, write_tsv_row, self, error));
        MS_TRY(write_trailer(&job->files[MS_FIMO_TSV].text, job->options->command, error));
        MS_TRY(ms_text_printf(&job->files[MS_FIMO_GFF].text, error, "##gff-version 3\n"));
        MS_TRY(ms_fimo_motifs_build(&self->escaped_names, job->job.motifs, true, error));
    }
    MS_TRY(ms_sorter_drain(job->by_motif, write_motif_rows, self, error));
    job->job.totals.rows = job->files[job->by_p_value ? MS_FIMO_TSV : MS_FIMO_PEAKS].rows;
    return MS_OK;
}

ms_status ms_fimo_ranked_write(ms_fimo_job *self, ms_error *error)
{
    for (int width = 0; self->options->max_strand && width <= MS_MAX_WIDTH; width++)
        self->windows[width] /= self->job.strands;
    if (self->job.options.q_values)
        ms_fimo_find_q_values(&self->scores, self->windows);
    writer own = {.job = self, .group = UINT64_MAX};
    const ms_status status = write_files(&own, error);
    ms_row_motifs_free(&own.escaped_names);
    free(own.sequence.at);
    free(own.escaped.at);
    return status;
}
