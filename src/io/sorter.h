/* A stable sort of any number of records in bounded memory. What does not fit goes to a scratch
 * file in sorted runs, which are merged at the end. */
#ifndef MS_IO_SORTER_H
#define MS_IO_SORTER_H

#include "base/memory.h"

/* Compared from the first part to the last. */
typedef struct {
    uint64_t parts[3];
} ms_sort_key;

typedef struct ms_sorter ms_sorter;

/* It holds about `memory` bytes, and as much again while it merges. */
ms_status ms_sorter_create(int64_t memory, ms_sorter **sorter, ms_error *error);
void ms_sorter_free(ms_sorter *sorter);

ms_status ms_sorter_add(ms_sorter *sorter, ms_sort_key key, const void *bytes, int64_t size,
                        ms_error *error);

/* The bytes have no alignment. */
typedef ms_status ms_sorted_taker(void *context, const ms_sort_key *key, const char *bytes,
                                  int64_t size, ms_error *error);

/* Hands over every record, in order. After this the sorter can only be freed. */
ms_status ms_sorter_drain(ms_sorter *sorter, ms_sorted_taker *take, void *context, ms_error *error);

#endif
