#include "jobs/discover.h"

#include "base/clock.h"
#include "jobs/controls.h"
#include "jobs/discovered.h"
#include "jobs/scan.h"
#include "motif/library.h"
#include "motif/read.h"
#include "report/findings.h"

enum { MOTIFS, SITES, GENERATIONS, SUMMARY, REPORT, FILES };

static const char *const FILE_NAMES[FILES] = {"motifs.meme", "sites.tsv", "generations.tsv",
                                              "summary.json", "report.html"};

typedef struct {
    ms_discover_options options;
    ms_text paths[FILES];
    ms_output *outputs[FILES]; /* the first owns the others */
    ms_origin input, regions;  /* are read again for the sites, so pipes are kept */
    ms_sequences positives, controls;
    ms_motifs start, library, motifs;
    ms_matches *matches;
    ms_device *device;
    ms_pool *pool;
    ms_discovery discovery;
    ms_findings findings;
    ms_text text;
} discover_job;

/* ---- Before the search ---- */

static ms_status check_options(ms_discover_options *options, ms_error *error)
{
    const ms_source_options *source = &options->job.source;
    if (source->center > 0 && !source->regions)
        return MS_FAIL(error, ARGUMENT, "--center goes with --regions");
    MS_TRY(ms_controls_check(source, options->control, options->control_regions, error));
    if (strcmp(options->job.output, "-") == 0)
        return MS_FAIL(error, ARGUMENT, "discover writes a folder, so its output cannot be '-'");
    return ms_resolve_threads(&options->job.threads, error);
}

static ms_status name_files(discover_job *self, ms_error *error)
{
    const ms_discover_options *options = &self->options;
    const char *const others[] = {options->control, options->control_regions, options->start,
                                  options->known};
    MS_TRY(ms_job_check_files(&options->job, others, MS_COUNT_OF(others), NULL, error));
    for (int file = 0; file < FILES; file++) {
        MS_TRY(ms_text_printf(&self->paths[file], error, "%s/%s", options->job.output,
                              FILE_NAMES[file]));
        const char *replaced =
            ms_job_input_replaced(&options->job, others, MS_COUNT_OF(others), self->paths[file].at);
        if (replaced)
            return MS_FAIL(error, ARGUMENT, "%s is both an input and an output", replaced);
        if (options->start)
            MS_TRY(ms_motifs_check_output(options->start, self->paths[file].at, error));
        if (options->known)
            MS_TRY(ms_motifs_check_output(options->known, self->paths[file].at, error));
    }
    return MS_OK;
}

/* This fails before the search if the results could not be written. Nothing appears until they all
 * are. */
static ms_status open_outputs(discover_job *self, ms_error *error)
{
    MS_TRY(ms_output_open_in_folder(self->paths[0].at, &self->outputs[0], error));
    for (int file = 1; file < FILES; file++)
        MS_TRY(ms_output_open_beside(self->outputs[0], self->paths[file].at, &self->outputs[file],
                                     error));
    return MS_OK;
}

static ms_status read_motifs(discover_job *self, ms_error *error)
{
    const ms_discover_options *options = &self->options;
    const ms_warner *warner = &options->job.source.warner;
    if (options->start) {
        MS_TRY(
            ms_motifs_read_as(&self->start, options->start, options->motif_format, warner, error));
        self->options.search.start = &self->start;
    }
    if (options->known ? strcmp(options->known, "none") == 0 : options->rna)
        return MS_OK;
    self->findings.library = options->known ? options->known : MS_LIBRARY_NAME;
    return options->known ? ms_motifs_read_as(&self->library, options->known, options->motif_format,
                                              warner, error)
                          : ms_library_read(&self->library, error);
}

/* The default range widens to hold the given matrices. */
static void choose_widths(discover_job *self)
{
    ms_discovery_options *search = &self->options.search;
    if (search->narrowest > 0)
        return;
    search->narrowest = self->options.rna ? MS_DEFAULT_NARROWEST_RNA : MS_DEFAULT_NARROWEST;
    search->widest = MS_MAX(MS_DEFAULT_WIDEST, ms_motifs_widest(&self->start));
}

static ms_status read_sequences(discover_job *self, ms_error *error)
{
    ms_discover_options *options = &self->options;
    if (ms_origin_is_pipe(&self->input))
        MS_TRY(ms_origin_keep(&self->input, error));
    if (self->regions.path && ms_origin_is_pipe(&self->regions))
        MS_TRY(ms_origin_keep(&self->regions, error));
    options->job.source.first_copy = self->input.copy;
    options->job.source.regions_copy = self->regions.copy;
    ms_source_options source = options->job.source;
    source.threads = options->job.threads;
    source.follow_strands = options->job.strands == 1;
    MS_TRY(ms_collect_files(&source, &self->positives, error));
    if (!options->control && !options->control_regions)
        return MS_OK;
    return ms_controls_read(&source, options->control, options->control_regions, &self->controls,
                            error);
}

