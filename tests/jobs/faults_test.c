/* Whole jobs, with each allocation failing in turn, and the disk full at each call in turn. */
#include "jobs/discover.h"
#include "jobs/enrich.h"
#include "jobs/estimate.h"
#include "jobs/fimo.h"
#include "jobs/reduce.h"
#include "jobs/scan.h"
#include "jobs/variants.h"
#include "jobs/windows.h"
#include "motif/read.h"
#include "support/allocations.h"
#include "support/disk.h"
#include "support/test.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

typedef enum {
    SCAN,
    WINDOWS,
    BEST,
    OCCUPANCY,
    COUNT,
    BACKGROUND,
    ENRICH,
    VARIANTS,
    FIMO,
    DISCOVER
} job_kind;

static const struct {
    const char *input, *output, *regions, *background;
    job_kind kind;
    int threads;
} JOBS[] = {
    {"a.fa", "out/a.tsv.gz", NULL, "input", SCAN, 1},
    {"a.fa", "out/a.gff3", "a.bed", "a.bg", SCAN, 1},
    {"a.2bit.gz", "out/a.tsv", "a.bed", "input", WINDOWS, 1},
    {"utf16.fa", "out/a.npy", NULL, NULL, WINDOWS, 1},
    {"indexed.fa", "out/a.npy.gz", "a.bed", "input", BEST, 1},
    {"a.fq", "out/a.tsv", "a.bed", NULL, COUNT, 1},
    {"a.fa", "out/a.bg", "a.bed", NULL, BACKGROUND, 1},
    {"a.fa", "out/a.html", NULL, NULL, ENRICH, 1},
    {"a.fa", "out/a.tsv", NULL, NULL, VARIANTS, 1},
    {"a.fa", "out/fimo.tsv", NULL, NULL, FIMO, 1},
    {"few.fa", "out", NULL, NULL, DISCOVER, 1},
    {"a.fa", "out/new/folder", NULL, NULL, DISCOVER, 2},
    {"a.fa", "out/a.tsv", NULL, NULL, SCAN, 3},
    {"a.fa", "out/a.tsv", NULL, NULL, OCCUPANCY, 3},
};

/* The last ones, which have several threads. */
enum { THREADED_JOBS = 3, SERIAL_JOBS = MS_COUNT_OF(JOBS) - THREADED_JOBS };

#define BASES "GGAACGTTCATGCAACGATTACAGGCTAACGC"

static void write_inputs(void)
{
    static const char twobit[] =
        "\x43\x27\x41\x1a\0\0\0\0\1\0\0\0\0\0\0\0\1a\x16\0\0\0"
        "\x20\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\xfa\x70\x63\x69\xe0\x9b\xd2\x9d";
    static const char utf16[] = "\xff\xfe>\0a\0\n\0A\0A\0C\0G\0T\0";
    ms_text fasta = {0};
    for (int i = 0; i < 12; i++)
        OK(ms_text_printf(&fasta, &test_error, ">%c\n%s%.*s\n", 'a' + i, &BASES[i], i, BASES));
    test_write_text("a.fa", fasta.at);
    free(fasta.at);
    test_write_text("a.fq", "@a\n" BASES "\n+\n" BASES "\n@b\nGAACGTTC\n+\nIIIIIIII\n");
    test_write_text("few.fa", ">a\nGAACG\n>b\nAACGT\n>c\nTAACG\n>d\nCGTTC\n>e\nCAACG\n");
    test_write_text("indexed.fa", ">a\n" BASES "\n");
    test_write_text("indexed.fa.fai", "a\t32\t3\t32\t33\n");
    test_write("utf16.fa", utf16, sizeof utf16 - 1);
    gzFile packed = gzopen("a.2bit.gz", "wb");
    ck_assert(gzwrite(packed, twobit, sizeof twobit - 1) > 0 && gzclose(packed) == Z_OK);
    test_write_text("a.vcf", "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
                             "a\t2\t.\tGAACG\tG\t.\t.\t.\nb\t3\t.\tA\tC,T\t.\t.\t.\n");
    test_write_text("a.bed", "a 0 20 one 0 -\na 9 32\n");
    test_write_text("a.bg", "A 0.26\nC 0.24\nG 0.24\nT 0.26\n");
    test_write_text("m.jaspar", ">M\nA [9 9 0 0]\nC [0 0 9 0]\nG [0 0 0 9]\nT [1 1 1 1]\n");
}

static ms_status discover(const ms_job_options *job)
{
    ms_discover_options options = {
        .job = *job, .search = ms_discovery_defaults(), .known = "m.jaspar", .command = "test"};
    options.search.motifs = 1;
    options.search.narrowest = options.search.widest = 4;
    options.search.population = 2;
    options.search.generations = 1;
    options.search.fitness = job->threads == 1 ? MS_FITNESS_LIKELIHOOD : MS_FITNESS_DISCRIMINATIVE;
    options.control = job->threads == 1 ? NULL : "a.fa";
    ms_text table = {0};
    const ms_status status = ms_job_discover(&options, &table, &test_error);
    free(table.at);
    return status;
}

