#include "report/tabix.h"

#include "base/memory.h"

#include <errno.h>
#include <htslib/tbx.h>
#include <stdio.h>
#include <unistd.h>

enum { TBI_LIMIT = 1 << 29, CSI_SHIFT = 14 };

typedef struct {
    ms_text table, index, draft;
} index_paths;

static ms_status build(index_paths *paths, const char *path, ms_format format, bool long_records,
                       int threads, ms_error *error)
{
    /* A leading "/" or "./" keeps htslib from taking a name for a URL. */
    MS_TRY(ms_text_printf(&paths->table, error, "%s%s", path[0] == '/' ? "" : "./", path));
    MS_TRY(ms_text_printf(&paths->index, error, "%s.%s", paths->table.at,
                          long_records ? "csi" : "tbi"));
    MS_TRY(ms_text_printf(&paths->draft, error, "%s.%ld.part", paths->index.at, (long)getpid()));
    const int built =
        tbx_index_build3(paths->table.at, paths->draft.at, long_records ? CSI_SHIFT : 0,
                         threads - 1, format == MS_GFF ? &tbx_conf_gff : &tbx_conf_bed);
    if (built == 0 && rename(paths->draft.at, paths->index.at) == 0)
        return MS_OK;
    unlink(paths->draft.at);
    return MS_FAIL(
        error, SYSTEM,
        "%s is whole, but cannot be indexed; do two sequences share a name, or is the disk full?",
        path);
}

ms_status ms_tabix_build(const char *path, ms_format format, int64_t farthest, int threads,
                         ms_error *error)
{
    index_paths paths = {0};
    const ms_status status = build(&paths, path, format, farthest >= TBI_LIMIT, threads, error);
    free(paths.table.at);
    free(paths.index.at);
    free(paths.draft.at);
    return status;
}

ms_status ms_tabix_remove(const char *path, ms_error *error)
{
    static const char *const kinds[] = {"tbi", "csi"};
    ms_status status = MS_OK;
    for (int i = 0; i < MS_COUNT_OF(kinds) && status == MS_OK; i++) {
        ms_text index = {0};
        status = ms_text_printf(&index, error, "%s.%s", path, kinds[i]);
        if (status == MS_OK && unlink(index.at) != 0 && errno != ENOENT && errno != ENAMETOOLONG)
            status = MS_FAIL_ERRNO(error, index.at, "remove the old index");
        free(index.at);
    }
    return status;
}
