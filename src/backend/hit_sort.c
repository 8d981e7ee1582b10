/* A radix sort from the lowest digit up. A position and a matrix are two digits each, and a digit
 * that is the same in all hits costs no pass. */
#include "backend/hit_sort.h"

enum { DIGITS = 4, DIGIT_BITS = 11, VALUES = 1 << DIGIT_BITS };

static const int SHIFTS[DIGITS] = {MS_HIT_FIELD_BITS, MS_HIT_FIELD_BITS + DIGIT_BITS,
                                   2 * MS_HIT_FIELD_BITS, 2 * MS_HIT_FIELD_BITS + DIGIT_BITS};

static inline int digit_of(ms_hit hit, int digit)
{
    /* The matrix's upper digit is a bit short, and must not take in the position's lowest. */
    return (int)(hit >> SHIFTS[digit] & (digit == 1 ? VALUES / 2 - 1 : VALUES - 1));
}

static inline void scatter(const ms_hit *from, ms_hit *to, int64_t count, int digit, uint32_t *next)
{
    for (uint32_t value = 0, before = 0; value < VALUES; value++) {
        before += next[value];
        next[value] = before - next[value];
    }
    for (int64_t i = 0; i < count; i++)
        to[next[digit_of(from[i], digit)]++] = from[i];
}

ms_hit *ms_sort_hits(ms_hit *hits, ms_hit *spare, int64_t count)
{
    uint32_t counts[DIGITS][VALUES] = {0};
    for (int64_t i = 0; i < count; i++)
        for (int digit = 0; digit < DIGITS; digit++)
            counts[digit][digit_of(hits[i], digit)]++;
    for (int digit = 0; digit < DIGITS && count > 1; digit++) {
        if (counts[digit][digit_of(hits[0], digit)] == count)
            continue;
        scatter(hits, spare, count, digit, counts[digit]);
        ms_hit *used = hits;
        hits = spare;
        spare = used;
    }
    return hits;
}
