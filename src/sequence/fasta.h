/* A streaming parser of FASTA and FASTQ that gives bases as integer codes. */
#ifndef MS_SEQUENCE_FASTA_H
#define MS_SEQUENCE_FASTA_H

#include "sequence/read_ahead.h"

typedef struct {
    ms_text header;      /* of the current record, without its first character; cut off at 128 KB */
    ms_text name;        /* its first word, or "." */
    int64_t header_line; /* of the current record; 0 before the first */
    int64_t length;      /* of as much of it as has been read */
    ms_cursor cursor;
    ms_read_ahead *ahead; /* may be NULL */
    bool skip_masked, in_record, at_line_start;
    bool is_fastq; /* the current record */
} ms_fasta;

/* For a parser that is zeroed but for its open cursor. `size` is ms_origin_size's. */
ms_status ms_fasta_start(ms_fasta *fasta, int64_t size, int threads, bool skip_masked,
                         ms_error *error);

/* Closes the cursor too. */
void ms_fasta_close(ms_fasta *fasta);

/* As the reader's functions of these names. */
ms_status ms_fasta_next(ms_fasta *fasta, bool *found, ms_error *error);
ms_status ms_fasta_read(ms_fasta *fasta, uint8_t *codes, int64_t wanted, int64_t *count,
                        ms_error *error);
ms_status ms_fasta_read_letters(ms_fasta *fasta, char *letters, int64_t wanted, int64_t *count,
                                ms_error *error);

#endif
