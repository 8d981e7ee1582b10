#include "motif/write_meme.h"

#include "base/print.h"

#include <math.h>

ms_status ms_meme_format_header(const ms_meme_header *header, ms_text *text, ms_error *error)
{
    const double *b0 = header->b0;
    const char last = header->rna ? 'U' : 'T';
    return ms_text_printf(text, error,
                          "MEME version 4\n\nALPHABET= ACG%c\n\nstrands: %s\n\n"
                          "Background letter frequencies\nA %.6f C %.6f G %.6f %c %.6f\n",
                          last, header->strands == 2 ? "+ -" : "+", b0[0], b0[1], b0[2], last,
                          b0[3]);
}

ms_status ms_meme_format_motif(const ms_motif *motif, const char *e_value, ms_text *text,
                               ms_error *error)
{
    const bool named = ms_motif_has_name(motif);
    double sites = 0;
    for (int k = 0; k < motif->width; k++)
        sites += ms_column_sum(motif->counts[k]) / motif->width;
    /* Other readers take only a whole number of sites. */
    MS_TRY(ms_text_printf(text, error,
                          "\nMOTIF %s%s%s\n"
                          "letter-probability matrix: alength= 4 w= %d nsites= %.0f E= %s\n",
                          motif->id, named ? " " : "", named ? motif->name : "", motif->width,
                          fmax(sites, 1), e_value));
    for (int k = 0; k < motif->width; k++) {
        const double *counts = motif->counts[k], sum = ms_column_sum(counts);
        MS_TRY(ms_text_printf(text, error, " %.6f %.6f %.6f %.6f\n", counts[0] / sum,
                              counts[1] / sum, counts[2] / sum, counts[3] / sum));
    }
    return MS_OK;
}

const char *ms_spell_log_probability(double log_p, char text[static MS_PROBABILITY_TEXT])
{
    const double decades = log_p / M_LN10, exponent = floor(decades - log10(0.995));
    if (exponent >= -3)
        ms_print(text, MS_PROBABILITY_TEXT, "%.2g", exp(log_p));
    else
        ms_print(text, MS_PROBABILITY_TEXT, "%.1fe%.0f", pow(10, decades - exponent), exponent);
    return text;
}
