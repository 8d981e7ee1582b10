#include "jobs/fimo.h"

#include "jobs/fimo/parts.h"
#include "jobs/q_values.h"
#include "sequence/coordinates.h"

#include <unistd.h>

enum { HITS_PER_BATCH = 1 << 18 };

static const char *const FILE_NAMES[MS_FIMO_FILES] = {"fimo.tsv", "fimo.gff",
                                                      "best_site.narrowPeak"};

ms_fimo_options ms_fimo_defaults(void)
{
    ms_fimo_options options = {.job = ms_job_defaults(), .folder = "fimo_out", .command = "fimo"};
    options.job.q_values = true;
    return options;
}

/* ---- Hits ---- */

/* A batch fills up in the worker's first scratch array, whose count is in hits. */
static ms_status finish_batch(ms_fimo_job *self, ms_worker *worker, ms_error *error)
{
    const ms_fimo_hit *hits = (const ms_fimo_hit *)worker->scratch[0].at;
    const int64_t count = worker->scratch[0].count;
    worker->scratch[0].count = 0;
    worker->rows += count;
    if (count == 0)
        return MS_OK;
    return self->options->mode == MOTIFSCAN_FIMO_TEXT
               ? ms_fimo_text_add(self, worker, hits, count, error)
               : ms_fimo_ranked_add(self, worker, hits, count, error);
}

/* A window's two strands are neighbours among the hits, the forward one first. */
static bool is_weaker_strand(const ms_record_hits *found, int64_t i)
{
    const ms_hit hit = found->hits[i];
    const bool reverse = ms_hit_matrix(hit) & 1;
    const int64_t other = reverse ? i - 1 : i + 1;
    if (other < 0 || other == found->count || (hit ^ found->hits[other]) >> (MS_HIT_FIELD_BITS + 1))
        return false;
    return ms_hit_depth(found->hits[other]) < ms_hit_depth(hit) + reverse;
}

static ms_status take_hits(void *context, ms_worker *worker, const ms_record_hits *found,
                           ms_error *error)
{
    ms_fimo_job *self = context;
    const bool max_strand = self->options->max_strand && self->job.strands == 2;
    ms_fimo_hit *batch = ms_worker_scratch(worker, 0, HITS_PER_BATCH, sizeof *batch, error);
    if (!batch)
        return MOTIFSCAN_ERROR_MEMORY;
    for (int64_t i = 0; i < found->count; i++) {
        const ms_hit hit = found->hits[i];
        if (max_strand && is_weaker_strand(found, i))
            continue;
        batch[worker->scratch[0].count++] =
            (ms_fimo_hit){(int32_t)(found->position + ms_hit_offset(hit)), (int32_t)found->record,
                          ms_hit_matrix(hit), ms_hit_depth(hit)};
        if (worker->scratch[0].count == HITS_PER_BATCH)
            MS_TRY(finish_batch(self, worker, error));
    }
    return MS_OK;
}

static void apply_coordinates(ms_labels *labels)
{
    for (ms_label *label = labels->list.at; label < labels->list.at + labels->list.count; label++) {
        char *name = labels->text.at + label->name;
        int64_t first = 1;
        if (!ms_header_coordinates(labels->text.at + label->region, &name, &first))
            name[strcspn(name, ":")] = '\0';
        label->name = name - labels->text.at;
        label->start = first - 1;
    }
}

static ms_status work(void *context, ms_worker *worker, ms_error *error)
{
    ms_fimo_job *self = context;
    ms_chunk *chunk = &worker->chunk;
    if (self->options->parse_coordinates)
        apply_coordinates(&chunk->labels);
    MS_TRY(ms_search_chunk(&self->search, worker, take_hits, self, error));
    MS_TRY(finish_batch(self, worker, error));
    if (self->job.options.q_values)
        MS_TRY(ms_count_windows(&self->job, worker, self->windows, error));
    MS_TRY(ms_worker_await_turn(worker, error));
    self->records += ms_record_count(&chunk->sequences) - chunk->continued;
    return MS_OK;
}

/* ---- Files ---- */

static ms_status open_in_folder(ms_fimo_job *self, int file, ms_error *error)
{
    ms_text path = {0};
    ms_status status =
        ms_text_printf(&path, error, "%s/%s", self->options->folder, FILE_NAMES[file]);
    if (status == MS_OK)
        status = ms_job_check_files(&self->options->job, NULL, 0, path.at, error);
    ms_output **output = &self->files[file].output;
    if (status == MS_OK)
        status = self->leader ? ms_output_open_beside(self->leader, path.at, output, error)
                              : ms_output_open_in_folder(path.at, output, error);
    self->leader = self->files[0].output;
    free(path.at);
    return status;
}

