/* What enrich, variants and fimo do for a caller in C, and the parts that the command cannot reach.
 * The motif is AACG, whose best score is 4 * 353 / 256. */
#include "jobs/enrich.h"
#include "jobs/fimo.h"
#include "jobs/variants.h"
#include "motif/tail_cache.h"
#include "report/fimo_rows.h"
#include "support/allocations.h"
#include "support/test.h"

#include <stdio.h>
#include <unistd.h>

enum { ENRICH, VARIANTS, FIMO_FOLDER, FIMO_TEXT, JOBS };

static const char *const GENOME[] = {"genome.fa"};

/* GGAACGG so many times over, with a variant in each that has two alleles. Adds AACG and CGTT. */
static void write_inputs(int repeats, ms_motifs *motifs)
{
    static const double counts[2][16] = {{10, 0, 0, 0, 10, 0, 0, 0, 0, 10, 0, 0, 0, 0, 10, 0},
                                         {0, 10, 0, 0, 0, 0, 10, 0, 0, 0, 0, 10, 0, 0, 0, 10}};
    ms_text genome = {0}, variants = {0};
    OK(ms_text_printf(&variants, &test_error, "##fileformat=VCFv4.2\n"));
    for (int i = 0; i < repeats; i++) {
        OK(ms_text_printf(&genome, &test_error, ">s%d\nGGAACGG\n", i));
        OK(ms_text_printf(&variants, &test_error, "s%d\t4\tv\tA\tT,C\n", i));
    }
    test_write_text(GENOME[0], genome.at);
    test_write_text("calls.vcf", variants.at);
    test_write_text("control.fa", ">a\nGGGGG\n>b\nGGGGG\n>c\nGGGGG\n");
    free(genome.at);
    free(variants.at);
    OK(ms_motifs_add(motifs, "forward", NULL, counts[0], 4, &test_error));
    OK(ms_motifs_add(motifs, "reverse", NULL, counts[1], 4, &test_error));
}

static ms_job_options loose_options(int threads)
{
    ms_job_options options = ms_job_defaults();
    options.source.paths = GENOME;
    options.source.path_count = 1;
    options.threshold.value = 0.004;
    options.device = "cpu";
    options.threads = threads;
    return options;
}

static ms_status run_job(int job, const ms_job_options *options, const ms_motifs *motifs)
{
    ms_fimo_options fimo = ms_fimo_defaults();
    if (job == ENRICH)
        return ms_job_enrich(&(ms_enrich_options){.job = *options, .control = "control.fa"}, motifs,
                             NULL, &test_error);
    if (job == VARIANTS)
        return ms_job_variants(&(ms_variants_options){.job = *options, .variants = "calls.vcf"},
                               motifs, NULL, &test_error);
    fimo.job = *options;
    fimo.job.background = "--uniform--";
    fimo.job.q_values = true;
    fimo.mode = job == FIMO_TEXT ? MOTIFSCAN_FIMO_TEXT : MOTIFSCAN_FIMO_FOLDER;
    fimo.folder = options->output;
    return ms_job_fimo(&fimo, motifs, NULL, &test_error);
}

TEST_RUNS(each_failed_allocation_is_an_error_that_leaves_no_output, JOBS)
{
    static const char *const outputs[JOBS] = {"whole.html", "whole.gz", "folder", "text"};
    ms_motifs motifs = {0};
    ms_job_options options = loose_options(1);
    write_inputs(9, &motifs);
    options.output = outputs[run];
    const long long before = test_allocations();
    OK(run_job(run, &options, &motifs));
    const long long count = test_allocations() - before;
    ck_assert_int_gt(count, 30);
    options.output = run == ENRICH ? "failed.html" : run == VARIANTS ? "failed.gz" : "failed";
    for (long long i = 0; i < count; i++) {
        test_fail_allocation_after(i);
        FAILS(run_job(run, &options, &motifs), MEMORY, "out of memory");
        ck_assert_int_ne(access(options.output, F_OK), 0);
    }
    test_fail_allocation_after(-1);
    ms_motifs_free(&motifs);
}

static int cancel_at_the_end(void *context, const motifscan_progress *progress)
{
    *(motifscan_progress *)context = *progress;
    return progress->fraction == 1;
}

TEST_RUNS(progress_reaches_the_end_and_can_cancel, JOBS)
{
    ms_motifs motifs = {0};
    ms_job_options options = loose_options(2);
    motifscan_progress last = {0};
    write_inputs(9, &motifs);
    options.output = "cancelled";
    options.progress = cancel_at_the_end;
    options.progress_context = &last;
    FAILS(run_job(run, &options, &motifs), CANCELLED, "progress");
    ck_assert_int_eq(last.sequences, run == VARIANTS ? 18 : 9);
    ck_assert_int_ne(access(options.output, F_OK), 0);
    ms_motifs_free(&motifs);
}

TEST_RUNS(no_motifs_give_no_rows, JOBS)
{
    ms_motifs motifs = {0};
    ms_job_options options = loose_options(1);
    write_inputs(2, &motifs);
    options.output = run == FIMO_FOLDER ? "empty_folder" : "empty.html.txt";
    OK(run_job(run, &options, &(ms_motifs){0}));
    ck_assert_int_eq(access(options.output, F_OK), 0);
    ms_motifs_free(&motifs);
}

typedef struct {
    int64_t rows, most;
} listener;

