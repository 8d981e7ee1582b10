/* Motif files: each input is read by its content and as every format. What is read must be a sound
 * set of motifs, and must come back the same from every format that is written. */
#include "fuzz.h"
#include "motif/read.h"
#include "motif/write.h"

#include <math.h>
#include <string.h>

static void check_motif(const ms_motif *motif)
{
    FUZZ_REQUIRE(motif->width >= 1 && motif->width <= MS_MAX_WIDTH);
    FUZZ_REQUIRE(*motif->id && !strpbrk(motif->id, " \t\r\n"));
    FUZZ_REQUIRE(*motif->name && !strpbrk(motif->name, "\t\r\n"));
    for (int k = 0; k < motif->width; k++) {
        const double *counts = motif->counts[k], sum = ms_column_sum(counts);
        FUZZ_REQUIRE(counts[0] >= 0 && counts[1] >= 0 && counts[2] >= 0 && counts[3] >= 0);
        FUZZ_REQUIRE(sum > 0 && isfinite(sum));
    }
}

static void check_alike(const ms_motif *one, const ms_motif *other)
{
    FUZZ_REQUIRE(strcmp(one->id, other->id) == 0 && strcmp(one->name, other->name) == 0);
    FUZZ_REQUIRE(one->width == other->width);
    for (int k = 0; k < one->width; k++)
        for (int base = 0; base < 4; base++)
            FUZZ_REQUIRE(fabs(one->counts[k][base] / ms_column_sum(one->counts[k]) -
                              other->counts[k][base] / ms_column_sum(other->counts[k])) < 1e-5);
}

static void check_round_trip(const ms_motifs *motifs, ms_motif_writer *writer, bool rna)
{
    ms_text text = {0};
    ms_motifs again = {0};
    ms_error error = {0};
    FUZZ_REQUIRE(writer(motifs, rna, &text, NULL) == MS_OK);
    if (ms_motifs_read_text(&again, "again", text.at, text.count, NULL, NULL, &error) != MS_OK)
        fprintf(stderr, "%s\n", error.message);
    FUZZ_REQUIRE(again.count == motifs->count);
    for (int64_t i = 0; i < motifs->count; i++)
        check_alike(&motifs->at[i], &again.at[i]);
    ms_motifs_free(&again);
    free(text.at);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const formats[] = {"auto",           "meme",     "jaspar", "transfac",
                                          "homer",          "hocomoco", "cisbp",  "uniprobe",
                                          "cluster-buster", "table",    "iupac"};
    static ms_motif_writer *const writers[] = {ms_write_meme, ms_write_jaspar, ms_write_homer,
                                               ms_write_transfac};
    bool written = false;
    for (int f = 0; f < MS_COUNT_OF(formats); f++) {
        ms_motifs motifs = {0};
        ms_error error = {0};
        const ms_status status = ms_motifs_read_text(&motifs, "input.txt", data, (int64_t)size,
                                                     formats[f], NULL, &error);
        FUZZ_REQUIRE(fuzz_accepted(status, &error) == (motifs.count > 0));
        for (int64_t i = 0; i < motifs.count; i++)
            check_motif(&motifs.at[i]);
        /* HOMER's threshold takes time as the square of the width, and far more when instrumented.
         */
        const bool is_slow = writers[size % 4] == ms_write_homer && ms_motifs_widest(&motifs) > 24;
        if (motifs.count > 0 && !written && !is_slow)
            check_round_trip(&motifs, writers[size % 4], size / 4 % 2);
        written |= motifs.count > 0;
        ms_motifs_free(&motifs);
    }
    return 0;
}
