#include "ga/contrast.h"

#include "ga/blend.h"
#include "ga/ranking.h"

enum {
    REACH = 3 * MS_BINS_PER_NAT / 2, /* scores this close could change places in one step */
    HEAVIEST = 255,
    SITE_BIT = 36
};

/* A positive that a share u of the controls beats is worth -ln(u + STRETCH), scaled from 0 to 1. */
static const double STRETCH = 0.1;

/* Penalties are in units of the area that is left to gain, and a little more, so that a strong
 * motif and a weak one are held equally tight. */
static const double SPARE_ROOM = 0.02;

/* Each is a constant plus a term over the number of positives, which stands for overfitting: the
 * cost of a nat between theta and its sites' frequencies, and of a column. */
static const double BLUR_COST = 0.05, BLUR_OVERFIT = 10;
static const double COLUMN_COST = 0.0002, COLUMN_OVERFIT = 0.7;

/* The cost of a faint column at an end, or of a clear one that is left out; and those, in nats. */
static const double EDGE_COST = 0.015, FAINT = 0.1, CLEAR = 0.2, CLEAR_OF_NOISE = 8;

/* The cost of a unit of ms_blend_measure, and how many turn the local step to the larger motif. It
 * is in units of area, because a blend may leave no room at all. */
static const double BLEND_COST = 0.2, PLAIN_BLEND = 0.2;

/* In sites. */
static const double PSEUDOCOUNT = 2;

typedef struct {
    double area;
    double slope; /* what the area would gain if every positive scored one nat more */
    uint8_t positives[MS_SCORE_BINS], controls[MS_SCORE_BINS];
} weighting;

static void scale_weights(const double *weights, uint8_t *scaled)
{
    double most = 1e-300;
    for (int bin = 0; bin < MS_SCORE_BINS; bin++)
        most = MS_MAX(most, weights[bin]);
    for (int bin = 0; bin < MS_SCORE_BINS; bin++)
        scaled[bin] = (uint8_t)lrint(HEAVIEST * weights[bin] / most);
    scaled[MS_SCORE_BINS - 1] = 0; /* its records may have no window */
}

/* A record matters to the area as far as records of the other kind score about the same. */
static void weigh(weighting *weights, const ms_ranking *ranking)
{
    const double scale = log((1 + STRETCH) / STRETCH);
    double pull[MS_SCORE_BINS + 1] = {0}, positives[MS_SCORE_BINS], controls[MS_SCORE_BINS];
    weights->area = weights->slope = 0;
    for (int bin = 0; bin < MS_SCORE_BINS; bin++) {
        const double rate = ms_false_rate(ranking, bin) + STRETCH, steepness = 1 / (rate * scale);
        const double here = ms_share_in(ranking->positives, bin, bin + 1);
        if (here > 0)
            weights->area += here * log((1 + STRETCH) / rate) / scale;
        positives[bin] = steepness * ms_share_in(ranking->controls, bin - REACH, bin + REACH + 1);
        pull[bin + 1] = pull[bin] + steepness * here;
        weights->slope += here * positives[bin] * MS_BINS_PER_NAT / (2 * REACH + 1);
    }
    for (int bin = 0; bin < MS_SCORE_BINS; bin++)
        controls[bin] = pull[MS_MIN(bin + REACH + 1, MS_SCORE_BINS)] - pull[MS_MAX(bin - REACH, 0)];
    scale_weights(positives, weights->positives);
    scale_weights(controls, weights->controls);
}

/* One addition counts a site above SITE_BIT, and a record's weight below. */
static void tally_records(ms_tally *tally, const ms_sample *sample, ms_range records,
                          const ms_best *best, const ms_ranking *ranking, const uint8_t *weights,
                          int site_bins)
{
    if (sample->most_tallied > 0)
        records.count = MS_MIN(records.count, sample->most_tallied);
    for (int64_t i = records.first; i < records.first + records.count; i++) {
        const int bin = ms_ranking_bin(ranking, best[i]);
        const uint64_t weight = weights[bin] | (uint64_t)(bin < site_bins) << SITE_BIT;
        if (weight)
            ms_tally_add(tally, &sample->sequences, i, ms_best_start(best[i]),
                         ms_best_strand(best[i]), weight);
    }
}

/* The frequencies in one field of a tally's column, with `prior` shared out as `expected`. */
static void read_column(const ms_tally *tally, int column, bool sites, double prior,
                        const double *expected, double *frequencies)
{
    for (int base = 0; base < 4; base++) {
        const uint64_t count = ms_tally_count(tally, column, base);
        const uint64_t field = sites ? count >> SITE_BIT : count & ((1ULL << SITE_BIT) - 1);
        frequencies[base] = (double)field + prior * expected[base];
    }
    ms_column_settle(frequencies);
}

