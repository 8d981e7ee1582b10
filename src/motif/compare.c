#include "motif/compare.h"

#include <math.h>

/* Gives the sum of the cells' squares. */
static double centre(const ms_motif *motif, bool reversed, double *cells)
{
    double squares = 0;
    for (int i = 0; i < 4 * motif->width; i++) {
        const double *column = motif->counts[i / 4];
        const double cell = column[i % 4] / ms_column_sum(column) - 0.25;
        cells[reversed ? 4 * motif->width - 1 - i : i] = cell;
        squares += cell * cell;
    }
    return squares;
}

ms_match ms_motif_compare(const ms_motif *query, const ms_motif *motif, int strands)
{
    double own[4 * MS_MAX_WIDTH] = {0}, other[4 * MS_MAX_WIDTH] = {0};
    const double own_squares = centre(query, false, own);
    ms_match best = {.motif = motif};
    for (int strand = 0; strand < strands; strand++) {
        const double norm = sqrt(own_squares * centre(motif, strand, other));
        for (int offset = 1 - motif->width; norm > 0 && offset < query->width; offset++) {
            const int end = 4 * MS_MIN(query->width, offset + motif->width);
            double product = 0;
            for (int i = 4 * MS_MAX(offset, 0); i < end; i++)
                product += own[i] * other[i - 4 * offset];
            if (product / norm > best.similarity)
                best = (ms_match){motif, product / norm, strand, offset};
        }
    }
    return best;
}

ms_matches ms_motifs_closest(const ms_motif *query, const ms_motifs *library, int strands)
{
    ms_matches matches = {0};
    for (int64_t i = 0; i < library->count; i++) {
        const ms_match match = ms_motif_compare(query, &library->at[i], strands);
        int place = matches.count;
        for (; place > 0 && match.similarity > matches.at[place - 1].similarity; place--)
            if (place < MS_CLOSEST)
                matches.at[place] = matches.at[place - 1];
        if (place < MS_CLOSEST)
            matches.at[place] = match;
        matches.count = MS_MIN(matches.count + 1, MS_CLOSEST);
    }
    return matches;
}