/* ---- After it ---- */

static ms_status describe_motif(discover_job *self, int64_t index, ms_error *error)
{
    MS_TRY(
        ms_discovery_add_motif(&self->discovery, index, self->options.rna, &self->motifs, error));
    self->matches[index] =
        ms_motifs_closest(&self->motifs.at[index], &self->library, self->options.rna ? 1 : 2);
    return MS_OK;
}

typedef ms_status findings_writer(const ms_findings *findings, ms_text *text, ms_error *error);

static ms_status save(discover_job *self, int file, findings_writer *writer, ms_error *error)
{
    self->text.count = 0;
    MS_TRY(writer(&self->findings, &self->text, error));
    return ms_output_write(self->outputs[file], self->text.at, self->text.count, error);
}

/* The sites come from the motif file as written, by the code of `scan --as-discovered`, so the two
 * cannot disagree. */
static ms_status save_sites(discover_job *self, ms_error *error)
{
    ms_job_options scan = self->options.job;
    scan.output = self->paths[SITES].at;
    scan.destination = self->outputs[SITES];
    scan.source.warner = (ms_warner){0}; /* the first reading has said it all */
    scan.progress = NULL;
    ms_motifs motifs = {0};
    ms_discovered discovered = {0};
    ms_job_summary summary = {0};
    const char *written = ms_output_draft_path(self->outputs[MOTIFS]);
    ms_status status = ms_motifs_read(&motifs, written, &scan.source.warner, error);
    if (status == MS_OK)
        status = ms_job_as_discovered(&scan, &discovered, written, &motifs, error);
    if (status == MS_OK)
        status = ms_job_scan(&scan, &motifs, NULL, &summary, error);
    self->findings.sites = summary.totals.rows;
    ms_discovered_free(&discovered);
    ms_motifs_free(&motifs);
    return status;
}

static ms_status report(discover_job *self, double began, ms_text *table, ms_error *error)
{
    const ms_discover_options *options = &self->options;
    MS_TRY(MS_NEW(self->matches, self->discovery.findings.count, error));
    for (int64_t i = 0; i < self->discovery.findings.count; i++)
        MS_TRY(describe_motif(self, i, error));
    self->findings = (ms_findings){.command = options->command,
                                   .options = &options->search,
                                   .discovery = &self->discovery,
                                   .motifs = &self->motifs,
                                   .matches = self->matches,
                                   .library = self->findings.library,
                                   .rna = options->rna,
                                   .skip_masked = options->job.source.skip_masked,
                                   .device = ms_device_describe(self->device),
                                   .threads = options->job.threads};
    MS_TRY(save(self, MOTIFS, ms_findings_format_meme, error));
    MS_TRY(save_sites(self, error));
    self->findings.seconds = ms_now() - began;
    MS_TRY(save(self, GENERATIONS, ms_findings_format_generations, error));
    MS_TRY(save(self, SUMMARY, ms_findings_format_json, error));
    MS_TRY(save(self, REPORT, ms_findings_format_html, error));
    MS_TRY(ms_findings_format_table(&self->findings, table, error));
    return ms_output_commit(self->outputs[0], error);
}

static ms_status run(discover_job *self, ms_text *table, ms_error *error)
{
    const double began = ms_now();
    ms_discover_options *options = &self->options;
    options->search.strands = options->job.strands;
    options->search.warner = options->job.source.warner;
    MS_TRY(check_options(options, error));
    MS_TRY(name_files(self, error));
    MS_TRY(read_motifs(self, error));
    choose_widths(self);
    MS_TRY(ms_device_open(options->job.device, &options->search.warner, &self->device, error));
    MS_TRY(read_sequences(self, error));
    MS_TRY(open_outputs(self, error));
    MS_TRY(ms_pool_create(options->job.threads, &self->pool, error));
    const bool controlled = options->control || options->control_regions;
    MS_TRY(ms_discover(&options->search, &self->positives, controlled ? &self->controls : NULL,
                       self->device, self->pool, &self->discovery, error));
    return report(self, began, table, error);
}

ms_status ms_job_discover(const ms_discover_options *options, ms_text *table, ms_error *error)
{
    discover_job self = {.options = *options,
                         .input = {.path = options->job.source.paths[0]},
                         .regions = {.path = options->job.source.regions}};
    const ms_status status = run(&self, table, error);
    for (int file = 0; file < FILES; file++)
        free(self.paths[file].at);
    ms_origin_release(&self.input);
    ms_origin_release(&self.regions);
    ms_output_close(self.outputs[0]);
    ms_sequences_free(&self.positives);
    ms_sequences_free(&self.controls);
    ms_motifs_free(&self.start);
    ms_motifs_free(&self.library);
    ms_motifs_free(&self.motifs);
    free(self.matches);
    free(self.text.at);
    ms_discovery_free(&self.discovery);
    ms_pool_free(self.pool);
    ms_device_close(self.device);
    return status;
}
