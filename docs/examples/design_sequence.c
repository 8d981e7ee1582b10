/* design_sequence MOTIFS: evolves a sequence that holds a strong site of every motif. */
#include <motifscan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 60, CHILDREN = 200, GENERATIONS = 100 };

static motifscan_error error;

static void must(motifscan_status status)
{
    if (status != MOTIFSCAN_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static int best_child(const motifscan_site *sites, int64_t motifs)
{
    double sums[CHILDREN] = {0};
    int best = 0;
    for (int child = 0; child < CHILDREN; child++) {
        for (int64_t motif = 0; motif < motifs; motif++)
            sums[child] += sites[motif * CHILDREN + child].score;
        best = sums[child] > sums[best] ? child : best;
    }
    return best;
}

int main(int argc, char **argv)
{
    motifscan_handle *handle;
    motifscan_motifs *motifs;
    motifscan_population fixed;
    motifscan_population_init(&fixed, sizeof fixed, NULL, MOTIFSCAN_DOUBLE, 0, 0);
    must(motifscan_create(NULL, &handle, &error));
    must(motifscan_motifs_create(&motifs, &error));
    must(motifscan_motifs_add_file(motifs, argc == 2 ? argv[1] : NULL, NULL, NULL, &error));
    must(motifscan_prepare_motifs(handle, motifs, 0.1, &fixed.prepared, &error));
    const int64_t count = motifscan_motif_count(motifs);
    motifscan_site *sites = calloc(count * CHILDREN, sizeof *sites);
    if (!sites)
        return 1;

    static char letters[CHILDREN][LENGTH];
    motifscan_sequences children;
    for (int i = 0; i < CHILDREN * LENGTH; i++)
        letters[i / LENGTH][i % LENGTH] = "ACGT"[lrand48() % 4];
    motifscan_sequences_init(&children, sizeof children, letters, MOTIFSCAN_TEXT, MOTIFSCAN_UINT8,
                             CHILDREN, LENGTH);
    must(motifscan_add_sequences(handle, &children, &error));
    for (int generation = 0; generation < GENERATIONS; generation++) {
        must(motifscan_best_windows(handle, &fixed, NULL, sites, &error));
        memmove(letters[0], letters[best_child(sites, count)], LENGTH);
        for (int child = 1; child < CHILDREN; child++) {
            memcpy(letters[child], letters[0], LENGTH);
            letters[child][lrand48() % LENGTH] = "ACGT"[lrand48() % 4];
        }
        must(motifscan_replace_sequences(handle, 0, &children, &error));
    }
    printf("%.*s\n", LENGTH, letters[0]);

    free(sites);
    motifscan_prepared_free(fixed.prepared);
    motifscan_motifs_free(motifs);
    motifscan_free(handle);
    return 0;
}
