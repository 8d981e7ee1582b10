#include "ga/corpus.h"

#include "sequence/lengths.h"

enum { FEWEST_SEQUENCES = 5, FEWEST_TO_SPLIT = 60, LONGEST_PIECE = 2000 };
enum { FEWEST_HELD_OUT = 20, AMPLE_HELD_OUT = 500, MOST_SHUFFLES = 40 };

/* Each will be one record. */
typedef MS_ARRAY(ms_stretch) pieces;

static bool has_window(const uint8_t *codes, int64_t length, int width)
{
    for (int64_t i = 0, known = 0; i < length; i++) {
        known = codes[i] == MS_UNKNOWN ? 0 : known + 1;
        if (known >= width)
            return true;
    }
    return false;
}

/* Equal sequences get equal keys, and so stay on one side of the split. */
static uint64_t key_of(const uint8_t *codes, int64_t length, uint64_t seed)
{
    uint64_t hash = 0;
    for (int64_t i = 0; i < length; i++)
        hash = hash * 33 + codes[i] + 1;
    return ms_random_stream(seed, hash).state;
}

/* A best window says little about a long sequence, so those are cut into equal pieces. */
static ms_status list_pieces(pieces *list, const ms_sequences *sequences, int64_t longest,
                             int narrowest, uint64_t seed, int64_t *unused, ms_error *error)
{
    for (int64_t record = 0; record < ms_record_count(sequences); record++) {
        const int64_t length = ms_record_length(sequences, record), before = list->count;
        const int64_t count = ms_divide_up(length, longest);
        for (int64_t i = 0; i < count; i++) {
            const int64_t start = length / count * i + MS_MIN(i, length % count);
            ms_stretch next = {ms_record_codes(sequences, record) + start,
                               length / count + (i < length % count), 0};
            next.key = key_of(next.codes, next.length, seed);
            if (has_window(next.codes, next.length, narrowest))
                MS_TRY_APPEND(*list, next, error);
        }
        *unused += list->count == before;
    }
    return MS_OK;
}

static void match_lengths(pieces *positives, pieces *controls, const ms_warner *warner)
{
    ms_stretches_sort_by_length(positives->at, positives->count);
    ms_stretches_sort_by_length(controls->at, controls->count);
    const double left =
        ms_stretches_crop(positives->at, positives->count, controls->at, controls->count);
    ms_stretches_crop(controls->at, controls->count, positives->at, positives->count);
    if (left < 0.9)
        ms_warn(warner,
                "the controls are shorter than the sequences, so the search sees only the middle "
                "%.0f%% of the sequences; longer controls would let it see all",
                100 * left);
}

static ms_status list_kind(pieces *list, const ms_sequences *sequences, const char *what,
                           int64_t longest, int narrowest, uint64_t seed, const ms_warner *warner,
                           ms_error *error)
{
    const long long records = ms_record_count(sequences);
    int64_t unused = 0;
    MS_TRY(list_pieces(list, sequences, longest, narrowest, seed, &unused, error));
    if (list->count < FEWEST_SEQUENCES && unused > 0)
        return MS_FAIL(error, INPUT,
                       "only %lld of the %lld %s have %d known bases in a row, and %d such are "
                       "needed; give longer sequences or a smaller --width",
                       records - unused, records, what, narrowest, FEWEST_SEQUENCES);
    if (list->count < FEWEST_SEQUENCES)
        return MS_FAIL(error, INPUT, "discovery needs at least %d %s, and was given %lld",
                       FEWEST_SEQUENCES, what, records);
    if (unused > 0)
        ms_warn(warner, "%lld of the %lld %s have no %d known bases in a row, and are left out",
                (long long)unused, records, what, narrowest);
    return MS_OK;
}

static int64_t share_held_out(int64_t count)
{
    return MS_MAX(ms_clamp(count / 5, FEWEST_HELD_OUT, AMPLE_HELD_OUT), count / 10);
}

