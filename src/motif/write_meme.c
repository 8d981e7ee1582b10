#include "motif/write_meme.h"

#include <string.h>

static ms_status format_motif(const ms_motif *motif, ms_text *text, ms_error *error)
{
    const bool named = strcmp(motif->id, motif->name) != 0;
    double sites = 0;
    for (int k = 0; k < motif->width; k++)
        sites += ms_column_sum(motif->counts[k]) / motif->width;
    MS_TRY(ms_text_printf(text, error,
                          "\nMOTIF %s%s%s\n"
                          "letter-probability matrix: alength= 4 w= %d nsites= %.9g E= 0\n",
                          motif->id, named ? " " : "", named ? motif->name : "", motif->width,
                          sites));
    for (int k = 0; k < motif->width; k++) {
        const double *counts = motif->counts[k], sum = ms_column_sum(counts);
        MS_TRY(ms_text_printf(text, error, " %.6f %.6f %.6f %.6f\n", counts[0] / sum,
                              counts[1] / sum, counts[2] / sum, counts[3] / sum));
    }
    return MS_OK;
}

ms_status ms_motifs_format_meme(const ms_motifs *motifs, const double b0[4], int strands,
                                ms_text *text, ms_error *error)
{
    MS_TRY(ms_text_printf(text, error,
                          "MEME version 4\n\nALPHABET= ACGT\n\nstrands: %s\n\n"
                          "Background letter frequencies\nA %.6f C %.6f G %.6f T %.6f\n",
                          strands == 2 ? "+ -" : "+", b0[0], b0[1], b0[2], b0[3]));
    for (int64_t i = 0; i < motifs->count; i++)
        MS_TRY(format_motif(&motifs->at[i], text, error));
    return MS_OK;
}
