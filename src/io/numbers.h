/* Numbers as text, at the speed that hundreds of millions of rows need. Each ms_put function
 * returns the end of what it wrote, and may scribble on MS_SCRIBBLE bytes after that. */
#ifndef MS_IO_NUMBERS_H
#define MS_IO_NUMBERS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { MS_SCRIBBLE = 32, MS_LONGEST_NUMBER = 20 };

/* From "0000" to "9999". */
extern const char MS_DIGITS[10000][4];

static inline char *ms_put_four_digits(char *out, uint32_t value)
{
    memcpy(out, MS_DIGITS[value], 4);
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

static inline char *ms_put_decimal(char *out, bool negative, uint32_t whole, uint32_t decimals)
{
    *out = '-';
    out += negative;
    if (whole < 100) {
        const uint32_t two_digits = (whole + 118) >> 7; /* as a comparison, it becomes a branch */
        memcpy(out, (const char *)MS_DIGITS + 4 * (size_t)whole + 3 - two_digits, 2);
        out += 1 + two_digits;
    } else {
        out = ms_put_integer(out, whole);
    }
    *out = '.';
    return ms_put_four_digits(out + 1, decimals);
}

/* As "%.4f" for a score below 10,000 in size, but never "-0.0000". */
static inline char *ms_put_score(char *out, double score)
{
    /* Adding 2^52 leaves the nearest integer in the low bits, with a tie going to the even one. */
    const double shifted = fabs(score) * 10000 + 0x1p52;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    const uint32_t units = (uint32_t)bits;
    return ms_put_decimal(out, (score < 0) & (units > 0), units / 10000, units % 10000);
}

/* The same for a score in 256ths. */
static inline char *ms_put_fixed_score(char *out, int32_t score)
{
    const uint32_t size = (uint32_t)(score < 0 ? -score : score), sixteenths = (size & 255) * 625;
    return ms_put_decimal(out, score < 0, size >> 8, (sixteenths + 7 + (sixteenths >> 4 & 1)) >> 4);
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
    const char *digits = MS_DIGITS[rounded & 1023] + 1;
    const uint32_t power = rounded >> 10;
    const int kept =
        (digits[2] != '0') + ((digits[1] | digits[2]) != '0'); /* digits after the first */
    if (power >= 1 && power <= 4) {
        memcpy(out, "0.000000", 8);
        memcpy(out + power + 1, digits, 3);
        return out + power + 2 + kept;
    }
    out[0] = digits[0];
    out[1] = '.';
    memcpy(out + 2, digits + 1, 2);
    out += 1 + kept + (kept > 0);
    if (power == 0)
        return out;
    out[0] = 'e';
    out[1] = '-';
    if (power >= 100)
        return ms_put_integer(out + 2, power);
    memcpy(out + 2, MS_DIGITS[power] + 2, 2);
    return out + 4;
}

#endif
