#include "sequence/lengths.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

/* The distance between two distributions that chance passes one time in twenty, by the
 * Kolmogorov-Smirnov test, in units of sqrt(1 / n + 1 / m). */
static const double CHANCE_DISTANCE = 1.36;

static int compare_places(const void *first, const void *second)
{
    const ms_stretch *one = first, *other = second;
    return (one->codes > other->codes) - (one->codes < other->codes);
}

static int compare_keys(const void *first, const void *second)
{
    const ms_stretch *one = first, *other = second;
    if (one->key != other->key)
        return one->key < other->key ? -1 : 1;
    return compare_places(first, second);
}

static int compare_lengths(const void *first, const void *second)
{
    const ms_stretch *one = first, *other = second;
    if (one->length != other->length)
        return one->length < other->length ? -1 : 1;
    return compare_keys(first, second);
}

void ms_stretches_sort_by_key(ms_stretch *stretches, int64_t count)
{
    qsort(stretches, count, sizeof *stretches, compare_keys);
}

void ms_stretches_sort_by_length(ms_stretch *stretches, int64_t count)
{
    qsort(stretches, count, sizeof *stretches, compare_lengths);
}

double ms_stretches_crop(ms_stretch *stretches, int64_t count, const ms_stretch *others,
                         int64_t other_count)
{
    int64_t before = 0, after = 0;
    for (int64_t i = 0; i < count; i++) {
        ms_stretch *own = &stretches[i];
        const ms_stretch *peer = &others[(2 * i + 1) * other_count / (2 * count)];
        const int64_t length = MS_MIN(own->length, peer->length);
        before += own->length;
        after += length;
        own->codes += (own->length - length) / 2;
        own->length = length;
    }
    return before > 0 ? (double)after / (double)before : 1;
}

static bool differ(const ms_stretch *one, int64_t n, const ms_stretch *other, int64_t m)
{
    double distance = 0;
    for (int64_t i = 0, j = 0; i < n && j < m;) {
        const int64_t length = MS_MIN(one[i].length, other[j].length);
        while (i < n && one[i].length == length)
            i++;
        while (j < m && other[j].length == length)
            j++;
        distance = fmax(distance, fabs((double)i / (double)n - (double)j / (double)m));
    }
    return distance > CHANCE_DISTANCE * sqrt(1 / (double)n + 1 / (double)m);
}

/* Leaves only the stretches, of which each record has one. */
static void keep_stretches(ms_sequences *sequences, ms_stretch *stretches)
{
    qsort(stretches, ms_record_count(sequences), sizeof *stretches, compare_places);
    uint8_t *codes = sequences->codes.at;
    int64_t to = 0;
    for (int64_t record = 0; record < ms_record_count(sequences); record++) {
        const int64_t length = stretches[record].length;
        memmove(codes + to, stretches[record].codes, length);
        codes[to + length] = MS_UNKNOWN;
        sequences->ends.at[record] = to += length + 1;
    }
    sequences->codes.count = to;
}

ms_status ms_sequences_match_lengths(ms_sequences *sequences, int64_t split, double left[2],
                                     ms_error *error)
{
    const int64_t count = ms_record_count(sequences), rest = count - split;
    ms_stretch *first;
    MS_TRY(MS_NEW(first, count + split, error));
    ms_stretch *second = first + split, *first_uncut = first + count;
    for (int64_t i = 0; i < count; i++)
        first[i] = (ms_stretch){ms_record_codes(sequences, i), ms_record_length(sequences, i),
                                ms_random_stream(0, i).state};
    ms_stretches_sort_by_length(first, split);
    ms_stretches_sort_by_length(second, rest);
    left[0] = left[1] = 1;
    if (differ(first, split, second, rest)) {
        memcpy(first_uncut, first, split * sizeof *first);
        left[0] = ms_stretches_crop(first, split, second, rest);
        left[1] = ms_stretches_crop(second, rest, first_uncut, split);
        keep_stretches(sequences, first);
    }
    free(first);
    return MS_OK;
}
