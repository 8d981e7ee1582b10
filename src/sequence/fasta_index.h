/* Random access to a plain or BGZF FASTA file through its .fai, once that is proved to fit it. */
#ifndef MS_SEQUENCE_FASTA_INDEX_H
#define MS_SEQUENCE_FASTA_INDEX_H

#include "base/names.h"

typedef struct {
    ms_names names; /* the records, in file order */
    MS_ARRAY(int64_t) lengths;
    ms_text path;
    struct faidx_t *handle;
} ms_fasta_index;

/* Leaves `handle` NULL if there is no sound index, which is no error. Nothing is ever written.
 * Close the index either way. */
ms_status ms_fasta_index_open(ms_fasta_index *index, const char *path, ms_error *error);
void ms_fasta_index_close(ms_fasta_index *index);

/* `count` bases, at least one, that lie inside the record. */
ms_status ms_fasta_index_fetch(const ms_fasta_index *index, const char *name, int64_t start,
                               int64_t count, bool skip_masked, uint8_t *codes, ms_error *error);

#endif