static ms_status dispatch(job_kind kind, ms_job_options *job, const ms_motifs *motifs)
{
    ms_enrich_options enrich = ms_enrich_defaults();
    ms_fimo_options fimo = ms_fimo_defaults();
    switch (kind) {
    case SCAN:
        job->q_values = true;
        return ms_job_scan(job, motifs, NULL, NULL, &test_error);
    case WINDOWS:
        return ms_job_windows(job, motifs, NULL, &test_error);
    case BACKGROUND:
        return ms_job_estimate(job, &test_error);
    case ENRICH:
        enrich.job = *job;
        return ms_job_enrich(&enrich, motifs, NULL, &test_error);
    case VARIANTS:
        return ms_job_variants(&(ms_variants_options){.job = *job, .variants = "a.vcf"}, motifs,
                               NULL, &test_error);
    case FIMO:
        fimo.job.source = job->source;
        fimo.job.threshold = job->threshold;
        fimo.job.threads = job->threads;
        fimo.job.device = job->device;
        fimo.folder = "out";
        fimo.command = "test";
        return ms_job_fimo(&fimo, motifs, NULL, &test_error);
    case DISCOVER:
        job->threshold = ms_job_defaults().threshold;
        return discover(job);
    default:
        return ms_job_reduce(job, motifs, (ms_reduction)(kind - BEST), NULL, NULL, &test_error);
    }
}

static ms_status run_job(int which)
{
    ms_job_options job = ms_job_defaults();
    job.source = (ms_source_options){
        .paths = &JOBS[which].input, .path_count = 1, .regions = JOBS[which].regions};
    job.output = JOBS[which].output;
    job.background = JOBS[which].background;
    job.order = job.background && strcmp(job.background, "input") == 0;
    job.threads = JOBS[which].threads;
    job.device = "cpu";
    job.chunk_bases = JOBS[which].kind == DISCOVER ? 0 : 50;
    job.threshold.value = 0.01;
    ms_motifs motifs = {0};
    ms_status status = ms_motifs_read(&motifs, "m.jaspar", NULL, &test_error);
    if (status == MS_OK)
        status = dispatch(JOBS[which].kind, &job, &motifs);
    ms_motifs_free(&motifs);
    return status;
}

static bool are_equal(const ms_text *one, const ms_text *other)
{
    return one->count == other->count && memcmp(one->at, other->at, one->count) == 0;
}

/* The job's own files, spoilt, so that replacing one shows. */
static void leave_earlier_results(int which)
{
    static const char *const discovered[] = {"out/motifs.meme", "out/sites.tsv", "out/report.html"};
    ck_assert_int_eq(system("rm -rf out && mkdir out"), 0);
    if (JOBS[which].kind != DISCOVER)
        test_write_text(JOBS[which].output, "earlier");
    for (int i = 0; JOBS[which].kind == DISCOVER && i < MS_COUNT_OF(discovered); i++)
        test_write_text(discovered[i], "earlier");
}

/* A job that meets a fault says so, keeps the folder as it was, and leaks no descriptor. Or it gets
 * by, as it does without an index, and its result is whole; discovery's holds a time, and so
 * varies. */
static void fail_in_turn(int which, long long (*calls)(void), void (*fail_after)(long long),
                         ms_status expected, const char *words)
{
    ms_text whole = {0}, before = {0}, after = {0};
    char folder[] = "faults.XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    write_inputs();
    leave_earlier_results(which);
    test_list_folder("out", &before);
    const long long first = calls();
    OK(run_job(which));
    const long long count = calls() - first;
    const int descriptors = test_open_descriptors();
    test_list_folder("out", &whole);
    ck_assert(!are_equal(&whole, &before));
    leave_earlier_results(which);
    long long failures = 0;
    for (long long call = 0; call < count; call++) {
        test_error.message[0] = '\0';
        fail_after(call);
        const ms_status status = run_job(which);
        fail_after(-1);
        test_list_folder("out", &after);
        EXPECT(test_open_descriptors() == descriptors, "call %lld leaks a descriptor", call);
        if (status == MS_OK) {
            EXPECT(are_equal(&after, &whole) || JOBS[which].kind == DISCOVER,
                   "call %lld changes the result", call);
            leave_earlier_results(which);
            continue;
        }
        failures++;
        EXPECT(status == expected && strstr(test_error.message, words), "call %lld gives %d: %s",
               call, status, test_error.message);
        EXPECT(are_equal(&after, &before), "call %lld leaves a trace: %s", call,
               test_error.message);
    }
    ck_assert_int_ge(failures,
                     JOBS[which].threads == 1 && JOBS[which].kind != BEST ? count : count / 2);
    free(whole.at);
    free(before.at);
    free(after.at);
}

static void fail_allocations(int which)
{
    fail_in_turn(which, test_allocations, test_fail_allocation_after, MOTIFSCAN_ERROR_MEMORY,
                 "out of memory");
}

static void fill_disk(int which, bool named_drafts)
{
    test_refuse_nameless_files(named_drafts);
    fail_in_turn(which, test_disk_calls, test_fill_disk_after, MOTIFSCAN_ERROR_SYSTEM,
                 "No space left");
}

TEST(options_that_no_command_line_can_give_are_refused)
{
    static const char *const causes[] = {"threads must be", "no shard 3 of 2", "strands must be",
                                         "pseudocount must be", "order must be"};
    ms_job_options jobs[MS_COUNT_OF(causes)];
    for (int i = 0; i < MS_COUNT_OF(causes); i++)
        jobs[i] = ms_job_defaults();
    jobs[0].threads = -1;
    jobs[1].shard = 3;
    jobs[1].shards = 2;
    jobs[2].strands = 3;
    jobs[3].pseudocount = -1;
    jobs[4].order = 6;
    for (int i = 0; i < MS_COUNT_OF(causes); i++)
        FAILS(ms_job_estimate(&jobs[i], &test_error), ARGUMENT, causes[i]);
}

TEST_RUNS(each_allocation_may_fail, SERIAL_JOBS)
{
    fail_allocations(run);
}

TEST_RUNS(the_disk_may_be_full_at_any_call, 2 * SERIAL_JOBS)
{
    fill_disk(run / 2, run % 2);
}

TEST_RUNS(a_job_may_fail_on_any_thread, THREADED_JOBS)
{
    fail_allocations(SERIAL_JOBS + run);
    fill_disk(SERIAL_JOBS + run, false);
}
