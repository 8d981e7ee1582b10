/* A set of names that numbers them in order of arrival. */
#ifndef MS_BASE_NAMES_H
#define MS_BASE_NAMES_H

#include "base/memory.h"

/* A zeroed one is empty. */
typedef struct {
    ms_text text;              /* the names, each with its terminating zero */
    MS_ARRAY(int64_t) offsets; /* into `text`; its count is the number of names */
    int32_t *slots;            /* open addressing: a name's number plus one, or 0 */
    int64_t slot_count;
} ms_names;

/* The name's number, or -1. */
int64_t ms_names_find(const ms_names *names, const char *name);

/* Adds the name unless it is there, and gives its number either way. */
ms_status ms_names_add(ms_names *names, const char *name, int64_t *number, ms_error *error);

static inline const char *ms_name(const ms_names *names, int64_t number)
{
    return names->text.at + names->offsets.at[number];
}

void ms_names_free(ms_names *names);

#endif
