#include "ga/contrast.h"

#include "ga/tally.h"

enum { BIN_BITS = 4, BINS_PER_NAT = 16, HEAVIEST = 255, SITE_BIT = 36 };

static inline int bin_of(const ms_ranking *ranking, ms_best best)
{
    return (int)MS_MIN((ranking->top - ms_best_rank(best)) >> BIN_BITS, MS_SCORE_BINS - 1U);
}

/* The lowest score in the bins before `end`. */
static int32_t score_at(const ms_ranking *ranking, int end)
{
    return (int32_t)ranking->top - MS_SCORE_BIAS - (end << BIN_BITS) + 1;
}

void ms_ranking_make(ms_ranking *ranking, const ms_sample *sample, const ms_best *best)
{
    const int64_t records = ms_record_count(&sample->sequences);
    ms_best top = ms_best_pack(-MS_SCORE_BIAS / 2, 0, 0);
    for (int64_t i = 0; i < records; i++)
        top = MS_MAX(top, best[i]);
    *ranking = (ms_ranking){.top = ms_best_rank(top)};
    for (int64_t i = 0; i < sample->positives; i++)
        ranking->positives[bin_of(ranking, best[i]) + 1]++;
    for (int64_t i = sample->positives; i < records; i++)
        ranking->controls[bin_of(ranking, best[i]) + 1]++;
    for (int bin = 0; bin < MS_SCORE_BINS; bin++) {
        ranking->positives[bin + 1] += ranking->positives[bin];
        ranking->controls[bin + 1] += ranking->controls[bin];
    }
}

static double share(const int64_t *before, int bin)
{
    return (double)before[ms_clamp(bin, 0, MS_SCORE_BINS)] / (double)before[MS_SCORE_BINS];
}

static double share_in(const int64_t *before, int bin)
{
    return share(before, bin + 1) - share(before, bin);
}

/* The share of the controls that beat a score in the bin, with ties as halves. */
static double false_rate(const ms_ranking *ranking, int bin)
{
    return (share(ranking->controls, bin) + share(ranking->controls, bin + 1)) / 2;
}

double ms_ranking_auroc(const ms_ranking *ranking)
{
    double area = 0;
    for (int bin = 0; bin < MS_SCORE_BINS; bin++)
        area += share_in(ranking->positives, bin) * (1 - false_rate(ranking, bin));
    return area;
}

static double entropy(double part, double whole)
{
    const double rest = whole - part;
    return (part > 0 ? part * log(whole / part) : 0) + (rest > 0 ? rest * log(whole / rest) : 0);
}

int32_t ms_ranking_threshold(const ms_ranking *ranking)
{
    const double positives = (double)ranking->positives[MS_SCORE_BINS];
    const double all = positives + (double)ranking->controls[MS_SCORE_BINS];
    double least = INFINITY;
    int first = 1, last = 1;
    for (int end = 1; end < MS_SCORE_BINS; end++) {
        const double hits = (double)ranking->positives[end];
        const double passed = hits + (double)ranking->controls[end];
        const double left = entropy(hits, passed) + entropy(positives - hits, all - passed);
        if (hits * all <= passed * positives || left > least)
            continue;
        first = left < least ? end : first;
        last = end;
        least = left;
    }
    return score_at(ranking, (first + last) / 2);
}

/* ---- Fitness and the local step ---- */

typedef struct {
    double area;  /* under the ROC curve, with its left side stretched */
    double slope; /* what it would gain if every positive scored one nat more */
    int site_bins;
    uint8_t positives[MS_SCORE_BINS], controls[MS_SCORE_BINS];
} weighting;

static void scale_weights(const double *weights, uint8_t *scaled)
{
    double most = 1e-300;
    for (int bin = 0; bin < MS_SCORE_BINS; bin++)
        most = MS_MAX(most, weights[bin]);
    for (int bin = 0; bin < MS_SCORE_BINS; bin++)
        scaled[bin] = (uint8_t)(HEAVIEST * weights[bin] / most + 0.5);
    scaled[MS_SCORE_BINS - 1] = 0;
}

