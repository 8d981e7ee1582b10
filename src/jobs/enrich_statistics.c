#include "jobs/enrich_statistics.h"

#include "ga/significance.h"
#include "sequence/background.h"

enum { DIGIT_BITS = 8, VALUES = 1 << DIGIT_BITS };

/* Each threshold that is tried admits a seventh more sequences than the one before. */
enum { FEWEST_ADMITTED = 3, GROWTH_DIVISOR = 7 };

/* A key is a score's height above `floor`, which is 0 for no window, and below that a bit that is
 * set for a control. */
typedef struct {
    const uint32_t *at;
    int32_t floor;
} sorted_keys;

static void sort_by_digit(const uint32_t *from, uint32_t *to, int64_t count, int shift)
{
    uint32_t places[VALUES] = {0};
    for (int64_t i = 0; i < count; i++)
        places[from[i] >> shift & (VALUES - 1)]++;
    for (uint32_t value = 0, before = 0; value < VALUES; value++) {
        before += places[value];
        places[value] = before - places[value];
    }
    for (int64_t i = 0; i < count; i++)
        to[places[from[i] >> shift & (VALUES - 1)]++] = from[i];
}

static sorted_keys sort_keys(const ms_best *best, int64_t positives, int64_t count, uint32_t *keys)
{
    uint32_t lowest = 2 * MS_SCORE_BIAS, bits = 0, *spare = keys + count;
    for (int64_t i = 0; i < count; i++)
        lowest = MS_MIN(lowest, ms_best_rank(best[i]) - 1); /* no window wraps round */
    for (int64_t i = 0; i < count; i++)
        bits |= keys[i] = (MS_MAX(ms_best_rank(best[i]), lowest) - lowest) << 1 | (i >= positives);
    for (int shift = 1; bits >> shift; shift += DIGIT_BITS) {
        sort_by_digit(keys, spare, count, shift);
        uint32_t *used = keys;
        keys = spare;
        spare = used;
    }
    return (sorted_keys){keys, (int32_t)lowest - MS_SCORE_BIAS};
}

static double log_likelihood(int64_t with_site, int64_t all)
{
    const double share = (double)with_site / (double)all;
    return with_site == 0 || with_site == all
               ? 0
               : (double)with_site * log(share) + (double)(all - with_site) * log1p(-share);
}

/* The G statistic, halved, and negative where the controls have the larger share. */
static double evidence(const ms_enrichment *row, int64_t positives, int64_t controls)
{
    const double gain = log_likelihood(positives, row->sequences) +
                        log_likelihood(controls, row->controls) -
                        log_likelihood(positives + controls, row->sequences + row->controls);
    return positives * row->controls > controls * row->sequences ? gain : -gain;
}

static void admit(ms_enrichment *row, int32_t score, int64_t positives, int64_t controls)
{
    row->min_score = (double)score / MS_UNITS_PER_NAT;
    row->sequences_with_site = positives;
    row->controls_with_site = controls;
}

/* Goes down the scores. Sets the AUROC and the threshold, and gives the number that were tried. */
static int sweep(ms_enrichment *row, sorted_keys sorted, int32_t min_score)
{
    const uint32_t *keys = sorted.at;
    int64_t positives = 0, controls = 0, next_trial = FEWEST_ADMITTED;
    uint64_t doubled_wins = 0;
    double strongest = -INFINITY;
    int trials = 0;
    for (int64_t left = row->sequences + row->controls; left > 0;) {
        const uint32_t height = keys[left - 1] >> 1;
        const int64_t positives_above = positives, controls_above = controls;
        for (; left > 0 && keys[left - 1] >> 1 == height; left--) {
            controls += keys[left - 1] & 1;
            positives += ~keys[left - 1] & 1;
        }
        doubled_wins += (uint64_t)(controls - controls_above) * (positives_above + positives);
        const int32_t score = sorted.floor + (int32_t)height;
        if (min_score != MS_CHOOSE_THRESHOLD) {
            if (height > 0 && score >= min_score)
                admit(row, min_score, positives, controls);
        } else if (left > 0 && positives + controls >= next_trial) {
            const double here = evidence(row, positives, controls);
            if (here > strongest)
                admit(row, score, positives, controls);
            strongest = fmax(strongest, here);
            next_trial = positives + controls + ms_divide_up(positives + controls, GROWTH_DIVISOR);
            trials++;
        }
    }
    row->auroc = (double)doubled_wins / (2 * (double)row->sequences * (double)row->controls);
    return trials;
}

void ms_enrichment_measure(ms_enrichment *row, const ms_best *best, int32_t min_score,
                           uint32_t *keys)
{
    admit(row, min_score, 0, 0);
    if (min_score == MS_CHOOSE_THRESHOLD)
        row->min_score = NAN;
    const int trials = sweep(
        row, sort_keys(best, row->sequences, row->sequences + row->controls, keys), min_score);
    const double log_p = ms_fisher_log_p(row->sequences_with_site, row->sequences,
                                         row->controls_with_site, row->controls);
    row->log_p = fmin(log_p + log(MS_MAX(trials, 1)), 0);
    row->fold = (double)(row->sequences_with_site + 1) / (double)(row->sequences + 1) *
                (double)(row->controls + 1) / (double)(row->controls_with_site + 1);
}

static int compare_rows(const void *first, const void *second)
{
    const ms_enrichment *one = first, *other = second;
    if (one->log_p != other->log_p)
        return one->log_p < other->log_p ? -1 : 1;
    if (one->auroc != other->auroc)
        return one->auroc > other->auroc ? -1 : 1;
    return (one->motif > other->motif) - (one->motif < other->motif);
}

void ms_enrichment_rank(ms_enrichment *rows, int64_t count)
{
    qsort(rows, count, sizeof *rows, compare_rows);
    double least = 0;
    for (int64_t rank = count; rank > 0; rank--) {
        least = fmin(least, rows[rank - 1].log_p + log((double)count / (double)rank));
        rows[rank - 1].log_q = least;
    }
}
