/* The bytes of a local file or of standard input, inflated if they are gzip or BGZF. */
#ifndef MS_IO_INPUT_H
#define MS_IO_INPUT_H

#include "base/error.h"

typedef struct ms_input ms_input;

/* Where bytes come from. */
typedef struct {
    const char *path; /* "-" is standard input */
    int copy;         /* if positive, a scratch file that stands in for a pipe at `path` */
} ms_origin;

/* "standard input" for "-", and otherwise the path. */
const char *ms_display_name(const char *path);

/* The size of a regular file, or -1 for what can be read only once. */
int64_t ms_origin_size(const ms_origin *origin);

/* Whether it is there, and can be read only once. */
bool ms_origin_is_pipe(const ms_origin *origin);

/* Makes an origin fit to be read again and again: a pipe is copied to a scratch file. Release
 * the origin even if this fails. */
ms_status ms_origin_keep(ms_origin *origin, ms_error *error);
void ms_origin_release(ms_origin *origin);

/* With more than one thread, a BGZF file is inflated by htslib, which has its own log. The origin's
 * path and the warner must outlive the input. */
ms_status ms_input_open(const ms_origin *origin, int threads, const ms_warner *warner,
                        ms_input **input, ms_error *error);
void ms_input_close(ms_input *input);

/* Gives fewer than `size` bytes, which is under 4 GB, only at the end. */
ms_status ms_input_read(ms_input *input, void *bytes, int64_t size, int64_t *count,
                        ms_error *error);

/* All of the input's bytes as a file to read at any offset: its own if it is a plain one, and
 * otherwise a scratch copy. `first` is what has been read so far. The caller closes a descriptor
 * that is not negative, even if this fails. */
ms_status ms_input_as_file(ms_input *input, const void *first, int64_t count, int *descriptor,
                           int64_t *size, ms_error *error);

/* How much of the file, as stored, has been read. */
int64_t ms_input_position(const ms_input *input);

#endif
