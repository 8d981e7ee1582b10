/* Numbers as text, at the speed that hundreds of millions of rows need. Each ms_put function
 * returns the end of what it wrote, and may scribble on MS_SCRIBBLE bytes after that. */
#ifndef MS_IO_NUMBERS_H
#define MS_IO_NUMBERS_H

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { MS_SCRIBBLE = 32, MS_LONGEST_NUMBER = 20 };

extern const char MS_DIGIT_PAIRS[201];

static inline char *ms_put_four_digits(char *out, uint32_t value)
{
    memcpy(out, &MS_DIGIT_PAIRS[2 * (size_t)(value / 100)], 2);
    memcpy(out + 2, &MS_DIGIT_PAIRS[2 * (size_t)(value % 100)], 2);
    return out + 4;
}

char *ms_put_integer(char *out, uint64_t value);

/* A coordinate's leading digits, kept from one row to the next. A zeroed one is ready for use. */
typedef struct {
    uint64_t base; /* a positive multiple of 10,000, or 0 */
    int length;
    char leading[MS_SCRIBBLE];
} ms_counter;

char *ms_put_coordinate_anew(char *out, uint64_t value, ms_counter *counter);

static inline char *ms_put_coordinate(char *out, uint64_t value, ms_counter *counter)
{
    if (value - counter->base >= 10000 || counter->base == 0)
        return ms_put_coordinate_anew(out, value, counter);
    memcpy(out, counter->leading, 16);
    return ms_put_four_digits(out + counter->length, (uint32_t)(value - counter->base));
}

/* As "%.4f" for a score below 10,000 in size, but never "-0.0000". */
static inline char *ms_put_score(char *out, double score)
{
    /* Adding 2^52 leaves the nearest integer in the low bits, with a tie going to the even one. */
    const double shifted = fabs(score) * 10000 + 0x1p52;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    const uint32_t units = (uint32_t)bits, whole = units / 10000;
    *out = '-';
    out += (score < 0) & (units > 0);
    if (whole < 100) {
        memcpy(out, &MS_DIGIT_PAIRS[2 * whole + (whole < 10)], 2);
        out += 2 - (whole < 10);
    } else {
        out = ms_put_integer(out, whole);
    }
    *out = '.';
    return ms_put_four_digits(out + 1, units % 10000);
}

/* A probability rounded to three significant digits: 100 to 999 in the low ten bits, and above them
 * the first digit's power of ten, negated. */
typedef uint32_t ms_rounded;

/* The decade of the probability that was rounded last. Zeroed, it is ready for use. */
typedef struct {
    double lowest, scale;
    int negated_power;
} ms_decade;

/* `probability` is from 0 to 1. Anything below 1e-300 is 0. */
ms_rounded ms_round_probability(double probability, ms_decade *decade);

/* As "%.3g". */
static inline char *ms_put_rounded(char *out, ms_rounded rounded)
{
    const uint32_t digits = rounded & 1023, power = rounded >> 10, rest = digits % 100;
    const int kept = (rest != 0) + (rest % 10 != 0); /* digits after the first */
    if (power >= 1 && power <= 4) {
        memcpy(out, "0.000000", 8);
        out[power + 1] = (char)('0' + digits / 100);
        memcpy(out + power + 2, &MS_DIGIT_PAIRS[2 * (size_t)rest], 2);
        return out + power + 2 + kept;
    }
    out[0] = (char)('0' + digits / 100);
    out[1] = '.';
    memcpy(out + 2, &MS_DIGIT_PAIRS[2 * (size_t)rest], 2);
    out += 1 + kept + (kept > 0);
    if (power == 0)
        return out;
    out[0] = 'e';
    out[1] = '-';
    if (power >= 100)
        return ms_put_integer(out + 2, power);
    memcpy(out + 2, &MS_DIGIT_PAIRS[2 * (size_t)power], 2);
    return out + 4;
}

#endif
