#ifndef MS_JOBS_Q_VALUES_H
#define MS_JOBS_Q_VALUES_H

#include "jobs/search.h"

/* A first pass over the input, which gives the search's thresholds their p- and q-values and
 * rewinds the source. A hit's rank depends only on its score, so counts by score take the place of
 * the hits, and memory does not grow with their number. */
ms_status ms_find_q_values(ms_search *search, ms_job *job, ms_keep keep, ms_error *error);

/* Adds the chunk's windows, on all strands, to windows[width]. It waits for the worker's turn. */
ms_status ms_count_windows(const ms_job *job, ms_worker *worker, uint64_t *windows,
                           ms_error *error);

#endif
