/* Random access to a plain or BGZF FASTA file through its .fai, once that is proved to fit it. */
#ifndef MS_SEQUENCE_FASTA_INDEX_H
#define MS_SEQUENCE_FASTA_INDEX_H

#include "base/names.h"

typedef struct {
    int64_t length, offset, line_bases, line_bytes;
} ms_index_entry;

/* Where a block of BGZF starts, in the file and in its text. */
typedef struct {
    int64_t stored, plain;
} ms_index_block;

typedef struct {
    ms_names names; /* the records, in file order */
    MS_ARRAY(ms_index_entry) entries;
    MS_ARRAY(ms_index_block) blocks; /* none for a plain file */
    const char *path;
    struct BGZF *handle;
} ms_fasta_index;

/* Leaves `handle` NULL if there is no sound index, which is no error. Nothing is ever written.
 * The path must outlive the index. Close that either way. */
ms_status ms_fasta_index_open(ms_fasta_index *index, const char *path, ms_error *error);
void ms_fasta_index_close(ms_fasta_index *index);

/* `count` bases, at least one, that lie inside the record. */
ms_status ms_fasta_index_fetch(const ms_fasta_index *index, int64_t record, int64_t start,
                               int64_t count, bool skip_masked, uint8_t *codes, ms_error *error);

#endif
