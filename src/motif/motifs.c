#include "motif/motifs.h"

#include "base/names.h"

#include <string.h>

ms_status ms_motifs_add(ms_motifs *motifs, const char *id, const char *name, const double *counts,
                        int width, ms_error *error)
{
    const ms_motif motif = {
        .id = (char *)id, .name = (char *)name, .width = width, .counts = (ms_column *)counts};
    return ms_motifs_add_copy(motifs, &motif, error);
}

ms_status ms_motifs_add_copy(ms_motifs *motifs, const ms_motif *motif, ms_error *error)
{
    ms_motif copy = *motif;
    copy.named = motif->name && *motif->name;
    const char *name = copy.named ? motif->name : motif->id;
    copy.id_length = (int)strlen(motif->id);
    copy.name_length = (int)strlen(name);
    MS_TRY(MS_RESERVE(*motifs, motifs->count + 1, error));
    /* One block holds the counts, any probabilities, and then both strings. */
    const int columns = motif->probabilities ? 2 * copy.width : copy.width;
    const int64_t matrix_bytes = copy.width * (int64_t)sizeof(ms_column);
    copy.counts = ms_allocate(
        columns * (int64_t)sizeof(ms_column) + copy.id_length + copy.name_length + 2, 1, error);
    if (!copy.counts)
        return MOTIFSCAN_ERROR_MEMORY;
    memcpy(copy.counts, motif->counts, matrix_bytes);
    if (motif->probabilities)
        copy.probabilities = memcpy(copy.counts + copy.width, motif->probabilities, matrix_bytes);
    copy.id = memcpy(copy.counts + columns, motif->id, copy.id_length + 1);
    copy.name = memcpy(copy.id + copy.id_length + 1, name, copy.name_length + 1);
    for (char *tab = copy.name; (tab = strchr(tab, '\t'));)
        *tab = ' '; /* a tab would add a column to a table */
    motifs->at[motifs->count++] = copy;
    return MS_OK;
}

void ms_motifs_truncate(ms_motifs *motifs, int64_t count)
{
    while (motifs->count > count)
        free(motifs->at[--motifs->count].counts);
}

void ms_motifs_free(ms_motifs *motifs)
{
    ms_motifs_truncate(motifs, 0);
    free(motifs->at);
    *motifs = (ms_motifs){0};
}

enum { IS_ID = 1, IS_NAME = 2 };

/* `roles` starts as zeros, one for each of the words. */
static ms_status keep_matches(ms_motifs *motifs, const ms_names *words, uint8_t *roles,
                              ms_error *error)
{
    for (int64_t i = 0; i < motifs->count; i++) {
        const int64_t id = ms_names_find(words, motifs->at[i].id);
        const int64_t name = ms_names_find(words, motifs->at[i].name);
        if (id >= 0)
            roles[id] |= IS_ID;
        if (name >= 0)
            roles[name] |= IS_NAME;
    }
    for (int64_t word = 0; word < words->offsets.count; word++)
        if (!roles[word])
            return MS_FAIL(error, ARGUMENT, "no motif has the ID '%.200s'; the first has '%.200s'",
                           ms_name(words, word), motifs->at[0].id);
    int64_t left = 0;
    for (int64_t i = 0; i < motifs->count; i++) {
        const int64_t name = ms_names_find(words, motifs->at[i].name);
        if (ms_names_find(words, motifs->at[i].id) >= 0 || (name >= 0 && roles[name] == IS_NAME))
            motifs->at[left++] = motifs->at[i];
        else
            free(motifs->at[i].counts);
    }
    motifs->count = left;
    return MS_OK;
}

ms_status ms_motifs_select(ms_motifs *motifs, const char *const *ids, int count, ms_error *error)
{
    ms_names words = {0};
    uint8_t *roles;
    ms_status status = MS_NEW(roles, count, error);
    for (int64_t i = 0, number; status == MS_OK && i < count; i++)
        status = ms_names_add(&words, ids[i], &number, error);
    if (status == MS_OK)
        status = keep_matches(motifs, &words, roles, error);
    ms_names_free(&words);
    free(roles);
    return status;
}

int ms_motifs_widest(const ms_motifs *motifs)
{
    int widest = 1;
    for (int64_t i = 0; i < motifs->count; i++)
        widest = MS_MAX(widest, motifs->at[i].width);
    return widest;
}

bool ms_motif_has_name(const ms_motif *motif)
{
    return strcmp(motif->id, motif->name) != 0;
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
void ms_motif_consensus(const ms_motif *motif, bool rna, char *consensus)
{
    for (int k = 0; k < motif->width; k++) {
        const double *counts = motif->counts[k];
        const double top = MS_MAX(MS_MAX(counts[0], counts[1]), MS_MAX(counts[2], counts[3]));
        int bases = 0;
        for (int base = 0; base < 4; base++)
            bases |= (3 * counts[base] >= top) << base;
        consensus[k] = rna && MS_IUPAC_LETTERS[bases] == 'T' ? 'U' : MS_IUPAC_LETTERS[bases];
    }
    consensus[motif->width] = '\0';
}
