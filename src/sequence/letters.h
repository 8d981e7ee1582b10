/* The fast path of the FASTA reader: letters and LFs, sixteen bytes at a time. */
#ifndef MS_SEQUENCE_LETTERS_H
#define MS_SEQUENCE_LETTERS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const uint8_t *at, *end; /* the text */
    uint8_t *codes, *codes_end;
    int64_t lines; /* the LFs passed */
} ms_letters;

/* Encodes letters and passes the LFs between lines of them, until something else comes or either
 * stretch is nearly used up. */
void ms_encode_letters(ms_letters *work, bool skip_masked);

#endif
