#include "support/test.h"

TEST(the_library_refuses_to_read_standard_input_twice)
{
    motifscan_motifs *motifs;
    OK(motifscan_motifs_create(&motifs, &test_error));
    OK(motifscan_motifs_add_file(motifs, "AACG", NULL, NULL, &test_error));
    motifscan_scan_options scan;
    motifscan_scan_options_init(&scan, sizeof scan);
    scan.output = "hits.tsv";
    scan.regions = "-";
    FAILS(motifscan_scan(motifs, (const char *[]){"-"}, 1, NULL, &scan, &test_error), ARGUMENT,
          "only one input");
    motifscan_variants_options variants;
    motifscan_variants_options_init(&variants, sizeof variants);
    variants.output = "effects.tsv";
    FAILS(motifscan_variants(motifs, "-", "-", NULL, &variants, &test_error), ARGUMENT,
          "only one input");
    motifscan_motifs_free(motifs);
}
