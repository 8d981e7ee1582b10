#include "report/effect_rows.h"

static char *put_dot(char *out)
{
    *out = '.';
    return out + 1;
}

static char *put_score(char *out, float score)
{
    return isnan(score) ? put_dot(out) : ms_put_score(out, score);
}

static char *put_p_value(char *out, double p_value)
{
    ms_decade decade = {0};
    return isnan(p_value) ? put_dot(out)
                          : ms_put_rounded(out, ms_round_probability(p_value, &decade));
}

char *ms_put_effect_row(char *out, const ms_effect *effect, const ms_motif *motif)
{
    out = ms_tab(stpcpy(out, effect->sequence));
    out = ms_tab(ms_put_integer(out, effect->start));
    out = ms_tab(ms_put_integer(out, effect->end));
    out = ms_tab(stpcpy(out, motif->id));
    out = put_score(out, effect->scores[MS_ALT] - effect->scores[MS_REF]);
    out = ms_tab(ms_put_strand(out, effect->strand));
    out = ms_tab(stpcpy(out, effect->id));
    out = ms_tab(stpcpy(out, effect->ref));
    out = ms_tab(stpcpy(out, effect->alt));
    out = ms_tab(put_score(out, effect->scores[MS_REF]));
    out = ms_tab(put_score(out, effect->scores[MS_ALT]));
    out = ms_tab(put_p_value(out, effect->p_values[MS_REF]));
    return ms_end_row(put_p_value(out, effect->p_values[MS_ALT]));
}
