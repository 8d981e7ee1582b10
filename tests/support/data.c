#include "support/test.h"

#include <math.h>
#include <stdio.h>

const char *test_write(const char *name, const void *bytes, size_t size)
{
    FILE *file = fopen(name, "wb");
    EXPECT(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s",
           name);
    return name;
}

void test_add_text(ms_sequences *sequences, const char *letters)
{
    for (; *letters; letters++) {
        uint8_t *room;
        OK(ms_sequences_room(sequences, 1, &room, &test_error));
        *room = ms_encode_base(*letters, false);
        sequences->codes.count++;
    }
    OK(ms_sequences_end_record(sequences, &test_error));
}

void test_add_random(ms_sequences *sequences, int64_t length, double unknown, ms_random *random)
{
    uint8_t *codes;
    OK(ms_sequences_room(sequences, length, &codes, &test_error));
    for (int64_t i = 0, unknowns = 0; i < length; i++, unknowns--) {
        if (ms_random_unit(random) < unknown)
            unknowns = 1 + ms_random_below(random, 4);
        codes[i] = unknowns > 0 ? MS_UNKNOWN : (uint8_t)ms_random_below(random, 4);
    }
    sequences->codes.count += length;
    OK(ms_sequences_end_record(sequences, &test_error));
}

void test_add_theta(ms_thetas *thetas, int width, double sharpness, double zeros, ms_random *random)
{
    OK(ms_thetas_add(thetas, width, &test_error));
    double *column = ms_theta(thetas, ms_theta_count(thetas) - 1);
    for (int k = 0; k < width; k++, column += 4) {
        const int64_t kept = ms_random_below(random, 4);
        for (int base = 0; base < 4; base++)
            column[base] = base != kept && ms_random_unit(random) < zeros
                               ? 0
                               : exp(sharpness * ms_random_unit(random));
        const double sum = ms_column_sum(column);
        for (int base = 0; base < 4; base++)
            column[base] /= sum;
    }
}

bool test_is_close(double score, double exact)
{
    return isnan(exact) ? isnan(score) : fabs(score - exact) <= 1e-4 + 1e-5 * fabs(exact);
}
