/* A streaming FASTA reader that gives bases as integer codes. */
#ifndef MS_SEQUENCE_FASTA_H
#define MS_SEQUENCE_FASTA_H

#include "sequence/read_ahead.h"

enum { MS_MAX_NAME = 1 << 16 };

typedef struct {
    const char *name;    /* of the current record: its header's first word, or "." */
    int64_t header_line; /* of the current record; 0 before the first */
    ms_cursor cursor;
    ms_read_ahead *ahead; /* may be NULL */
    ms_text header;
    bool skip_masked, in_record, at_line_start;
} ms_fasta;

/* The arguments are ms_input_open's. Close the reader even if this fails. */
ms_status ms_fasta_open(ms_fasta *fasta, const ms_origin *origin, int threads, bool skip_masked,
                        const ms_warner *warner, ms_error *error);
void ms_fasta_close(ms_fasta *fasta);

/* Passes what is left of the current record, and moves to the next if there is one. A file without
 * any record is an error. */
ms_status ms_fasta_next(ms_fasta *fasta, bool *found, ms_error *error);

/* The record's next bases. Gives fewer than `wanted` only at its end. */
ms_status ms_fasta_read(ms_fasta *fasta, uint8_t *codes, int64_t wanted, int64_t *count,
                        ms_error *error);

#endif
