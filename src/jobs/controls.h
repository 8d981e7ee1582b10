/* The sequences that discover and enrich compare their input with: a file, regions of that file, or
 * regions of the input itself. Each of `path` and `regions` may be NULL. */
#ifndef MS_JOBS_CONTROLS_H
#define MS_JOBS_CONTROLS_H

#include "sequence/source.h"

/* Refuses regions that have no genome to lie on. */
ms_status ms_controls_check(const ms_source_options *input, const char *path, const char *regions,
                            ms_error *error);

/* Appends the controls, read as the input is. If they lie on the input and that is a pipe, the
 * input must have its `first_copy`. */
ms_status ms_controls_read(const ms_source_options *input, const char *path, const char *regions,
                           ms_sequences *sequences, ms_error *error);

#endif
