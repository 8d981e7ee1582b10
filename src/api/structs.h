/* The caller's option structs. Each begins with its own size and only ever grows, so a program
 * built against another version of the header passes a shorter or a longer one. */
#ifndef MS_API_STRUCTS_H
#define MS_API_STRUCTS_H

#include "base/error.h"

/* Writes as much of `defaults` as the caller's struct has room for, and its size. */
void ms_struct_give(void *theirs, size_t their_size, const void *defaults, size_t our_size);

/* Copies the caller's struct over `ours`, which holds the defaults. `type` names it for messages.
 */
ms_status ms_struct_take(void *ours, size_t our_size, const void *theirs, const char *type,
                         ms_error *error);

/* The caller's options or, for NULL, the defaults; checked, and with `threads` made positive. */
ms_status ms_options_take(motifscan_options *ours, const motifscan_options *theirs,
                          ms_error *error);

/* Refuses an option outside its range. */
ms_status ms_check_range(const char *name, int64_t value, int64_t least, int64_t most,
                         ms_error *error);

#define MS_REQUIRE(pointer, error)                                                 \
    do {                                                                           \
        if (!(pointer))                                                            \
            return MS_FAIL(error, ARGUMENT, "%s: " #pointer " is NULL", __func__); \
    } while (0)

#endif
