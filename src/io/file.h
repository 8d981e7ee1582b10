/* File descriptors: whole reads and writes, and scratch files. */
#ifndef MS_IO_FILE_H
#define MS_IO_FILE_H

#include "base/error.h"

/* Fills `bytes`, and gives fewer than `size` only at the file's end. `name` is for messages. */
ms_status ms_file_read(int descriptor, const char *name, void *bytes, int64_t size, int64_t *count,
                       ms_error *error);

/* As ms_file_read, from `offset` on. The descriptor's own position stays. */
ms_status ms_file_read_at(int descriptor, const char *name, int64_t offset, void *bytes,
                          int64_t size, int64_t *count, ms_error *error);

ms_status ms_file_write(int descriptor, const char *name, const void *bytes, int64_t size,
                        ms_error *error);

ms_status ms_file_seek(int descriptor, const char *name, int64_t offset, ms_error *error);

/* A file in TMPDIR that has no name, and so goes when it is closed. */
ms_status ms_file_scratch(int *descriptor, ms_error *error);

/* What messages call a scratch file. */
#define MS_SCRATCH_NAME "a temporary file in TMPDIR"

/* Whether both paths lead to one regular file. `other` may be "-", standard input. */
bool ms_file_is_same(const char *one, const char *other);

bool ms_path_ends_with(const char *path, const char *ending);

/* Whether a path, which may be NULL, ends with "." and `name`, perhaps before ".gz" or ".bgz". */
bool ms_path_has_format(const char *path, const char *name);

#endif