static ms_status fill(ms_corpus *corpus, pieces lists[2], int kinds, ms_error *error)
{
    const bool split = MS_MIN(lists[0].count, lists[kinds - 1].count) >= FEWEST_TO_SPLIT;
    for (int kind = 0; kind < kinds; kind++) {
        const pieces *list = &lists[kind];
        ms_stretches_sort_by_key(list->at, list->count);
        for (int64_t i = 0; i < list->count; i++)
            MS_TRY(ms_sequences_add(&corpus->sets[kind], list->at[i].codes, list->at[i].length,
                                    error));
        corpus->held_out[kind] = split ? share_held_out(list->count) : 0;
    }
    return MS_OK;
}

static int longest_of(const pieces *list)
{
    int64_t longest = 1;
    for (int64_t i = 0; i < list->count; i++)
        longest = MS_MAX(longest, list->at[i].length);
    return (int)longest;
}

ms_status ms_corpus_build(ms_corpus *corpus, const ms_sequences *positives,
                          const ms_sequences *controls, int narrowest, uint64_t seed,
                          const ms_warner *warner, ms_error *error)
{
    pieces lists[2] = {0};
    ms_status status = list_kind(&lists[MS_POSITIVES], positives, "sequences", LONGEST_PIECE,
                                 narrowest, seed, warner, error);
    /* Cut at twice the longest positive, a control's pieces are still as long as that. */
    if (status == MS_OK && controls)
        status = list_kind(&lists[MS_CONTROLS], controls, "controls",
                           2 * (int64_t)longest_of(&lists[MS_POSITIVES]), narrowest, seed, warner,
                           error);
    if (status == MS_OK && controls)
        match_lengths(&lists[MS_POSITIVES], &lists[MS_CONTROLS], warner);
    if (status == MS_OK)
        status = fill(corpus, lists, controls ? 2 : 1, error);
    corpus->longest = longest_of(&lists[MS_POSITIVES]);
    free(lists[MS_POSITIVES].at);
    free(lists[MS_CONTROLS].at);
    return status;
}

ms_status ms_corpus_copy(ms_corpus *to, const ms_corpus *from, ms_error *error)
{
    to->longest = from->longest;
    for (int kind = 0; kind < 2; kind++) {
        to->held_out[kind] = from->held_out[kind];
        ms_sequences_truncate(&to->sets[kind], 0);
        MS_TRY(ms_sequences_append(&to->sets[kind], &from->sets[kind],
                                   ms_all_records(&from->sets[kind]), error));
    }
    return MS_OK;
}

void ms_corpus_free(ms_corpus *corpus)
{
    ms_sequences_free(&corpus->sets[MS_POSITIVES]);
    ms_sequences_free(&corpus->sets[MS_CONTROLS]);
}

static ms_range records_of(const ms_corpus *corpus, ms_kind kind, ms_part part)
{
    const int64_t count = ms_record_count(&corpus->sets[kind]), held_out = corpus->held_out[kind];
    if (part == MS_HELD_OUT)
        return (ms_range){count - held_out, held_out};
    return (ms_range){0, part == MS_TRAINING ? count - held_out : count};
}

ms_status ms_corpus_sample(const ms_corpus *corpus, ms_part part, int64_t wanted_controls,
                           ms_random *random, ms_pool *pool, ms_sample *sample, ms_error *error)
{
    MS_TRY(ms_sample_take(sample, &corpus->sets[MS_POSITIVES],
                          records_of(corpus, MS_POSITIVES, part), error));
    if (ms_corpus_has_controls(corpus))
        return ms_sequences_append(&sample->sequences, &corpus->sets[MS_CONTROLS],
                                   records_of(corpus, MS_CONTROLS, part), error);
    const int64_t shuffles = (wanted_controls + sample->positives / 2) / sample->positives;
    return ms_sample_add_shuffles(sample, (int)ms_clamp(shuffles, 1, MOST_SHUFFLES), random, pool,
                                  error);
}
