#include "ga/significance.h"

#include "ga/ranking.h"

/* lgamma sets a global. */
static double log_factorial(int64_t count)
{
    int sign;
    return lgamma_r((double)count + 1, &sign);
}

static double log_choices(int64_t all, int64_t chosen)
{
    return log_factorial(all) - log_factorial(chosen) - log_factorial(all - chosen);
}

double ms_fisher_log_p(int64_t positives_hit, int64_t positives, int64_t controls_hit,
                       int64_t controls)
{
    const int64_t hits = positives_hit + controls_hit;
    double sum = -INFINITY;
    for (int64_t own = positives_hit; own <= MS_MIN(hits, positives); own++) {
        const double term = log_choices(positives, own) + log_choices(controls, hits - own);
        sum = MS_MAX(sum, term) + log1p(exp(-fabs(sum - term)));
        if (term < sum - 40) /* the terms have one peak, so the rest are below rounding too */
            break;
    }
    return MS_MIN(sum - log_choices(positives + controls, hits), 0);
}

static void trace_roc(const ms_ranking *ranking, double *roc)
{
    const int64_t *hits = ranking->positives, *misses = ranking->controls;
    for (int step = 0, bin = 0; step <= MS_ROC_STEPS; step++) {
        const double allowed = (double)misses[MS_SCORE_BINS] * step / MS_ROC_STEPS;
        while (bin < MS_SCORE_BINS && (double)misses[bin + 1] <= allowed)
            bin++;
        double found = (double)hits[bin];
        if (bin < MS_SCORE_BINS) /* ties give a straight line */
            found += (double)(hits[bin + 1] - hits[bin]) * (allowed - (double)misses[bin]) /
                     (double)(misses[bin + 1] - misses[bin]);
        roc[step] = found / (double)hits[MS_SCORE_BINS];
    }
}

void ms_trial_hold(ms_trial *trial, const ms_sample *sample, const ms_best *best, int32_t threshold)
{
    *trial = (ms_trial){.positives = sample->positives, .controls = ms_sample_controls(sample)};
    for (int64_t i = 0; i < ms_record_count(&sample->sequences); i++)
        if (best[i] && ms_best_score(best[i]) >= threshold)
            ++*(i < sample->positives ? &trial->positives_hit : &trial->controls_hit);
    trial->log_p = ms_fisher_log_p(trial->positives_hit, trial->positives, trial->controls_hit,
                                   trial->controls);
    ms_ranking ranking;
    ms_ranking_make(&ranking, sample, best);
    trial->auroc = ms_ranking_auroc(&ranking);
    trace_roc(&ranking, trial->roc);
}
