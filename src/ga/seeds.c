#include "ga/seeds.h"

#include <math.h>
#include <string.h>

enum { MOST_WORDS = 1 << 16, BEST_PER_PATTERN = 24, MOST_PATTERNS = 48, MOST_KIN = 2 };

/* A word that this many bases of each kind do not bring out is too rare to matter. */
enum { MOST_COUNTED_BASES = 1 << 21 };

enum { LONGEST_WORD = 8, WIDEST_GAP_OF_3 = 14, WIDEST_GAP_OF_4 = 12, KIN_LEAD = 5 };

/* `left` bases, a gap, and `right` bases. */
typedef struct {
    int left, gap, right;
} pattern;

struct ms_word_count {
    uint32_t last_record; /* plus one */
    uint32_t records[2];  /* the positives and the controls that hold it */
};

typedef struct {
    ms_seeds *seeds;
    const ms_sample *sample;
    int strands;
    ms_range counted[2];
    pattern patterns[MOST_PATTERNS];
} seed_job;

static int list_patterns(const ms_bounds *bounds, int64_t bases, pattern *patterns)
{
    const int longest = MS_MIN(bounds->widest, MS_LONGEST_SEED);
    int count = 0;
    for (int length = MS_MIN(MS_MIN(bounds->narrowest, 5), longest);
         length <= MS_MIN(LONGEST_WORD, longest); length++)
        patterns[count++] = (pattern){length - length / 2, 0, length / 2};
    for (int gap = 1; gap <= WIDEST_GAP_OF_3 && gap + 6 <= longest; gap++)
        patterns[count++] = (pattern){3, gap, 3};
    /* In little sequence, eight bases hardly ever repeat. */
    for (int gap = 1; gap <= WIDEST_GAP_OF_4 && gap + 8 <= longest && bases >= MOST_WORDS / 8;
         gap++)
        patterns[count++] = (pattern){4, gap, 4};
    return count;
}

/* Rolls both strands' words along the record, and counts the lesser once. */
static void count_record(const seed_job *job, pattern shape, int64_t record,
                         struct ms_word_count *counts)
{
    const uint8_t *codes = ms_record_codes(&job->sample->sequences, record);
    const int64_t length = ms_record_length(&job->sample->sequences, record);
    const int span = shape.left + shape.gap + shape.right, kind = record >= job->sample->positives;
    const uint32_t right = (1U << 2 * shape.right) - 1;
    const uint32_t left = ((1U << 2 * shape.left) - 1) << 2 * shape.right;
    uint64_t forward = 0, reverse = 0;
    for (int64_t i = 0, known = 0; i < length; i++) {
        known = codes[i] == MS_UNKNOWN ? 0 : known + 1;
        forward = forward << 2 | (codes[i] & 3);
        reverse = reverse >> 2 | (uint64_t)(~codes[i] & 3) << 2 * (span - 1);
        if (known < span)
            continue;
        const uint32_t word = (forward >> 2 * shape.gap & left) | (forward & right);
        const uint32_t twin = (reverse >> 2 * shape.gap & left) | (reverse & right);
        struct ms_word_count *count = &counts[job->strands == 2 ? MS_MIN(word, twin) : word];
        count->records[kind] += count->last_record != record + 1;
        count->last_record = (uint32_t)record + 1;
    }
}

/* The G statistic of the word's split between the two kinds, or 0 if it favours the controls. */
static double surprise_of(const seed_job *job, const struct ms_word_count *count)
{
    const double positives = count->records[0], controls = count->records[1];
    const double share =
        (double)job->counted[0].count / (double)(job->counted[0].count + job->counted[1].count);
    const double expected = share * (positives + controls);
    if (positives < 2 || positives <= expected)
        return 0;
    return positives * log(positives / expected) +
           (controls > 0 ? controls * log(controls / (positives + controls - expected)) : 0);
}

static ms_seed spell(pattern shape, uint32_t word, double surprise)
{
    ms_seed seed = {.surprise = surprise, .length = shape.left + shape.gap + shape.right};
    for (int k = seed.length - 1; k >= 0; k--) {
        const bool in_gap = k >= shape.left && k < shape.left + shape.gap;
        seed.codes[k] = in_gap ? MS_UNKNOWN : word & 3;
        word >>= in_gap ? 0 : 2;
    }
    return seed;
}

