#include "report/logo.h"

#include <math.h>
#include <string.h>

/* In pixels. */
enum { COLUMN = 26, BIT = 48, LEFT = 40, RIGHT = 8, TITLE = 28, FOOT = 22, TITLE_LETTER = 8 };
enum { LOGO_HEIGHT = TITLE + 2 * BIT + FOOT, LONGEST_TITLE = 100 };

/* Each fills a box of 100 by 100. The colours stay apart for the colour-blind. */
static const struct {
    const char *colour, *outline;
} GLYPHS[] = {
    {"#009e73", "M0 100 38 0H62L100 100H77L69 77H31L23 100ZM37 59H63L50 21Z"},
    {"#0072b2", "M100 30C94 10 77 0 54 0 20 0 0 20 0 50S20 100 54 100C77 100 94 90 100 68L78 63C75 "
                "76 66 82 54 82 34 82 23 71 23 50S34 18 54 18C66 18 74 24 78 34Z"},
    {"#e69f00",
     "M98 29C93 10 77 0 53 0 20 0 0 20 0 50S20 100 54 100C72 100 89 94 100 85V46H53V63H78V"
     "75C71 80 63 82 54 82 34 82 22 71 22 50S34 18 53 18C65 18 73 23 77 32Z"},
    {"#d5301e", "M0 0H100V18H62V100H38V18H0Z"},
    {"#d5301e", "M2 0H26V60C26 75 34 82 50 82S74 75 74 60V0H98V60C98 87 82 100 50 100S2 87 2 60Z"},
};

static void draw_stack(ms_markup *out, const ms_logo *logo, int k)
{
    const double *counts = logo->motif->counts[logo->reversed ? logo->motif->width - 1 - k : k];
    double shares[4], bits = 2, top = TITLE + 2 * BIT;
    for (int base = 0; base < 4; base++) {
        shares[base] = counts[logo->reversed ? 3 - base : base] / ms_column_sum(counts);
        bits += shares[base] > 0 ? shares[base] * log2(shares[base]) : 0;
    }
    for (int drawn = 0; drawn < 4; drawn++) {
        int least = 0;
        for (int base = 1; base < 4; base++)
            least = shares[base] < shares[least] ? base : least;
        const double height = BIT * bits * shares[least];
        const int glyph = least + (least == 3 && logo->rna);
        shares[least] = INFINITY;
        top -= height;
        if (height >= 0.1)
            ms_mark(out,
                    "<path class=\"%c\" fill=\"%s\" transform=\"matrix(%.2f 0 0 %.4f %d %.2f)\" "
                    "d=\"%s\"/>\n",
                    "ACGTU"[glyph], GLYPHS[glyph].colour, (COLUMN - 2) / 100.0, height / 100,
                    LEFT + (logo->indent + k) * COLUMN + 1, top, GLYPHS[glyph].outline);
    }
}

static void draw_axes(ms_markup *out, const ms_logo *logo)
{
    const int bottom = TITLE + 2 * BIT, left = LEFT + logo->indent * COLUMN;
    ms_mark(out, "<path fill=\"none\" stroke=\"#888\" d=\"M%d %dh4v%dh-4m0 %dh4M%d %d.5h%d\"/>\n",
            LEFT - 8, TITLE, 2 * BIT, -BIT, left, bottom, logo->motif->width * COLUMN);
    ms_mark(out, "<g fill=\"#555\" font-size=\"10\" text-anchor=\"middle\">");
    for (int bits = 0; bits <= 2; bits++)
        ms_mark(out, "<text x=\"%d\" y=\"%d\">%d</text>", LEFT - 14, bottom - bits * BIT + 4, bits);
    ms_mark(out, "<text transform=\"translate(14 %d) rotate(-90)\">bits</text>", TITLE + BIT);
    for (int k = 0; k < logo->motif->width; k++)
        ms_mark(out, "<text x=\"%d\" y=\"%d\">%d</text>", left + k * COLUMN + COLUMN / 2,
                bottom + 13, logo->reversed ? logo->motif->width - k : k + 1);
    ms_mark(out, "</g>\n");
}

static const char *note_of(const ms_logo *logo)
{
    return logo->reversed ? " (reverse complement)" : "";
}

static void draw_logo(ms_markup *out, const ms_logo *logo, int64_t top)
{
    ms_mark(out, "<g transform=\"translate(0 %lld)\">\n", (long long)top);
    ms_mark(out, "<text x=\"%d\" y=\"17\" font-size=\"13\" fill=\"#222\">", LEFT);
    ms_mark_text(out, logo->motif->id);
    if (ms_motif_has_name(logo->motif)) {
        ms_mark(out, " ");
        ms_mark_text(out, logo->motif->name);
    }
    ms_mark(out, "%s</text>\n", note_of(logo));
    draw_axes(out, logo);
    for (int k = 0; k < logo->motif->width; k++)
        draw_stack(out, logo, k);
    ms_mark(out, "</g>\n");
}

void ms_draw_logos(ms_markup *out, const ms_logo *logos, int64_t count)
{
    int widest = 0;
    for (int64_t i = 0; i < count; i++) {
        const ms_motif *motif = logos[i].motif;
        const int title = motif->id_length + motif->name_length + (int)strlen(note_of(&logos[i]));
        widest = MS_MAX(widest, (logos[i].indent + motif->width) * COLUMN);
        widest = MS_MAX(widest, MS_MIN(title + 1, LONGEST_TITLE) * TITLE_LETTER);
    }
    const long long width = LEFT + widest + RIGHT, height = count * LOGO_HEIGHT;
    ms_mark(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"logo\" width=\"%lld\" "
            "height=\"%lld\" viewBox=\"0 0 %lld %lld\" font-family=\"sans-serif\" "
            "fill-rule=\"evenodd\">\n",
            width, height, width, height);
    for (int64_t i = 0; i < count; i++)
        draw_logo(out, &logos[i], i * LOGO_HEIGHT);
    ms_mark(out, "</svg>\n");
}

ms_status ms_motifs_format_svg(const ms_motifs *motifs, bool rna, ms_text *text, ms_error *error)
{
    ms_logo *logos;
    MS_TRY(MS_NEW(logos, motifs->count, error));
    for (int64_t i = 0; i < motifs->count; i++)
        logos[i] = (ms_logo){.motif = &motifs->at[i], .rna = rna};
    ms_markup out = {text, error, MS_OK};
    ms_draw_logos(&out, logos, motifs->count);
    free(logos);
    return out.status;
}