typedef struct {
    ms_column sites;        /* the frequencies in the sites */
    ms_column raise, lower; /* in the positives and the controls, by their weights */
} evidence;

/* The logarithm of what pulls a cell up over what pulls it down. That is the fitness's gradient
 * over an estimate of its curvature, so the step needs no scale of its own. */
static void find_step(const evidence *column, const double *theta, double slope, double blur_cost,
                      double *step)
{
    const double spread = ms_column_information(theta, column->sites);
    for (int base = 0; base < 4; base++) {
        const double pull = theta[base] * (log(column->sites[base] / theta[base]) + spread);
        const double up = column->sites[base] + theta[base] + MS_MAX(pull, 0);
        const double down = 2 * theta[base] + MS_MAX(-pull, 0);
        step[base] = log((slope * column->raise[base] + blur_cost * up) /
                         (slope * column->lower[base] + blur_cost * down));
    }
}

/* The columns of theta outside the stretch that holds most information beyond FAINT, and the clear
 * ones in its flanks. `information` is the sites', and starts at the left flank. */
static int count_misplaced(const double *information, int width, int64_t sites)
{
    int stretch = 0, omitted = 0;
    double sum = 0, most = 0;
    for (int k = 0, first = 0; k < width; k++) {
        first = sum > 0 ? first : k;
        sum = MS_MAX(sum, 0) + information[MS_FLANK + k] - FAINT;
        stretch = sum > most ? k + 1 - first : stretch;
        most = MS_MAX(most, sum);
    }
    const double clear = CLEAR + CLEAR_OF_NOISE / (double)(sites + 1);
    for (int k = 0; k < MS_FLANK; k++)
        omitted += (information[k] >= clear) + (information[MS_FLANK + width + k] >= clear);
    return width - stretch + omitted;
}

/* The gradient knows nothing of blends, so a plain one gets another step in its place. */
static double check_blend(ms_candidate *candidate, const ms_sample *sample, const ms_best *best,
                          const double b0[4])
{
    ms_site_list sites = {.best = best};
    for (int64_t i = 0; i < sample->positives && sites.count < MS_BLEND_SITES; i++)
        if (best[i] && ms_best_score(best[i]) >= candidate->threshold)
            sites.records[sites.count++] = i;
    ms_tally larger;
    const double blend = ms_blend_measure(candidate, &sample->sequences, &sites, &larger);
    for (int k = 0; blend > PLAIN_BLEND && k < larger.columns; k++) {
        const double *theta = ms_framed_column(candidate, k, b0);
        ms_column column;
        read_column(&larger, k, false, PSEUDOCOUNT, b0, column);
        for (int base = 0; base < 4; base++)
            candidate->step[k][base] = log(column[base] / theta[base]);
    }
    return blend;
}

void ms_contrast_judge(ms_candidate *candidate, const ms_sample *sample, const ms_best *best,
                       const double b0[4])
{
    ms_ranking ranking;
    weighting weights;
    ms_tally positives, controls;
    ms_ranking_make(&ranking, sample, best);
    weigh(&weights, &ranking);
    const int site_bins = ms_ranking_site_bins(&ranking), width = candidate->width;
    candidate->sites = ranking.positives[site_bins];
    candidate->threshold = ms_ranking_score(&ranking, site_bins);
    ms_tally_start(&positives, width);
    ms_tally_start(&controls, width);
    tally_records(&positives, sample, (ms_range){0, sample->positives}, best, &ranking,
                  weights.positives, site_bins);
    tally_records(&controls, sample, (ms_range){sample->positives, ms_sample_controls(sample)},
                  best, &ranking, weights.controls, 0);

    const double room = 1 + SPARE_ROOM - weights.area, count = (double)sample->positives;
    const double blur_cost = room * (BLUR_COST + BLUR_OVERFIT / count);
    double blur = 0, information[MS_WIDEST_FRAME] = {0};
    for (int k = 0; k < positives.columns; k++) {
        const double *theta = ms_framed_column(candidate, k, b0);
        evidence column;
        read_column(&positives, k, true, PSEUDOCOUNT, b0, column.sites);
        read_column(&positives, k, false, HEAVIEST, theta, column.raise);
        read_column(&controls, k, false, HEAVIEST, theta, column.lower);
        find_step(&column, theta, weights.slope, blur_cost, candidate->step[k]);
        information[k] = ms_column_information(column.sites, b0);
        if (theta != b0)
            blur += ms_column_information(column.sites, theta) +
                    ms_column_information(theta, column.sites);
    }
    const double shape_cost = width * (COLUMN_COST + COLUMN_OVERFIT / count) +
                              EDGE_COST * count_misplaced(information, width, candidate->sites);
    const double blend = check_blend(candidate, sample, best, b0);
    candidate->fitness = weights.area - blur_cost * blur - room * shape_cost - BLEND_COST * blend;
}
