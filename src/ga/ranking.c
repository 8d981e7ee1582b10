#include "ga/ranking.h"

static const double MOST_FALSE_SITES = 0.1;

void ms_ranking_make(ms_ranking *ranking, const ms_sample *sample, const ms_best *best)
{
    const int64_t records = ms_record_count(&sample->sequences);
    ms_best top = ms_best_pack(-MS_SCORE_BIAS / 2, 0, 0);
    for (int64_t i = 0; i < records; i++)
        top = MS_MAX(top, best[i]);
    *ranking = (ms_ranking){.top = ms_best_rank(top)};
    for (int64_t i = 0; i < sample->positives; i++)
        ranking->positives[ms_ranking_bin(ranking, best[i]) + 1]++;
    for (int64_t i = sample->positives; i < records; i++)
        ranking->controls[ms_ranking_bin(ranking, best[i]) + 1]++;
    for (int bin = 0; bin < MS_SCORE_BINS; bin++) {
        ranking->positives[bin + 1] += ranking->positives[bin];
        ranking->controls[bin + 1] += ranking->controls[bin];
    }
}

double ms_ranking_auroc(const ms_ranking *ranking)
{
    double area = 0;
    for (int bin = 0; bin < MS_SCORE_BINS; bin++)
        area += ms_share_in(ranking->positives, bin, bin + 1) * (1 - ms_false_rate(ranking, bin));
    return area;
}

int ms_ranking_site_bins(const ms_ranking *ranking)
{
    int bins = 1;
    while (bins < MS_SCORE_BINS - 1 && ms_false_rate(ranking, bins) <= MOST_FALSE_SITES)
        bins++;
    return bins;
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
    const int loosest = ms_ranking_site_bins(ranking);
    for (int end = 1; end <= loosest; end++) {
        const double hits = (double)ranking->positives[end];
        const double passed = hits + (double)ranking->controls[end];
        const double left = entropy(hits, passed) + entropy(positives - hits, all - passed);
        if (hits * all <= passed * positives || left > least)
            continue;
        first = left < least ? end : first;
        last = end;
        least = left;
    }
    return ms_ranking_score(ranking, (first + last) / 2);
}
