/* Log-odds weights back to probabilities. A file does not say the base of its logarithms, but under
 * the right one each column's odds, weighted by the background, sum to 1. */
#include "motif/read/draft.h"

#include <math.h>

/* Above this mean misfit, the warning says that the base is a guess. */
static const double GOOD_FIT = 0.05;

static const struct {
    const char *formula;
    double nats;  /* of a weight of 1 */
    bool is_odds; /* and not the logarithm of a probability itself */
} SCALES[] = {
    {"background * e^w", 1, true},
    {"background * 2^w", M_LN2, true},
    {"background * 10^w", M_LN10, true},
    {"background * 2^(w/100)", M_LN2 / 100, true},
    {"e^w", 1, false},
    {"2^w", M_LN2, false},
    {"10^w", M_LN10, false},
};

static double highest(const double *column)
{
    return fmax(fmax(column[0], column[1]), fmax(column[2], column[3]));
}

/* Gives the logarithm of what the probabilities summed to before they were scaled to 1. */
static double convert(const ms_draft *draft, int scale, int k, double *probabilities)
{
    const double *weights = draft->values[k], top = highest(weights);
    const double total = ms_column_sum(draft->background);
    for (int base = 0; base < 4; base++) {
        const double share = total > 0 ? fmax(draft->background[base] / total, 1e-9) : 0.25;
        probabilities[base] =
            (SCALES[scale].is_odds ? share : 1) * exp(SCALES[scale].nats * (weights[base] - top));
    }
    const double sum = ms_column_sum(probabilities);
    for (int base = 0; base < 4; base++)
        probabilities[base] /= sum;
    return log(sum) + SCALES[scale].nats * top;
}

/* Weights near 0 fit any base, so a misfit counts against the size of the weights in nats. */
static double misfit(const ms_draft *draft, int scale, double *relative)
{
    double sum = 0, size = 0;
    for (int k = 0; k < draft->width; k++) {
        ms_column probabilities;
        sum += fabs(convert(draft, scale, k, probabilities));
        for (int base = 0; base < 4; base++)
            size += pow(probabilities[base] - 0.25, 2);
    }
    *relative = sum / (size + 1e-12);
    return sum / draft->width;
}

/* Whatever the background, a base that is likelier than in it leaves another less likely. Rounding
 * may hide that in a flat column. */
static ms_status check_signs(const ms_draft *draft, ms_error *error)
{
    for (int k = 0; k < draft->width; k++) {
        const double *weights = draft->values[k];
        const double lowest = fmin(fmin(weights[0], weights[1]), fmin(weights[2], weights[3]));
        if (isinf(highest(weights)))
            return MS_FAIL_MOTIF(draft, error, "column %d allows no base", k + 1);
        if (lowest >= 0 && ms_column_sum(weights) > 0.5)
            return MS_FAIL_MOTIF(draft, error,
                                 "the values are not counts, which are never negative, and not "
                                 "log-odds, which would have a negative weight in column %d",
                                 k + 1);
    }
    return MS_OK;
}

ms_status ms_draft_convert_weights(ms_draft *draft, ms_error *error)
{
    MS_TRY(check_signs(draft, error));
    int best = 0;
    double least, relative;
    bool fits = misfit(draft, 0, &least) < GOOD_FIT;
    for (int scale = 1; scale < MS_COUNT_OF(SCALES); scale++) {
        const double mean = misfit(draft, scale, &relative);
        if (relative < least) {
            best = scale;
            least = relative;
            fits = mean < GOOD_FIT;
        }
    }
    for (int k = 0; k < draft->width; k++)
        convert(draft, best, k, draft->values[k]);
    const unsigned bit = 1U << (2 * best + fits);
    if (!(draft->warned_of_weights & bit))
        MS_WARN_MOTIF(draft,
                      "log-odds weights, not counts; here and in motifs like it, each weight w is "
                      "converted to a probability in proportion to %s%s%s",
                      SCALES[best].formula,
                      SCALES[best].is_odds && ms_column_sum(draft->background) == 0
                          ? ", with a uniform background"
                          : "",
                      fits ? "" : "; that is only the closest fit, so use counts if you have them");
    draft->warned_of_weights |= bit;
    return MS_OK;
}
