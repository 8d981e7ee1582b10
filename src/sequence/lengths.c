#include "sequence/lengths.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

/* The distance between two distributions that chance passes one time in twenty, by the
 * Kolmogorov-Smirnov test, in units of sqrt(1 / n + 1 / m). */
static const double CHANCE_DISTANCE = 1.36;

typedef struct {
    int64_t length, record;
    uint64_t lot; /* breaks ties, since files are often in order of strength */
} entry;

static int compare_entries(const void *first, const void *second)
{
    const entry *one = first, *other = second;
    if (one->length != other->length)
        return one->length < other->length ? -1 : 1;
    return (one->lot > other->lot) - (one->lot < other->lot);
}

static bool differ(const entry *one, int64_t n, const entry *other, int64_t m)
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

static double choose_lengths(const entry *own, int64_t n, const entry *other, int64_t m,
                             int64_t *lengths)
{
    int64_t before = 0, after = 0;
    for (int64_t i = 0; i < n; i++) {
        const entry *peer = &other[(2 * i + 1) * m / (2 * n)];
        before += own[i].length;
        after += lengths[own[i].record] = MS_MIN(own[i].length, peer->length);
    }
    return before > 0 ? (double)after / (double)before : 1;
}

static void crop(ms_sequences *sequences, const int64_t *lengths)
{
    uint8_t *codes = sequences->codes.at;
    int64_t from = 0, to = 0;
    for (int64_t record = 0; record < ms_record_count(sequences); record++) {
        const int64_t end = sequences->ends.at[record], length = lengths[record];
        memmove(codes + to, codes + from + (end - 1 - from - length) / 2, length);
        codes[to + length] = MS_UNKNOWN;
        sequences->ends.at[record] = to += length + 1;
        from = end;
    }
    sequences->codes.count = to;
}

static ms_status match(ms_sequences *sequences, entry *entries, int64_t split, double left[2],
                       ms_error *error)
{
    const int64_t count = ms_record_count(sequences), rest = count - split;
    for (int64_t i = 0; i < count; i++)
        entries[i] = (entry){ms_record_length(sequences, i), i, ms_random_stream(0, i).state};
    qsort(entries, split, sizeof *entries, compare_entries);
    qsort(entries + split, rest, sizeof *entries, compare_entries);
    if (!differ(entries, split, entries + split, rest))
        return MS_OK;
    int64_t *lengths;
    MS_TRY(MS_NEW(lengths, count, error));
    left[0] = choose_lengths(entries, split, entries + split, rest, lengths);
    left[1] = choose_lengths(entries + split, rest, entries, split, lengths);
    crop(sequences, lengths);
    free(lengths);
    return MS_OK;
}

ms_status ms_sequences_match_lengths(ms_sequences *sequences, int64_t split, double left[2],
                                     ms_error *error)
{
    entry *entries;
    left[0] = left[1] = 1;
    MS_TRY(MS_NEW(entries, ms_record_count(sequences), error));
    const ms_status status = match(sequences, entries, split, left, error);
    free(entries);
    return status;
}
