/* From each sequence's best window to a motif's enrichment.
 *
 * The thresholds that are tried come from the scores of both sets together, without a look at which
 * is which. Fisher's test is therefore exact for each, and its p-value at the chosen one, times
 * their number, is valid however that one was chosen. */
#ifndef MS_JOBS_ENRICH_STATISTICS_H
#define MS_JOBS_ENRICH_STATISTICS_H

#include "backend/results.h"
#include "report/enrichment.h"

enum { MS_CHOOSE_THRESHOLD = INT32_MIN };

/* `best` has the row's sequences and then its controls, and `keys` room for twice as many. Fills in
 * the rest of the row but its q-value. `min_score` is a fixed score, or MS_CHOOSE_THRESHOLD. */
void ms_enrichment_measure(ms_enrichment *row, const ms_best *best, int32_t min_score,
                           uint32_t *keys);

/* Sorts by p-value, AUROC and motif, and adds Benjamini-Hochberg q-values. */
void ms_enrichment_rank(ms_enrichment *rows, int64_t count);

#endif
