#ifndef MS_REPORT_TABIX_H
#define MS_REPORT_TABIX_H

#include "report/format.h"

/* Indexes a finished BGZF table: as `path`.tbi, or as `path`.csi if `farthest`, its largest
 * coordinate, is more than that format holds. */
ms_status ms_tabix_build(const char *path, ms_format format, int64_t farthest, int threads,
                         ms_error *error);

/* Removes both kinds of index, which a new table under the same name would make wrong. */
ms_status ms_tabix_remove(const char *path, ms_error *error);

#endif
