#include "jobs/convert.h"
#include "motif/read.h"
#include "support/allocations.h"
#include "support/test.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const WRITTEN[] = {"jaspar", "transfac", "meme", "homer", "svg"};

static const char MEME[] = "MEME version 4\nBackground letter frequencies (from a file):\n"
                           "A 0.3 C 0.2 G 0.1 T 0.41\n"
                           "MOTIF X X\nletter-probability matrix: nsites= 12.5\n0.1 0.2 0.3 0.39\n"
                           "MOTIF Y\nletter-probability matrix:\n1 0 0 0\n";

static ms_status read_text(ms_motifs *motifs, const char *text, const char *format)
{
    return ms_motifs_read_text(motifs, "text", text, (int64_t)strlen(text), format, NULL,
                               &test_error);
}

TEST(a_meme_file_keeps_its_probabilities_sites_and_background_as_written)
{
    ms_motifs motifs = {0};
    OK(read_text(&motifs, MEME, NULL));
    OK(read_text(&motifs, "3 4 5 6\n", NULL));
    const ms_motif *x = &motifs.at[0], *y = &motifs.at[1], *counted = &motifs.at[2];
    ck_assert(x->named && x->sites == 12.5 && x->probabilities[0][3] == 0.39);
    ck_assert(x->counts[0][3] == 0.39 * 12.5);
    ck_assert(!y->named && y->sites == 20 && y->background[0] == 0.3 && y->background[3] == 0.41);
    ck_assert(!counted->probabilities && counted->sites == 0 && counted->background[0] == 0);
    ck_assert_str_eq(counted->id, "text");
    ms_motifs_free(&motifs);
}

TEST(text_may_be_a_word_and_needs_no_standard_input)
{
    ms_motifs motifs = {0};
    OK(read_text(&motifs, "AY\n", "iupac"));
    ck_assert(motifs.at[0].width == 2 && motifs.at[0].counts[1][3] == 10);
    FAILS(read_text(&motifs, "", "iupac"), INPUT, "no IUPAC word");
    FAILS(read_text(&motifs, MEME, "mime"), ARGUMENT, "no motif format");
    close(STDIN_FILENO);
    OK(read_text(&motifs, MEME, "MEME"));
    ck_assert_int_eq(motifs.count, 3);
    ms_motifs_free(&motifs);
}

TEST(a_failure_appends_nothing)
{
    ms_motifs motifs = {0};
    OK(read_text(&motifs, MEME, NULL));
    FAILS(read_text(&motifs, ">a\n1 2 3 4\n>b\n", NULL), INPUT, "text:3: motif b: no matrix");
    ck_assert_int_eq(motifs.count, 2);
    ms_motifs_free(&motifs);
}

/* Starts with its number, so that no two are alike. */
static void make_label(char *label, int number, bool spaced, ms_random *random)
{
    static const char characters[] = "ACGTacgtxyz0123456789<>\"';=%/.,:#[]|-_*\\ ";
    int length = sprintf(label, "%d", number);
    for (int64_t left = ms_random_below(random, 12); left > 0; left--)
        label[length++] = characters[ms_random_below(random, (int)strlen(characters) - !spaced)];
    while (label[length - 1] == ' ')
        length--;
    label[length] = '\0';
}

static void add_random_motif(ms_motifs *motifs, ms_random *random)
{
    static const int widths[] = {1, 2, 4, 4, 5, 9, 20, 21, 100, MS_MAX_WIDTH};
    const int width = widths[ms_random_below(random, MS_COUNT_OF(widths))];
    const double scale = pow(10, (double)ms_random_below(random, 6) + 1);
    const double step = ms_random_below(random, 2) ? 1 : 0.125;
    ms_column counts[MS_MAX_WIDTH];
    for (int k = 0; k < width; k++) {
        for (int base = 0; base < 4; base++)
            counts[k][base] = step * floor(scale * pow(ms_random_unit(random), 4));
        counts[k][ms_random_below(random, 4)] += 2;
    }
    char id[32], name[32];
    make_label(id, (int)motifs->count, false, random);
    make_label(name, 7, true, random);
    OK(ms_motifs_add(motifs, id, ms_random_below(random, 3) ? name : NULL, counts[0], width,
                     &test_error));
}

