#include "io/numbers.h"

#include <stdio.h>

#define LAST_1(s) s "0", s "1", s "2", s "3", s "4", s "5", s "6", s "7", s "8", s "9"
#define LAST_2(s)                                                                             \
    LAST_1(s "0"), LAST_1(s "1"), LAST_1(s "2"), LAST_1(s "3"), LAST_1(s "4"), LAST_1(s "5"), \
        LAST_1(s "6"), LAST_1(s "7"), LAST_1(s "8"), LAST_1(s "9")
#define LAST_3(s)                                                                             \
    LAST_2(s "0"), LAST_2(s "1"), LAST_2(s "2"), LAST_2(s "3"), LAST_2(s "4"), LAST_2(s "5"), \
        LAST_2(s "6"), LAST_2(s "7"), LAST_2(s "8"), LAST_2(s "9")

const char MS_DIGITS[10000][4] = {LAST_3("0"), LAST_3("1"), LAST_3("2"), LAST_3("3"), LAST_3("4"),
                                  LAST_3("5"), LAST_3("6"), LAST_3("7"), LAST_3("8"), LAST_3("9")};

char *ms_put_integer(char *out, uint64_t value)
{
    if (value >= 10000)
        return ms_put_four_digits(ms_put_integer(out, value / 10000), (uint32_t)(value % 10000));
    char digits[8] = "";
    const int length = 1 + (value >= 10) + (value >= 100) + (value >= 1000);
    ms_put_four_digits(digits, (uint32_t)value);
    memcpy(out, digits + 4 - length, 4);
    return out + length;
}

char *ms_put_coordinate_anew(char *out, uint64_t value, ms_counter *counter)
{
    if (value >= 10000) {
        counter->base = value - value % 10000;
        counter->length = (int)(ms_put_integer(counter->leading, value / 10000) - counter->leading);
    }
    return ms_put_integer(out, value);
}

/* The C library rounds exactly, which matters only next to a tie. */
static ms_rounded round_exactly(double probability)
{
    char text[32];
    snprintf(text, sizeof text, "%.2e", probability);
    const char *power = strchr(text, 'e');
    uint32_t negated = 0;
    for (const char *digit = power + 2; *digit; digit++)
        negated = 10 * negated + (*digit - '0');
    return negated << 10 | (100 * (text[0] - '0') + 10 * (power[-2] - '0') + (power[-1] - '0'));
}

ms_rounded ms_round_probability(double probability, ms_decade *decade)
{
    if (probability < 1e-300)
        return 0;
    if (probability < decade->lowest || probability >= 10 * decade->lowest) {
        decade->negated_power = -(int)floor(log10(probability));
        decade->lowest = pow(10, -decade->negated_power);
        decade->scale = 100 / decade->lowest;
    }
    const double scaled = probability * decade->scale + 0.5;
    const uint32_t digits = (uint32_t)scaled;
    if (digits < 100 || fabs(scaled - digits - 0.5) > 0.5 - 1e-9)
        return round_exactly(probability);
    return digits < 1000 ? (uint32_t)decade->negated_power << 10 | digits
                         : (uint32_t)(decade->negated_power - 1) << 10 | 100;
}
