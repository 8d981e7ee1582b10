/* Enrichment, variants, FIMO and motif files through the public API. The motif is AACG. */
#include "support/test.h"

#include <math.h>
#include <stdio.h>

static motifscan_motifs *read_word(void)
{
    motifscan_motifs *motifs;
    OK(motifscan_motifs_create(&motifs, &test_error));
    OK(motifscan_motifs_add_file(motifs, "AACG", NULL, NULL, &test_error));
    return motifs;
}

static const char *content_of(const char *path)
{
    static char text[4096];
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static int keep_enrichment(void *kept, const motifscan_enrichment *rows, int64_t count)
{
    *(motifscan_enrichment *)kept = rows[0];
    return count != 1;
}

TEST(enrichment_counts_the_sequences_and_controls_with_a_site)
{
    motifscan_motifs *motifs = read_word();
    motifscan_enrichment row;
    motifscan_enrich_options enrich;
    motifscan_enrich_options_init(&enrich, sizeof enrich);
    const char *path = test_write_text("a.fa", ">a\nAACGG\n>b\nGCGTT\n>c\nTAACG\n");
    FAILS(motifscan_enrich(motifs, path, NULL, &enrich, &test_error), ARGUMENT, "exactly one");
    enrich.control = test_write_text("b.fa", ">a\nGGGGG\n>b\nGGGGG\n>c\nGGGGG\n");
    enrich.on_rows = keep_enrichment;
    enrich.context = &row;
    enrich.threshold_kind = MOTIFSCAN_MIN_SCORE;
    enrich.threshold = 5;
    OK(motifscan_enrich(motifs, path, NULL, &enrich, &test_error));
    ck_assert_int_eq(row.sequences_with_site, 3);
    ck_assert_int_eq(row.controls_with_site, 0);
    ck_assert_double_eq_tol(row.log_p, -log(20), 1e-9); /* these three of six */
    enrich.threshold = NAN;
    enrich.on_rows = NULL;
    enrich.output = "page.html";
    OK(motifscan_enrich(motifs, path, NULL, &enrich, &test_error));
    ck_assert(strstr(content_of(enrich.output), "<html"));
    FAILS(motifscan_enrich(motifs, NULL, NULL, &enrich, &test_error), ARGUMENT, "NULL");
    motifscan_motifs_free(motifs);
}

static int keep_effect(void *kept, const motifscan_effect *rows, int64_t count)
{
    *(motifscan_effect *)kept = rows[0];
    return count != 1 || strcmp(rows[0].alt, "TTT") != 0;
}

TEST(a_variant_that_destroys_a_site_is_reported)
{
    motifscan_motifs *motifs = read_word();
    motifscan_effect row;
    motifscan_variants_options variants;
    motifscan_variants_options_init(&variants, sizeof variants);
    variants.threshold = 0.004;
    variants.on_rows = keep_effect;
    variants.context = &row;
    OK(motifscan_variants(motifs, test_write_text("g.fa", ">c\nGGAACGGG\n"),
                          test_write_text("v.vcf", "##fileformat=VCFv4.2\nc\t3\t.\tAAC\tTTT\n"),
                          NULL, &variants, &test_error));
    ck_assert(row.start == 2 && row.end == 5 && row.is_hit[0] && !row.is_hit[1]);
    ck_assert_double_eq(row.p_values[0], 1.0 / 256);
    motifscan_motifs_free(motifs);
}

TEST(fimo_writes_a_table_or_a_folder)
{
    motifscan_motifs *motifs = read_word();
    motifscan_fimo_options fimo;
    motifscan_fimo_options_init(&fimo, sizeof fimo);
    const char *path = test_write_text("f.fa", ">c:101-110\nGGaacgGG\n");
    FAILS(motifscan_fimo(motifs, path, NULL, &fimo, &test_error), ARGUMENT, "output is NULL");
    fimo.thresh = 0.004;
    fimo.bfile = "--uniform--";
    fimo.output = "results";
    OK(motifscan_fimo(motifs, path, NULL, &fimo, &test_error));
    ck_assert(strstr(content_of("results/fimo.tsv"), "\tc:101-110\t3\t6\t+\t"));
    ck_assert(
        strstr(content_of("results/fimo.tsv"), "\t0.00391\t0.0391\taacg\n")); /* ten windows */
    fimo.mode = MOTIFSCAN_FIMO_TEXT;
    fimo.parse_genomic_coord = 1;
    fimo.output = "table";
    OK(motifscan_fimo(motifs, path, NULL, &fimo, &test_error));
    ck_assert(strstr(content_of("table"), "\tc\t103\t106\t+\t"));
    ck_assert(strstr(content_of("table"), "\t0.00391\t\taacg\n"));
    motifscan_motifs_free(motifs);
}

static void count_warning(void *count, const char *message)
{
    *(int *)count += strstr(message, "log-odds") != NULL;
}

TEST(motifs_are_read_with_their_warnings_and_written_like_snprintf)
{
    motifscan_motifs *motifs = read_word();
    char text[200];
    int64_t length, again;
    OK(motifscan_motifs_format(motifs, "jaspar", text, sizeof text, &length, &test_error));
    ck_assert_int_eq(length, (int64_t)strlen(text));
    OK(motifscan_motifs_format(motifs, "jaspar", text, 4, &again, &test_error));
    ck_assert_int_eq(again, length);
    ck_assert_str_eq(text, ">AA");
    FAILS(motifscan_motifs_format(motifs, "pdf", NULL, 0, &length, &test_error), ARGUMENT, "pdf");

    int warnings = 0;
    motifscan_options options;
    motifscan_options_init(&options, sizeof options);
    options.warn = count_warning;
    options.warn_context = &warnings;
    const char *path = test_write_text("w.txt", ">w\nA [1 -2]\nC [-2 1]\nG [-2 -2]\nT [-2 -2]\n");
    FAILS(motifscan_motifs_add_file(motifs, path, "word", &options, &test_error), ARGUMENT, "word");
    OK(motifscan_motifs_add_file(motifs, path, "jaspar", &options, &test_error));
    ck_assert_int_eq(warnings, 1);
    OK(motifscan_motifs_add_default(motifs, &test_error));
    ck_assert_int_eq(motifscan_motif_count(motifs), 2 + 879);
    ck_assert_double_eq(motifscan_motif_counts(motifs, 0)[2 * 4 + 1], 20);
    motifscan_motifs_free(motifs);
}
