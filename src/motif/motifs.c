#include "motif/motifs.h"

#include <string.h>

ms_status ms_motifs_add(ms_motifs *motifs, const char *id, const char *name, const double *counts,
                        int width, ms_error *error)
{
    if (!name || !*name)
        name = id;
    ms_motif motif = {
        .id_length = (int)strlen(id), .name_length = (int)strlen(name), .width = width};
    MS_TRY(MS_RESERVE(*motifs, motifs->count + 1, error));
    /* One block holds the counts and then both strings. */
    const int64_t count_bytes = width * (int64_t)sizeof(ms_column);
    motif.counts = ms_allocate(count_bytes + motif.id_length + motif.name_length + 2, 1, error);
    if (!motif.counts)
        return MOTIFSCAN_ERROR_MEMORY;
    memcpy(motif.counts, counts, count_bytes);
    motif.id = memcpy(motif.counts + width, id, motif.id_length + 1);
    motif.name = memcpy(motif.id + motif.id_length + 1, name, motif.name_length + 1);
    for (char *tab = motif.name; (tab = strchr(tab, '\t'));)
        *tab = ' '; /* a tab would add a column to a table */
    motifs->at[motifs->count++] = motif;
    return MS_OK;
}

void ms_motifs_free(ms_motifs *motifs)
{
    for (int64_t i = 0; i < motifs->count; i++)
        free(motifs->at[i].counts);
    free(motifs->at);
    *motifs = (ms_motifs){0};
}

static bool mark_matches(const ms_motifs *motifs, const char *word, bool by_name, bool *kept)
{
    bool any = false;
    for (int64_t i = 0; i < motifs->count; i++)
        if (strcmp(by_name ? motifs->at[i].name : motifs->at[i].id, word) == 0)
            any = kept[i] = true;
    return any;
}

ms_status ms_motifs_select(ms_motifs *motifs, const char *const *ids, int count, ms_error *error)
{
    bool *kept;
    MS_TRY(MS_NEW(kept, motifs->count, error));
    for (int i = 0; i < count; i++)
        if (!mark_matches(motifs, ids[i], false, kept) &&
            !mark_matches(motifs, ids[i], true, kept)) {
            free(kept);
            return MS_FAIL(error, ARGUMENT, "no motif has the ID '%.200s'; the first has '%.200s'",
                           ids[i], motifs->at[0].id);
        }
    int64_t left = 0;
    for (int64_t i = 0; i < motifs->count; i++) {
        if (kept[i])
            motifs->at[left++] = motifs->at[i];
        else
            free(motifs->at[i].counts);
    }
    motifs->count = left;
    free(kept);
    return MS_OK;
}

int ms_motifs_widest(const ms_motifs *motifs)
{
    int widest = 1;
    for (int64_t i = 0; i < motifs->count; i++)
        widest = MS_MAX(widest, motifs->at[i].width);
    return widest;
}

void ms_motif_theta(const ms_motif *motif, double pseudocount, const double b0[4], double *theta)
{
    for (int k = 0; k < motif->width; k++) {
        const double total = ms_column_sum(motif->counts[k]) + pseudocount;
        for (int base = 0; base < 4; base++)
            theta[4 * k + base] = (motif->counts[k][base] + pseudocount * b0[base]) / total;
    }
}

/* A letter stands for the bases that have at least a third of the top base's count. */
void ms_motif_consensus(const ms_motif *motif, char *consensus)
{
    for (int k = 0; k < motif->width; k++) {
        const double *counts = motif->counts[k];
        const double top = MS_MAX(MS_MAX(counts[0], counts[1]), MS_MAX(counts[2], counts[3]));
        int bases = 0;
        for (int base = 0; base < 4; base++)
            bases |= (3 * counts[base] >= top) << base;
        consensus[k] = "NACMGRSVTWYHKDBN"[bases];
    }
    consensus[motif->width] = '\0';
}