static ms_status open_files(ms_fimo_job *self, ms_error *error)
{
    const ms_fimo_options *options = self->options;
    MS_TRY(ms_sorter_create(MS_FIMO_SORTER_BYTES, &self->by_motif, error));
    if (options->mode != MOTIFSCAN_FIMO_FOLDER) {
        const int file = options->mode == MOTIFSCAN_FIMO_TEXT ? MS_FIMO_TSV : MS_FIMO_PEAKS;
        MS_TRY(ms_job_check_files(&options->job, NULL, 0, options->job.output, error));
        MS_TRY(ms_output_open(options->job.output, &self->leader, error));
        self->files[file].output = self->leader;
        return MS_OK;
    }
    if (options->keep_folder && access(options->folder, F_OK) == 0)
        return MS_FAIL(error, SYSTEM, "%s exists already; --oc would write over its results",
                       options->folder);
    for (int file = 0; file < MS_FIMO_FILES; file++)
        MS_TRY(open_in_folder(self, file, error));
    return ms_sorter_create(MS_FIMO_SORTER_BYTES, &self->by_p_value, error);
}

static ms_status commit_files(ms_fimo_job *self, ms_error *error)
{
    for (ms_fimo_file *file = self->files; file < self->files + MS_FIMO_FILES; file++)
        if (file->text.count > 0)
            MS_TRY(ms_output_write(file->output, file->text.at, file->text.count, error));
    return ms_output_commit(self->leader, error);
}

/* ---- The whole job ---- */

static ms_status open_job(ms_fimo_job *self, const ms_motifs *motifs, ms_error *error)
{
    const ms_fimo_options *options = self->options;
    ms_job_options job = options->job;
    job.q_values &= options->mode != MOTIFSCAN_FIMO_TEXT;
    if (options->threshold_q_values && !job.q_values)
        return MS_FAIL(error, ARGUMENT,
                       "--qv-thresh needs q-values, which --text and --no-qvalue leave out");
    if (job.source.regions || job.threshold.kind != MOTIFSCAN_P_VALUE)
        return MS_FAIL(error, ARGUMENT, "fimo takes whole sequences, and a p-value as threshold");
    job.background = job.output = NULL;
    job.shard = job.shards = 0;
    job.index = false;
    job.source.whole_headers = options->parse_coordinates;
    MS_TRY(ms_job_open(&self->job, &job, motifs, (ms_job_needs){.name = "fimo"}, error));
    self->job.chunking.keep_letters = options->mode == MOTIFSCAN_FIMO_TEXT
                                          ? !options->skip_matched_sequence
                                          : options->mode == MOTIFSCAN_FIMO_FOLDER;
    return MS_OK;
}

static ms_status prepare_search(ms_fimo_job *self, ms_error *error)
{
    ms_job *job = &self->job;
    ms_fimo_rules rules = {.pseudocount = job->options.pseudocount,
                           .limit = job->options.threshold.value,
                           .q_values = job->options.q_values,
                           .warner = &job->options.source.warner};
    const ms_shape shape = {job->motifs->count, job->strands, job->thetas.starts.at};
    MS_TRY(ms_fimo_background(self->options->job.background, job->motifs, job->strands,
                              rules.warner, rules.b, error));
    MS_TRY(ms_fimo_scores_build(&self->scores, &self->search.tables, shape, job->motifs, &rules,
                                error));
    MS_TRY(ms_fimo_motifs_build(&self->names, job->motifs, false, error));
    return ms_search_plan(&self->search, job, self->scores.budgets, self->scores.hits_per_position,
                          ms_source_guess_bases(job->source), error);
}

static ms_status run(ms_fimo_job *self, const ms_motifs *motifs, ms_error *error)
{
    MS_TRY(open_job(self, motifs, error));
    MS_TRY(open_files(self, error));
    MS_TRY(prepare_search(self, error));
    MS_TRY(ms_job_run(&self->job, MS_NO_POSITIONS, work, self, error));
    MS_TRY(self->options->mode == MOTIFSCAN_FIMO_TEXT ? ms_fimo_text_write(self, error)
                                                      : ms_fimo_ranked_write(self, error));
    return commit_files(self, error);
}

ms_status ms_job_fimo(const ms_fimo_options *options, const ms_motifs *motifs,
                      ms_job_summary *summary, ms_error *error)
{
    ms_fimo_job self = {.options = options};
    const ms_status status = run(&self, motifs, error);
    ms_output_close(self.leader);
    for (int file = 0; file < MS_FIMO_FILES; file++)
        free(self.files[file].text.at);
    ms_sorter_free(self.by_motif);
    ms_sorter_free(self.by_p_value);
    ms_row_motifs_free(&self.names);
    ms_fimo_scores_free(&self.scores);
    ms_search_free(&self.search);
    ms_job_close(&self.job, summary);
    return status;
}