static void pattern_task(void *context, int64_t task, int worker)
{
    const seed_job *job = context;
    const pattern shape = job->patterns[task];
    const uint32_t words = 1U << 2 * (shape.left + shape.right);
    struct ms_word_count *counts = job->seeds->counts.at + (int64_t)worker * MOST_WORDS;
    memset(counts, 0, words * sizeof *counts);
    for (int kind = 0; kind < 2; kind++)
        for (int64_t i = 0; i < job->counted[kind].count; i++)
            count_record(job, shape, job->counted[kind].first + i, counts);
    ms_seed *best = job->seeds->list.at + task * BEST_PER_PATTERN;
    memset(best, 0, BEST_PER_PATTERN * sizeof *best);
    for (uint32_t word = 0; word < words; word++) {
        const double surprise = surprise_of(job, &counts[word]);
        int place = BEST_PER_PATTERN - 1;
        if (surprise <= best[place].surprise)
            continue;
        for (; place > 0 && surprise > best[place - 1].surprise; place--)
            best[place] = best[place - 1];
        best[place] = spell(shape, word, surprise);
    }
}

static int compare_seeds(const void *first, const void *second)
{
    const ms_seed *one = first, *other = second;
    if (one->surprise != other->surprise)
        return one->surprise > other->surprise ? -1 : 1;
    if (one->length != other->length)
        return one->length - other->length;
    return memcmp(one->codes, other->codes, sizeof one->codes);
}

/* Whether, at some offset, KIN_LEAD more bases agree than differ. */
static bool are_kin(const ms_seed *one, const ms_seed *other, int strands)
{
    for (int strand = 0; strand < strands; strand++)
        for (int offset = KIN_LEAD - other->length; offset <= one->length - KIN_LEAD; offset++) {
            int lead = 0;
            for (int k = MS_MAX(offset, 0); k < MS_MIN(one->length, offset + other->length); k++) {
                const uint8_t code =
                    strand ? ms_complement(other->codes[other->length - 1 - k + offset])
                           : other->codes[k - offset];
                if (code != MS_UNKNOWN && one->codes[k] != MS_UNKNOWN)
                    lead += code == one->codes[k] ? 1 : -1;
            }
            if (lead >= KIN_LEAD)
                return true;
        }
    return false;
}

static void keep_varied(ms_seeds *seeds, int wanted, int strands)
{
    ms_seed *list = seeds->list.at;
    int64_t kept = 0;
    for (int64_t i = 0; i < seeds->list.count && kept < wanted && list[i].surprise > 0; i++) {
        int kin = 0;
        for (int64_t j = 0; j < kept && kin < MOST_KIN; j++)
            kin += are_kin(&list[j], &list[i], strands);
        if (kin < MOST_KIN)
            list[kept++] = list[i];
    }
    seeds->list.count = kept;
}

static ms_range first_records(const ms_sequences *sequences, ms_range records)
{
    const int64_t limit = ms_record_start(sequences, records.first) + MOST_COUNTED_BASES;
    if (limit < ms_record_start(sequences, records.first + records.count))
        records.count = ms_record_at(sequences, limit) + 1 - records.first;
    return records;
}

ms_status ms_seeds_find(ms_seeds *seeds, const ms_sample *sample, const ms_bounds *bounds,
                        int wanted, ms_pool *pool, ms_error *error)
{
    const ms_sequences *sequences = &sample->sequences;
    seed_job job = {.seeds = seeds, .sample = sample, .strands = bounds->strands};
    job.counted[0] = first_records(sequences, (ms_range){0, sample->positives});
    job.counted[1] =
        first_records(sequences, (ms_range){sample->positives, ms_sample_controls(sample)});
    const int64_t patterns =
        list_patterns(bounds, ms_record_start(sequences, sample->positives), job.patterns);
    MS_TRY(MS_RESERVE(seeds->counts, (int64_t)ms_pool_threads(pool) * MOST_WORDS, error));
    MS_TRY(MS_RESERVE(seeds->list, patterns * BEST_PER_PATTERN, error));
    seeds->list.count = patterns * BEST_PER_PATTERN;
    ms_pool_run(pool, patterns, pattern_task, &job);
    qsort(seeds->list.at, seeds->list.count, sizeof(ms_seed), compare_seeds);
    keep_varied(seeds, wanted, bounds->strands);
    return MS_OK;
}

void ms_seeds_free(ms_seeds *seeds)
{
    free(seeds->list.at);
    free(seeds->counts.at);
}