/* A record matters to the area as far as records of the other kind score about the same. */
static void weigh(weighting *weights, const ms_ranking *ranking)
{
    const int reach = 1.5 * BINS_PER_NAT;
    const double e = 0.3, norm = log((1 + e) / e);
    double pull[MS_SCORE_BINS + 1] = {0}, positives[MS_SCORE_BINS], controls[MS_SCORE_BINS];
    weights->area = weights->slope = 0;
    weights->site_bins = 1;
    for (int bin = 0; bin < MS_SCORE_BINS; bin++) {
        const double rate = false_rate(ranking, bin), here = share_in(ranking->positives, bin);
        const double steepness = 1 / ((rate + e) * norm);
        if (here > 0)
            weights->area += here * log((1 + e) / (rate + e)) / norm;
        positives[bin] = steepness * (share(ranking->controls, bin + reach + 1) -
                                      share(ranking->controls, bin - reach));
        pull[bin + 1] = pull[bin] + steepness * here;
        weights->slope += here * positives[bin] * BINS_PER_NAT / (2 * reach + 1);
        if (rate <= 0.05 && bin < MS_SCORE_BINS - 1)
            weights->site_bins = bin + 1;
    }
    for (int bin = 0; bin < MS_SCORE_BINS; bin++)
        controls[bin] = pull[MS_MIN(bin + reach + 1, MS_SCORE_BINS)] - pull[MS_MAX(bin - reach, 0)];
    scale_weights(positives, weights->positives);
    scale_weights(controls, weights->controls);
}

/* One addition counts a site above SITE_BIT and its weight below. */
static void tally_records(ms_tally *tally, const ms_sample *sample, ms_range records,
                          const ms_best *best, const ms_ranking *ranking, const uint8_t *weights,
                          int site_bins)
{
    for (int64_t i = records.first; i < records.first + records.count; i++) {
        const int bin = bin_of(ranking, best[i]);
        const uint64_t weight = weights[bin] | (uint64_t)(bin < site_bins) << SITE_BIT;
        if (weight)
            ms_tally_add(tally, &sample->sequences, i, ms_best_start(best[i]),
                         ms_best_strand(best[i]), weight);
    }
}

/* The frequencies in one field of a tally's column, with `prior` added as b0. */
static void read_column(const ms_tally *tally, int column, bool sites, double prior,
                        const double b0[4], double *frequencies)
{
    for (int base = 0; base < 4; base++) {
        const uint64_t count = ms_tally_count(tally, column, base);
        const uint64_t field = sites ? count >> SITE_BIT : count & ((1ULL << SITE_BIT) - 1);
        frequencies[base] = (double)field + prior * b0[base];
    }
    ms_column_settle(frequencies);
}

void ms_contrast_judge(ms_candidate *candidate, const ms_sample *sample, const ms_best *best,
                       const double b0[4])
{
    ms_ranking ranking;
    weighting weights;
    ms_tally positives, controls;
    ms_ranking_make(&ranking, sample, best);
    weigh(&weights, &ranking);
    ms_tally_start(&positives, candidate->width);
    ms_tally_start(&controls, candidate->width);
    tally_records(&positives, sample, (ms_range){0, sample->positives}, best, &ranking,
                  weights.positives, weights.site_bins);
    tally_records(&controls, sample, (ms_range){sample->positives, ms_sample_controls(sample)},
                  best, &ranking, weights.controls, 0);

    const double n = (double)sample->positives;
    const double room = 1.02 - weights.area;
    const double anchor = room * (0.05 + 100 / n);
    double blur = 0;
    for (int k = 0; k < positives.columns; k++) {
        const bool inside = k >= MS_FLANK && k < MS_FLANK + candidate->width;
        const double *theta = inside ? candidate->theta[k - MS_FLANK] : b0;
        ms_column sites, raise, lower;
        read_column(&positives, k, true, 2, b0, sites);
        read_column(&positives, k, false, HEAVIEST, theta, raise);
        read_column(&controls, k, false, HEAVIEST, theta, lower);
        const double spread = ms_column_information(theta, sites), J = 1;
        blur += inside ? ms_column_information(sites, theta) + J * spread : 0;
        for (int base = 0; base < 4; base++) {
            const double pull = theta[base] * (log(sites[base] / theta[base]) + spread);
            const double up = sites[base] + J * (theta[base] + MS_MAX(pull, 0));
            const double down = theta[base] + J * (theta[base] + MS_MAX(-pull, 0));
            candidate->step[k][base] = log((weights.slope * raise[base] + anchor * up) /
                                           (weights.slope * lower[base] + anchor * down));
        }
    }
    candidate->fitness =
        weights.area - anchor * blur - room * candidate->width * (0.0002 + 1.0 / n);
    candidate->sites = ranking.positives[weights.site_bins];
    candidate->threshold = score_at(&ranking, weights.site_bins);
}
