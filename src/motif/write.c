#include "motif/write.h"

#include "base/print.h"
#include "motif/tail.h"
#include "motif/thresholds.h"
#include "motif/write_meme.h"
#include "sequence/background.h"

#include <math.h>
#include <string.h>

enum { COUNT_TEXT = 32 };

/* The least probability in HOMER's own files. */
static const double HOMER_FLOOR = 0.001;

static const double UNIFORM[4] = {0.25, 0.25, 0.25, 0.25};

/* Up to six decimals, and no exponent, which not every reader takes, unless the column needs it. */
static const char *spell_count(const double *column, int base, char text[static COUNT_TEXT])
{
    const double sum = ms_column_sum(column);
    if (sum < 0.5 || sum > 1e15) {
        ms_print(text, COUNT_TEXT, "%.9g", column[base]);
        return text;
    }
    int length = ms_print(text, COUNT_TEXT, "%.6f", column[base]);
    while (text[length - 1] == '0')
        length--;
    text[length - (text[length - 1] == '.')] = '\0';
    return text;
}

/* The background is the one that all the motifs were read with, or else uniform. */
ms_status ms_write_meme(const ms_motifs *motifs, bool rna, ms_text *text, ms_error *error)
{
    ms_meme_header header = {.strands = rna ? 1 : 2, .rna = rna};
    bool shared = motifs->count > 0 && ms_sums_to_one(motifs->at[0].background);
    for (int64_t i = 1; i < motifs->count; i++)
        for (int base = 0; base < 4; base++)
            shared &= motifs->at[i].background[base] == motifs->at[0].background[base];
    memcpy(header.b0, shared ? motifs->at[0].background : UNIFORM, sizeof header.b0);
    MS_TRY(ms_meme_format_header(&header, text, error));
    for (int64_t i = 0; i < motifs->count; i++)
        MS_TRY(ms_meme_format_motif(&motifs->at[i], "0", text, error));
    return MS_OK;
}

ms_status ms_write_jaspar(const ms_motifs *motifs, bool rna, ms_text *text, ms_error *error)
{
    char count[COUNT_TEXT];
    for (const ms_motif *motif = motifs->at; motif < motifs->at + motifs->count; motif++) {
        MS_TRY(ms_text_printf(text, error, ">%s%s%s\n", motif->id,
                              ms_motif_has_name(motif) ? "\t" : "",
                              ms_motif_has_name(motif) ? motif->name : ""));
        for (int base = 0; base < 4; base++) {
            MS_TRY(ms_text_printf(text, error, "%c  [", (rna ? "ACGU" : "ACGT")[base]));
            for (int k = 0; k < motif->width; k++)
                MS_TRY(ms_text_printf(text, error, " %6s",
                                      spell_count(motif->counts[k], base, count)));
            MS_TRY(ms_text_printf(text, error, " ]\n"));
        }
    }
    return MS_OK;
}

static ms_status write_transfac_record(const ms_motif *motif, bool rna, ms_text *text,
                                       ms_error *error)
{
    char count[COUNT_TEXT], consensus[MS_MAX_WIDTH + 1];
    ms_motif_consensus(motif, rna, consensus);
    MS_TRY(ms_text_printf(text, error, "AC  %s\nXX\nID  %s\nXX\n", motif->id, motif->id));
    if (ms_motif_has_name(motif))
        MS_TRY(ms_text_printf(text, error, "NA  %s\nXX\n", motif->name));
    MS_TRY(ms_text_printf(text, error, "P0       A       C       G       %c\n", rna ? 'U' : 'T'));
    for (int k = 0; k < motif->width; k++) {
        MS_TRY(ms_text_printf(text, error, "%02d", k + 1));
        for (int base = 0; base < 4; base++)
            MS_TRY(
                ms_text_printf(text, error, "  %6s", spell_count(motif->counts[k], base, count)));
        MS_TRY(ms_text_printf(text, error, "      %c\n", consensus[k]));
    }
    return ms_text_printf(text, error, "XX\n//\n");
}

ms_status ms_write_transfac(const ms_motifs *motifs, bool rna, ms_text *text, ms_error *error)
{
    for (int64_t i = 0; i < motifs->count; i++)
        MS_TRY(write_transfac_record(&motifs->at[i], rna, text, error));
    return MS_OK;
}

/* HOMER needs each motif's least score, in nats against a uniform background. It is the one with
 * the default p-value or, where no score has that, the best; less what rounding the cells may hide.
 */
static ms_status find_threshold(const ms_motif *motif, ms_tail *tail, double *threshold,
                                ms_error *error)
{
    int32_t cells[4 * MS_MAX_WIDTH];
    for (int k = 0; k < motif->width; k++)
        for (int base = 0; base < 4; base++) {
            const double share = motif->counts[k][base] / ms_column_sum(motif->counts[k]);
            cells[4 * k + base] =
                (int32_t)rint(MS_UNITS_PER_NAT * log(4 * fmax(share, HOMER_FLOOR)));
        }
    MS_TRY(ms_tail_to_limit(tail, cells, motif->width, UNIFORM, MS_DEFAULT_P_VALUE, error));
    /* Scores that no window has leave the p-value as it was. */
    int64_t depth = MS_MAX(tail->p_values.count - 1, 0);
    while (depth > 0 && tail->p_values.at[depth - 1] == tail->p_values.at[depth])
        depth--;
    *threshold = ((double)(ms_best_possible(cells, motif->width) - depth) - 0.5 * motif->width) /
                 MS_UNITS_PER_NAT;
    return MS_OK;
}

static ms_status write_homer_motif(const ms_motif *motif, bool rna, ms_tail *tail, ms_text *text,
                                   ms_error *error)
{
    char consensus[MS_MAX_WIDTH + 1];
    double threshold;
    ms_motif_consensus(motif, rna, consensus);
    MS_TRY(find_threshold(motif, tail, &threshold, error));
    MS_TRY(ms_text_printf(text, error, ">%s\t%s%s%s\t%.6f\n", consensus, motif->id,
                          ms_motif_has_name(motif) ? " " : "",
                          ms_motif_has_name(motif) ? motif->name : "", threshold));
    for (int k = 0; k < motif->width; k++) {
        const double *counts = motif->counts[k], sum = ms_column_sum(counts);
        MS_TRY(ms_text_printf(text, error, "%.6f\t%.6f\t%.6f\t%.6f\n", counts[0] / sum,
                              counts[1] / sum, counts[2] / sum, counts[3] / sum));
    }
    return MS_OK;
}

ms_status ms_write_homer(const ms_motifs *motifs, bool rna, ms_text *text, ms_error *error)
{
    ms_tail tail = {0};
    ms_status status = MS_OK;
    for (int64_t i = 0; status == MS_OK && i < motifs->count; i++)
        status = write_homer_motif(&motifs->at[i], rna, &tail, text, error);
    ms_tail_free(&tail);
    return status;
}