static void check_alike(const ms_motif *motif, const ms_motif *again, bool has_counts)
{
    ck_assert_str_eq(again->id, motif->id);
    ck_assert_str_eq(again->name, motif->name);
    ck_assert_int_eq(again->width, motif->width);
    for (int k = 0; k < motif->width; k++)
        for (int base = 0; base < 4; base++) {
            const double one = motif->counts[k][base], other = again->counts[k][base];
            EXPECT(has_counts ? one == other
                              : fabs(one / ms_column_sum(motif->counts[k]) -
                                     other / ms_column_sum(again->counts[k])) < 3e-6,
                   "motif %s, column %d: %g came back as %g", motif->id, k, one, other);
        }
}

TEST_RUNS(random_motifs_come_back_from_every_format, 4)
{
    for (int seed = 0; seed < 40; seed++) {
        ms_random random = ms_random_stream(seed, run);
        ms_motifs motifs = {0}, again = {0};
        ms_text text = {0};
        for (int i = 0; i <= seed % 4; i++)
            add_random_motif(&motifs, &random);
        OK(ms_motifs_format(&motifs, WRITTEN[run], seed % 5 == 0, &text, &test_error));
        OK(read_text(&again, text.at, seed % 3 ? NULL : WRITTEN[run]));
        ck_assert_int_eq(again.count, motifs.count);
        for (int64_t i = 0; i < motifs.count; i++)
            check_alike(&motifs.at[i], &again.at[i], run < 2);
        free(text.at);
        ms_motifs_free(&motifs);
        ms_motifs_free(&again);
    }
}

static ms_status read_choose_and_convert(const char *format, ms_motifs *motifs)
{
    static const char *const chosen[] = {"X", "t", "h", "c", "table", "RY", "text"};
    MS_TRY(ms_motifs_check_output("lib", "out", &test_error));
    MS_TRY(ms_motifs_read(motifs, "lib", NULL, &test_error));
    MS_TRY(ms_motifs_read(motifs, "RY", NULL, &test_error));
    MS_TRY(read_text(motifs, "1 -1 -1 -1\n", NULL));
    MS_TRY(ms_motifs_select(motifs, chosen, MS_COUNT_OF(chosen), &test_error));
    return ms_job_convert(motifs, format, false, "out", &test_error);
}

TEST_RUNS(each_allocation_may_fail_and_leaves_no_output, MS_COUNT_OF(WRITTEN))
{
    mkdir("lib", 0777);
    test_write_text("lib/meme", MEME);
    test_write_text("lib/transfac", "AC t\nID a name\n1 1 2 3 4 N\n//\n");
    test_write_text("lib/homer", ">A\th with a name\t1\n1 0 0 0\n");
    test_write_text("lib/cisbp", "TF x\nTF Name y\nMotif c\nPos A C G T\n1 1 0 0 0\n");
    test_write_text("lib/table", "A long title\n# T,G,C,A\n1,2,3,4\n");
    unlink("out");
    for (long long granted = 0;; granted++) {
        ms_motifs motifs = {0};
        const long long before = test_allocations();
        test_error = (ms_error){0};
        test_fail_allocation_after(granted);
        const ms_status status = read_choose_and_convert(WRITTEN[run], &motifs);
        test_fail_allocation_after(-1);
        const int64_t count = motifs.count;
        ms_motifs_free(&motifs);
        if (test_allocations() - before <= granted) {
            OK(status);
            ck_assert(granted > 50 && count == 7 && access("out", F_OK) == 0);
            break;
        }
        EXPECT(status == MOTIFSCAN_ERROR_MEMORY && strstr(test_error.message, "out of memory") &&
                   access("out", F_OK) != 0,
               "allocation %lld: status %d: %s", granted, status, test_error.message);
    }
}
