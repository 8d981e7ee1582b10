/* The search for hits, as every job that needs them sets it up and runs it on a chunk. */
#ifndef MS_JOBS_SEARCH_H
#define MS_JOBS_SEARCH_H

#include "jobs/job.h"

/* A zeroed one may be freed. */
typedef struct {
    const ms_job *job;
    ms_fixed_tables tables;
    ms_thresholds thresholds;
    ms_hit_plan plan;
} ms_search;

/* Also warns of motifs that can have no hit, and sizes the job's chunks. */
ms_status ms_search_prepare(ms_search *search, ms_job *job, ms_keep keep, ms_error *error);

/* Its two halves, for a job that has thresholds of its own or knows its input's size better.
 * `bases` is negative if unknown, and `hits` is the number expected at each position. */
ms_status ms_search_find_thresholds(ms_search *search, const ms_job *job, ms_keep keep,
                                    ms_error *error);
ms_status ms_search_plan(ms_search *search, ms_job *job, const int32_t *budgets, double hits,
                         int64_t bases, ms_error *error);

void ms_search_free(ms_search *search);

/* The hits of one record of the chunk, in order. A hit's window is at `position` + its offset. */
typedef struct {
    int64_t record, position;
    int64_t origin; /* the coordinate of `position`, unless the record is reversed */
    const ms_hit *hits;
    int64_t count;
} ms_record_hits;

typedef ms_status ms_hit_taker(void *context, ms_worker *worker, const ms_record_hits *found,
                               ms_error *error);

/* Hands over the chunk's hits in order. A record may come in several parts, or not at all. */
ms_status ms_search_chunk(const ms_search *search, ms_worker *worker, ms_hit_taker *take,
                          void *context, ms_error *error);

#endif
