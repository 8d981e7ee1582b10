/* Output that appears under its name only when it is whole. */
#ifndef MS_IO_OUTPUT_H
#define MS_IO_OUTPUT_H

#include "base/memory.h"

typedef struct ms_output ms_output;

/* NULL and "-" are standard output. That, a device and a pipe are written as the bytes come. A name
 * that ends in .gz or .bgz is BGZF. */
ms_status ms_output_open(const char *path, ms_output **output, ms_error *error);

/* The same, and the missing folders on the way to the file are made when it is committed. */
ms_status ms_output_open_in_folder(const char *path, ms_output **output, ms_error *error);

/* A further output that `leader` owns, commits and closes. Neither appears unless both are whole.
 */
ms_status ms_output_open_beside(ms_output *leader, const char *path, ms_output **output,
                                ms_error *error);

/* Ends the output's life. A file that was not committed leaves no trace. */
void ms_output_close(ms_output *output);

bool ms_path_is_compressed(const char *path);
bool ms_output_is_compressed(const ms_output *output);

/* Whether it is a file of its own, and neither standard output, a device nor a pipe. */
bool ms_output_is_file(const ms_output *output);

/* Compresses the bytes if the output is BGZF, and writes them. */
ms_status ms_output_write(ms_output *output, const void *bytes, int64_t size, ms_error *error);

/* Writes bytes as they are: for BGZF, blocks from ms_deflate, so that many threads can compress at
 * once. */
ms_status ms_output_write_stored(ms_output *output, const void *bytes, int64_t size,
                                 ms_error *error);

/* Replaces the first bytes of an uncompressed file. Nothing is written after it. */
ms_status ms_output_rewrite_start(ms_output *output, const void *bytes, int64_t size,
                                  ms_error *error);

/* Where what has been written can be read before it is committed. */
const char *ms_output_draft_path(const ms_output *output);

ms_status ms_output_commit(ms_output *output, ms_error *error);

/* Opens, writes and commits. */
ms_status ms_output_save(const char *path, const ms_text *text, ms_error *error);

/* For the handler of a signal that ends the process: removes the open drafts that have names, as
 * they do on file systems like NFS. Such a name ends in .PID.part. */
void ms_output_remove_drafts(void);

#endif
