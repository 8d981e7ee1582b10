/* Bases as integers: A, C, G and T are 0 to 3, so a complement is 3 - code. */
#ifndef MS_SEQUENCE_BASES_H
#define MS_SEQUENCE_BASES_H

#include <stdbool.h>
#include <stdint.h>

enum { MS_UNKNOWN = 4, MS_NOT_A_BASE = 5, MS_MAX_ORDER = 5 };

#define MS_LETTERS "ACGTN"

/* A character's code. With `skip_masked`, lower case is unknown. */
static inline uint8_t ms_encode_base(int character, bool skip_masked)
{
    const int upper = character & ~0x20;
    if (upper < 'A' || upper > 'Z')
        return character == '-' || character == '.' || character == '*' ? MS_UNKNOWN
                                                                        : MS_NOT_A_BASE;
    if (skip_masked && upper != character)
        return MS_UNKNOWN;
    switch (upper) {
    case 'A':
        return 0;
    case 'C':
        return 1;
    case 'G':
        return 2;
    case 'T':
    case 'U':
        return 3;
    default:
        return MS_UNKNOWN;
    }
}

static inline uint8_t ms_complement(uint8_t code)
{
    return code == MS_UNKNOWN ? code : 3 - code;
}

#endif
