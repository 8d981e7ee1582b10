#ifndef MS_BACKEND_HIT_SORT_H
#define MS_BACKEND_HIT_SORT_H

#include "backend/results.h"

/* Sorts by position and matrix, and gives whichever of the two arrays holds the result. */
ms_hit *ms_sort_hits(ms_hit *hits, ms_hit *spare, int64_t count);

#endif
