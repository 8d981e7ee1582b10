/* Motifs as files hold them: counts, with an ID and a name. */
#ifndef MS_MOTIF_MOTIFS_H
#define MS_MOTIF_MOTIFS_H

#include "base/memory.h"

enum { MS_MAX_WIDTH = MOTIFSCAN_MAX_WIDTH, MS_MAX_MOTIFS = 1000000, MS_UNSTATED_SITES = 20 };

#define MS_DEFAULT_PSEUDOCOUNT 0.1

/* A letter's place here has a bit for each of its bases, A's being the lowest. */
#define MS_IUPAC_LETTERS "-ACMGRSVTWYHKDBN"

/* One value for each of A, C, G and T. */
typedef double ms_column[4];

typedef struct {
    char *id, *name; /* the name is the ID where there is no other */
    int id_length, name_length;
    bool named; /* a name was given, even if it equals the ID */
    int width;
    ms_column *counts;
    ms_column *probabilities; /* as a file of probabilities wrote them, and otherwise NULL */
    double sites;             /* what they were multiplied by to give the counts, or 0 */
    ms_column background;     /* a MEME file's background line as written, or zeros */
} ms_motif;

typedef MS_ARRAY(ms_motif) ms_motifs;

/* Copies a motif in. `name` may be NULL or empty. */
ms_status ms_motifs_add(ms_motifs *motifs, const char *id, const char *name, const double *counts,
                        int width, ms_error *error);

/* The same for a whole motif, of which `named` and the lengths need not be set. */
ms_status ms_motifs_add_copy(ms_motifs *motifs, const ms_motif *motif, ms_error *error);

/* Drops all but the first `count`. */
void ms_motifs_truncate(ms_motifs *motifs, int64_t count);
void ms_motifs_free(ms_motifs *motifs);

/* Keeps, in file order, the motifs that have one of these IDs or, for a word that is no ID, that
 * name. A word that matches nothing is an error. */
ms_status ms_motifs_select(ms_motifs *motifs, const char *const *ids, int count, ms_error *error);

int ms_motifs_widest(const ms_motifs *motifs);

/* Whether its name says more than its ID. */
bool ms_motif_has_name(const ms_motif *motif);

static inline double ms_column_sum(const double *column)
{
    return column[0] + column[1] + column[2] + column[3];
}

/* But for rounding to one decimal. */
static inline bool ms_sums_to_one(const double *column)
{
    return ms_column_sum(column) > 0.8999 && ms_column_sum(column) < 1.1001;
}

/* theta[column * 4 + base] from the counts, with a pseudocount that is shared out as b0. */
void ms_motif_theta(const ms_motif *motif, double pseudocount, const double b0[4], double *theta);

/* The motif as IUPAC letters; `consensus` has room for the width and a terminating zero. */
void ms_motif_consensus(const ms_motif *motif, bool rna, char *consensus);

#endif
