#include "ga/candidate.h"

#include "sequence/bases.h"

#include <math.h>
#include <string.h>

/* One mismatch must not rule a site out, or a search could never take it back in. */
static const double LEAST_PROBABILITY = 1e-3;

/* How far a word's column leans from b0 to its base. */
static const double WORD_WEIGHT = 0.7;

void ms_column_settle(double *column)
{
    const double least = LEAST_PROBABILITY * ms_column_sum(column);
    for (int base = 0; base < 4; base++)
        column[base] = MS_MAX(column[base], least);
    const double sum = ms_column_sum(column);
    for (int base = 0; base < 4; base++)
        column[base] /= sum;
}

double ms_column_information(const double *column, const double b0[4])
{
    double information = 0;
    for (int base = 0; base < 4; base++)
        if (column[base] > 0)
            information += column[base] * log(column[base] / b0[base]);
    return information;
}

void ms_candidate_copy(ms_candidate *to, const ms_candidate *from)
{
    to->width = from->width;
    memcpy(to->theta, from->theta, from->width * sizeof(ms_column));
}

void ms_candidate_cut(ms_candidate *to, const ms_candidate *from, int first, int width,
                      const double b0[4])
{
    to->width = width;
    for (int k = 0; k < width; k++) {
        const bool inside = first + k >= 0 && first + k < from->width;
        memcpy(to->theta[k], inside ? from->theta[first + k] : b0, sizeof(ms_column));
    }
}

void ms_candidate_reverse(ms_candidate *candidate)
{
    for (int i = 0, j = 4 * candidate->width - 1; i < j; i++, j--) {
        const double kept = candidate->theta[i / 4][i % 4];
        candidate->theta[i / 4][i % 4] = candidate->theta[j / 4][j % 4];
        candidate->theta[j / 4][j % 4] = kept;
    }
}

void ms_candidate_from_word(ms_candidate *candidate, const uint8_t *codes, int length,
                            const ms_bounds *bounds)
{
    candidate->width = (int)ms_clamp(length, bounds->narrowest, bounds->widest);
    const int first = (length - candidate->width) / 2;
    for (int k = 0; k < candidate->width; k++) {
        const int code = first + k >= 0 && first + k < length ? codes[first + k] : MS_UNKNOWN;
        for (int base = 0; base < 4; base++)
            candidate->theta[k][base] =
                (1 - WORD_WEIGHT) * bounds->b0[base] + (base == code ? WORD_WEIGHT : 0);
        ms_column_settle(candidate->theta[k]);
    }
}

int ms_candidate_core(const ms_candidate *candidate, int length, const double b0[4])
{
    double information[MS_MAX_WIDTH], sum = 0, most = -1;
    int core = 0;
    for (int k = 0; k < candidate->width; k++) {
        sum += information[k] = ms_column_information(candidate->theta[k], b0);
        sum -= k >= length ? information[k - length] : 0;
        if (k + 1 >= length && sum > most) {
            most = sum;
            core = k + 1 - length;
        }
    }
    return core;
}
