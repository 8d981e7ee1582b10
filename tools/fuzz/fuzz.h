/* What the fuzz targets share. */
#ifndef TOOLS_FUZZ_FUZZ_H
#define TOOLS_FUZZ_FUZZ_H

#include "io/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A promise of the code under test. A broken one is a finding, like a crash. */
#define FUZZ_REQUIRE(condition)                                                     \
    do {                                                                            \
        if (!(condition)) {                                                         \
            fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                                \
        }                                                                           \
    } while (0)

/* A file in memory. Closing its descriptor ends it. */
typedef struct {
    int descriptor;
    char path[32];
} fuzz_file;

static inline fuzz_file fuzz_file_of(const void *data, size_t size)
{
    fuzz_file file = {.descriptor = memfd_create("input", MFD_CLOEXEC)};
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    FUZZ_REQUIRE(ms_file_write(file.descriptor, file.path, data, (int64_t)size, NULL) == MS_OK);
    return file;
}

/* Whether a parser took its input. If not, it must have called the input bad, and said why. */
static inline bool fuzz_accepted(ms_status status, const ms_error *error)
{
    FUZZ_REQUIRE(status == MS_OK ||
                 (status == MOTIFSCAN_ERROR_INPUT && error->status == status && error->message[0]));
    return status == MS_OK;
}

#endif
