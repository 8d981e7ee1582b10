#include "api/structs.h"

#include "base/memory.h"
#include "base/pool.h"

#include <string.h>

enum { LARGEST_STRUCT = 4096 };

const char *motifscan_version(void)
{
    return MOTIFSCAN_VERSION;
}

void ms_struct_give(void *theirs, size_t their_size, const void *defaults, size_t our_size)
{
    if (!theirs || their_size < sizeof their_size)
        return;
    memset(theirs, 0, their_size);
    memcpy(theirs, defaults, MS_MIN(their_size, our_size));
    memcpy(theirs, &their_size, sizeof their_size);
}

ms_status ms_struct_take(void *ours, size_t our_size, const void *theirs, const char *type,
                         ms_error *error)
{
    size_t size;
    memcpy(&size, theirs, sizeof size);
    if (size <= sizeof size || size > LARGEST_STRUCT)
        return MS_FAIL(error, ARGUMENT, "a %s was not filled in by %s_init", type, type);
    for (size_t i = our_size; i < size; i++)
        if (((const char *)theirs)[i] != 0)
            return MS_FAIL(error, ARGUMENT,
                           "a %s sets a member that this version, %s, does not have", type,
                           MOTIFSCAN_VERSION);
    memcpy(ours, theirs, MS_MIN(size, our_size));
    return MS_OK;
}

void motifscan_options_init(motifscan_options *options, size_t size)
{
    const motifscan_options defaults = {.device = "auto", .background = "uniform", .strands = 2};
    ms_struct_give(options, size, &defaults, sizeof defaults);
}

ms_status ms_options_take(motifscan_options *ours, const motifscan_options *theirs, ms_error *error)
{
    motifscan_options_init(ours, sizeof *ours);
    if (theirs)
        MS_TRY(ms_struct_take(ours, sizeof *ours, theirs, "motifscan_options", error));
    if (ours->strands != 1 && ours->strands != 2)
        return MS_FAIL(error, ARGUMENT, "strands must be 1 or 2, not %d", ours->strands);
    return ms_resolve_threads(&ours->threads, error);
}

ms_status ms_check_range(const char *name, int64_t value, int64_t least, int64_t most,
                         ms_error *error)
{
    if (value >= least && value <= most)
        return MS_OK;
    return MS_FAIL(error, ARGUMENT, "%s must be from %lld to %lld, not %lld", name,
                   (long long)least, (long long)most, (long long)value);
}
