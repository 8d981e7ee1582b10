/* hits MOTIFS SEQUENCES: prints every hit at p <= 1e-6. */
#include <inttypes.h>
#include <motifscan.h>
#include <stdio.h>

static int print_hits(void *motifs, const motifscan_hit *hits, int64_t count)
{
    for (const motifscan_hit *hit = hits; hit < hits + count; hit++)
        printf("%s\t%" PRId64 "\t%s\t%.3g\n", hit->sequence, hit->start,
               motifscan_motif_id(motifs, hit->motif), hit->p_value);
    return ferror(stdout); /* non-zero cancels the scan */
}

int main(int argc, char **argv)
{
    motifscan_motifs *motifs = NULL;
    motifscan_error error = {.message = "usage: hits MOTIFS SEQUENCES"};
    int failed = argc != 3 || motifscan_motifs_create(&motifs, &error) != MOTIFSCAN_OK ||
                 motifscan_motifs_add_file(motifs, argv[1], NULL, NULL, &error) != MOTIFSCAN_OK;
    if (!failed) {
        motifscan_scan_options scan;
        motifscan_scan_options_init(&scan, sizeof scan);
        scan.threshold = 1e-6;
        scan.on_hits = print_hits;
        scan.context = motifs;
        const char *paths[] = {argv[2]};
        failed = motifscan_scan(motifs, paths, 1, NULL, &scan, &error) != MOTIFSCAN_OK;
    }
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    motifscan_motifs_free(motifs);
    return failed;
}
