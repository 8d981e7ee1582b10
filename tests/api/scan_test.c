/* Scanning through the public API. The motif is AACG, whose best score is 4 * 353 / 256. */
#include "support/allocations.h"
#include "support/test.h"

#include <math.h>
#include <unistd.h>

typedef struct {
    ms_text seen;
    int64_t hits, last_start;
    int batches, batches_allowed;
} listener;

static int list_hits(void *context, const motifscan_hit *hits, int64_t count)
{
    listener *self = context;
    for (const motifscan_hit *hit = hits; hit < hits + count; hit++)
        OK(ms_text_printf(&self->seen, &test_error, "%s:%d+%d%c%c %g %g %g;", hit->sequence,
                          (int)hit->start, hit->width, "+-"[hit->strand], MS_LETTERS[hit->codes[0]],
                          hit -> score * 256, 1 / hit -> p_value, hit -> q_value * 256));
    return 0;
}

static int count_in_order(void *context, const motifscan_hit *hits, int64_t count)
{
    listener *self = context;
    for (int64_t i = 0; i < count; i++)
        self->hits += hits[i].start == self->hits;
    return ++self->batches == self->batches_allowed;
}

static int list_counts(void *context, const char *sequence, const char *region,
                       const int64_t *counts)
{
    OK(ms_text_printf(&((listener *)context)->seen, &test_error, "%s/%s=%d;", sequence,
                      region ? region : "", (int)counts[0]));
    return 0;
}

static ms_status scan_word(const char *word, const char *path, const motifscan_scan_options *scan)
{
    double counts[4][4];
    for (int i = 0; i < 16; i++)
        counts[i / 4][i % 4] = word[i / 4] == MS_LETTERS[i % 4] ? 10 : 0;
    motifscan_options options;
    motifscan_options_init(&options, sizeof options);
    options.threads = 3;
    options.device = "cpu";
    motifscan_motifs *motifs = NULL;
    ms_status status = motifscan_motifs_create(&motifs, &test_error);
    if (status == MS_OK)
        status = motifscan_motifs_add_counts(motifs, "M", NULL, counts[0], 4, &test_error);
    if (status == MS_OK)
        status = motifscan_scan(motifs, &path, 1, &options, scan, &test_error);
    motifscan_motifs_free(motifs);
    return status;
}

static motifscan_scan_options loose_scan(listener *self)
{
    motifscan_scan_options scan;
    motifscan_scan_options_init(&scan, sizeof scan);
    scan.threshold = 0.004;
    scan.context = self;
    test_write_text("a.fa", ">a\nGGAACG\n>e\n>b\nCGTTGGGGGG\n");
    return scan;
}

/* There are 2 * (3 + 7) tests and two hits of p = 1/256, so q = 10/256. */
TEST(hits_come_with_their_place_score_p_value_and_q_value)
{
    listener self = {0};
    motifscan_scan_options scan = loose_scan(&self);
    scan.on_hits = list_hits;
    scan.q_values = 1;
    OK(scan_word("AACG", "a.fa", &scan));
    ck_assert_str_eq(self.seen.at, "a:2+4+A 1412 256 10;b:0+4-C 1412 256 10;");
    free(self.seen.at);
}

TEST(counts_come_for_every_sequence_or_region)
{
    listener self = {0};
    motifscan_scan_options scan = loose_scan(&self);
    scan.on_counts = list_counts;
    OK(scan_word("AACG", "a.fa", &scan));
    scan.regions = test_write_text("a.bed", "b\t1\t9\tlate\na\t2\t6\n");
    OK(scan_word("AACG", "a.fa", &scan));
    ck_assert_str_eq(self.seen.at, "a/=1;e/=0;b/=1;b/late=0;a/a:2-6=1;");
    free(self.seen.at);
}

TEST_RUNS(batches_come_in_order_until_the_callback_cancels, 2)
{
    enum { LENGTH = 1500000 };
    listener self = {.batches_allowed = run ? 100 : 0};
    motifscan_scan_options scan = loose_scan(&self);
    char *text = memset(calloc(LENGTH + 3, 1), 'A', LENGTH + 3);
    text[0] = '>';
    text[2] = '\n';
    test_write("a.fa", text, LENGTH + 3);
    free(text);
    scan.on_hits = count_in_order;
    if (run) {
        FAILS(scan_word("AAAA", "a.fa", &scan), CANCELLED, "callback");
        ck_assert_int_eq(self.batches, 100);
    } else {
        OK(scan_word("AAAA", "a.fa", &scan));
        ck_assert_int_eq(self.hits, LENGTH - 3);
    }
}

TEST(a_scan_needs_exactly_one_place_for_its_results)
{
    listener self = {0};
    motifscan_scan_options scan = loose_scan(&self);
    FAILS(scan_word("AACG", "a.fa", &scan), ARGUMENT, "exactly one");
    scan.output = "hits.gff3.gz";
    scan.index = 1;
    OK(scan_word("AACG", "a.fa", &scan));
    ck_assert_int_eq(access("hits.gff3.gz.tbi", R_OK), 0);
}

TEST(each_failed_allocation_is_an_error_that_leaves_no_output)
{
    motifscan_scan_options scan = loose_scan(NULL);
    scan.output = "whole.tsv.gz";
    scan.regions = test_write_text("a.bed", "b\t0\t9\na\t2\t6\n");
    scan.q_values = 1;
    const long long before = test_allocations();
    OK(scan_word("AACG", "a.fa", &scan));
    const long long count = test_allocations() - before;
    ck_assert_int_gt(count, 30);
    scan.output = "failed.tsv.gz";
    for (long long i = 0; i < count; i++) {
        test_fail_allocation_after(i);
        FAILS(scan_word("AACG", "a.fa", &scan), MEMORY, "out of memory");
        ck_assert_int_ne(access(scan.output, F_OK), 0);
    }
    test_fail_allocation_after(-1);
}