static int check_effects(void *context, const ms_effect *rows, int64_t count)
{
    listener *self = context;
    for (const ms_effect *row = rows; row < rows + count; row++, self->rows++) {
        char name[32];
        snprintf(name, sizeof name, "s%lld", (long long)self->rows / 4);
        EXPECT(row->record == self->rows / 4 && row->allele == 1 + self->rows / 2 % 2 &&
                   row->motif == self->rows % 2 && strcmp(row->sequence, name) == 0 &&
                   row->alt[0] == "TC"[row->allele - 1],
               "row %lld is out of order", (long long)self->rows);
        EXPECT(row->start == 3 && row->end == 4 && row->strand == row->motif &&
                   row->is_hit[MS_REF] && !row->is_hit[MS_ALT] &&
                   row->scores[MS_REF] * 256 == 4 * 353 && row->p_values[MS_REF] * 256 == 1 &&
                   row->p_values[MS_ALT] * 256 == 13,
               "row %lld is wrong", (long long)self->rows);
    }
    return self->rows >= self->most;
}

TEST_RUNS(effects_come_in_order_until_the_callback_cancels, 2)
{
    ms_motifs motifs = {0};
    listener self = {.most = run ? 1000 : INT64_MAX};
    ms_variants_options options = {loose_options(3), "calls.vcf", check_effects, &self};
    options.job.chunk_bases = 2000;
    write_inputs(3000, &motifs);
    if (run) {
        FAILS(ms_job_variants(&options, &motifs, NULL, &test_error), CANCELLED, "callback");
        ck_assert_int_lt(self.rows, 1300);
    } else {
        OK(ms_job_variants(&options, &motifs, NULL, &test_error));
        ck_assert_int_eq(self.rows, 12000);
    }
    ms_motifs_free(&motifs);
}

static int check_enrichment(void *context, const ms_enrichment *rows, int64_t count)
{
    listener *self = context;
    ck_assert_int_eq(self->rows = count, 2);
    ck_assert(rows[0].motif == 0 && rows[1].motif == 1 && rows[1].auroc == 1);
    ck_assert_double_eq_tol(rows[1].log_q, -log(20), 1e-12); /* 3 of 6, chosen at random */
    return count >= self->most;
}

TEST(enrichment_comes_to_a_callback_that_can_cancel)
{
    ms_motifs motifs = {0};
    listener self = {.most = 3};
    ms_enrich_options options = {
        .job = loose_options(1),
        .control = test_write_text("alike.fa", ">a\nGGGGGGG\n>b\nGGGGGGG\n>c\nGGGGGGG\n"),
        .on_rows = check_enrichment,
        .context = &self};
    write_inputs(3, &motifs);
    OK(ms_job_enrich(&options, &motifs, NULL, &test_error));
    ck_assert_int_eq(self.rows, 2);
    self.most = 0;
    FAILS(ms_job_enrich(&options, &motifs, NULL, &test_error), CANCELLED, "callback");
    ms_motifs_free(&motifs);
}

TEST_RUNS(cached_p_values_are_the_whole_tail_s_whatever_the_room, 3)
{
    static const double b0[4] = {0.3, 0.2, 0.2, 0.3};
    static const int64_t rooms[] = {0, 20000, 1 << 24};
    ms_random random = {run};
    ms_thetas thetas = {0};
    ms_fixed_tables tables = {0};
    ms_tail whole = {0}, spare = {0};
    ms_tail_cache *cache;
    test_add_theta(&thetas, 9, 3, 0.1, &random);
    OK(ms_fixed_tables_build(&tables, &thetas, b0, 2, NULL, &test_error));
    OK(ms_tail_to_depth(&whole, tables.matrices.cells, 9, b0, INT32_MAX, &test_error));
    OK(ms_tail_cache_create(&tables.matrices, b0, rooms[run], &cache, &test_error));
    for (int i = 1; i <= 100; i++) {
        const int32_t depths[] = {(int32_t)ms_random_below(&random, whole.p_values.count * i / 100),
                                  -1};
        double p_values[2];
        OK(ms_tail_cache_look_up(cache, 0, depths, 2, p_values, &spare, &test_error));
        EXPECT(p_values[0] == whole.p_values.at[depths[0]] && isnan(p_values[1]), "at %d",
               depths[0]);
    }
    ms_tail_cache_free(cache);
    ms_tail_free(&whole);
    ms_tail_free(&spare);
    ms_fixed_tables_free(&tables);
    ms_thetas_free(&thetas);
}

TEST(fimo_s_numbers_are_printed_as_the_c_library_prints_them)
{
    ms_random random = {1};
    for (int i = 0; i < 200000; i++) {
        const int digits = i % 2 ? 6 : 3;
        const double whole = (double)ms_random_below(&random, 1 << (1 + i % 23));
        const double near_decade = pow(10, i % 9 - 3) * (1 - pow(10, -1 - i % 7) / 2);
        const double size =
            i % 5 == 0 ? near_decade : whole / (double)(1 + ms_random_below(&random, 400));
        const double value = i % 3 ? size : -size;
        char own[2 * MS_SCRIBBLE], expected[MS_SCRIBBLE];
        *ms_put_general(own, value, digits) = '\0';
        snprintf(expected, sizeof expected, "%.*g", digits, value);
        EXPECT(strcmp(own, expected) == 0, "%.17g is %s, not %s", value, own, expected);
    }
}
