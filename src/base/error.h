/* Failures, which stop a call, and warnings, which do not. */
#ifndef MS_BASE_ERROR_H
#define MS_BASE_ERROR_H

#include "motifscan.h"

#include <stdbool.h>

typedef motifscan_status ms_status;
typedef motifscan_error ms_error;

#define MS_OK MOTIFSCAN_OK
#define MS_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Returns from the calling function if `call` fails. */
#define MS_TRY(call)                    \
    do {                                \
        const ms_status tried = (call); \
        if (tried != MS_OK)             \
            return tried;               \
    } while (0)

/* Describes a failure in `error`, which may be NULL. */
void ms_describe(ms_error *error, ms_status status, const char *format, ...) MS_PRINTF(3);

/* As ms_describe, and evaluates to the status: MS_FAIL(error, INPUT, "...", ...). */
#define MS_FAIL(error, kind, ...) \
    (ms_describe(error, MOTIFSCAN_ERROR_##kind, __VA_ARGS__), MOTIFSCAN_ERROR_##kind)

/* Describes the failure in errno as "name: cannot <action>: <reason>". */
void ms_describe_errno(ms_error *error, const char *name, const char *action);

#define MS_FAIL_ERRNO(error, name, action) \
    (ms_describe_errno(error, name, action), MOTIFSCAN_ERROR_SYSTEM)

/* Where warnings go. A zeroed one drops them. */
typedef struct {
    void (*warn)(void *context, const char *message);
    void *context;
} ms_warner;

void ms_warn(const ms_warner *warner, const char *format, ...) MS_PRINTF(2);

#endif
