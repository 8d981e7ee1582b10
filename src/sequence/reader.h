/* The records of one file of sequences, in order: FASTA, FASTQ or .2bit, told apart by content. */
#ifndef MS_SEQUENCE_READER_H
#define MS_SEQUENCE_READER_H

#include "sequence/fasta.h"
#include "sequence/twobit.h"

/* A zeroed one is closed. */
typedef struct {
    const char *file;   /* for messages; NULL unless the reader is open */
    const char *name;   /* of the current record */
    const char *header; /* all that follows its '>' or '@'; the name in a .2bit file */
    int64_t line;       /* of its header; 0 in a .2bit file */
    ms_fasta fasta;
    ms_twobit *twobit;        /* NULL for text */
    int64_t record, position; /* in that */
    int64_t stored_size;
} ms_reader;

/* The arguments are ms_input_open's. Close the reader even if this fails. */
ms_status ms_reader_open(ms_reader *reader, const ms_origin *origin, int threads, bool skip_masked,
                         const ms_warner *warner, ms_error *error);
void ms_reader_close(ms_reader *reader);

/* Passes what is left of the current record, and moves to the next if there is one. A file without
 * any record is an error. */
ms_status ms_reader_next(ms_reader *reader, bool *found, ms_error *error);

/* The record's next bases. Gives fewer than `wanted` only at its end. */
ms_status ms_reader_read(ms_reader *reader, uint8_t *codes, int64_t wanted, int64_t *count,
                         ms_error *error);

/* As ms_reader_read but slower, and the bases are as they are written. Read a record one way or the
 * other. */
ms_status ms_reader_read_letters(ms_reader *reader, char *letters, int64_t wanted, int64_t *count,
                                 ms_error *error);

/* About how much of the file, as stored, has been read. */
int64_t ms_reader_position(const ms_reader *reader);

#endif
