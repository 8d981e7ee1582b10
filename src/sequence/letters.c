#include "sequence/letters.h"

#include "sequence/bases.h"

#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

/* Sixteen bytes: every 64-bit processor has such vectors, so the reader needs no dispatch. */
enum { STEP = 16 };
typedef uint8_t bytes __attribute__((vector_size(STEP), aligned(1), may_alias));
typedef uint16_t byte_pairs __attribute__((vector_size(STEP)));

/* The number of leading lanes that are all ones. */
static inline int leading_true(bytes mask)
{
#if defined(__SSE2__)
    return __builtin_ctz(~(unsigned)_mm_movemask_epi8((__m128i)mask));
#else
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    if (~halves[0])
        return __builtin_ctzll(~halves[0]) / 8;
    return ~halves[1] ? 8 + __builtin_ctzll(~halves[1]) / 8 : STEP;
#endif
}

void ms_encode_letters(ms_letters *work, bool skip_masked)
{
    const uint8_t *at = work->at, *end = work->end, *codes_end = work->codes_end;
    const uint8_t keep = skip_masked ? 0xFF : 0xDF;
    uint8_t *codes = work->codes;
    int64_t lines = 0;
    while (end - at > STEP && codes_end - codes >= STEP) {
        const bytes text = *(const bytes *)at, upper = text & keep;
        const bytes known = (bytes)((upper == 'A') | (upper == 'C') | (upper == 'G') |
                                    ((upper & 0xFE) == 'T')); /* U follows T */
        /* Bits 1 to 3 of these five letters give their codes. */
        const bytes code = (bytes)((byte_pairs)text >> 1 ^ (byte_pairs)text >> 2) & 3;
        *(bytes *)codes = (code & known) | (~known & MS_UNKNOWN);
        const int letters = leading_true((bytes)((bytes)((text & 0xDF) - 'A') < 26));
        if (letters == STEP) {
            at += STEP;
            codes += STEP;
            continue;
        }
        at += letters;
        codes += letters;
        if (at[0] != '\n' || at[1] < 'A' || at[1] > 'z')
            break;
        at++;
        lines++;
    }
    work->at = at;
    work->codes = codes;
    work->lines += lines;
}
