#include "report/chart.h"

#include <math.h>

/* In pixels. */
enum { WIDTH = 300, HEIGHT = 200, LEFT = 54, RIGHT = 14, TOP = 8, BOTTOM = 38 };

enum { MOST_STEPS = 5 };

/* Widens the axis to whole steps of 1, 2 or 5 times a power of ten, and gives the step. */
static double round_axis(ms_axis *axis)
{
    if (axis->high - axis->low < 1e-4)
        axis->high = axis->low + 1;
    const double least = (axis->high - axis->low) / MOST_STEPS * (1 - 1e-9);
    const double decade = pow(10, floor(log10(least)));
    const double step = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
    axis->low = step * floor(axis->low / step + 1e-9);
    axis->high = step * ceil(axis->high / step - 1e-9);
    return step;
}

static double across(const ms_chart *chart, double x)
{
    return LEFT + (WIDTH - LEFT - RIGHT) * (x - chart->x.low) / (chart->x.high - chart->x.low);
}

static double down(const ms_chart *chart, double y)
{
    return TOP + (HEIGHT - TOP - BOTTOM) * (chart->y.high - y) / (chart->y.high - chart->y.low);
}

ms_chart ms_chart_begin(ms_markup *out, ms_axis x, ms_axis y)
{
    const double x_step = round_axis(&x), y_step = round_axis(&y);
    const ms_chart chart = {out, x, y};
    ms_mark(out, "<svg class=\"chart\" viewBox=\"0 0 %d %d\">\n", WIDTH, HEIGHT);
    for (long tick = lrint(x.low / x_step); tick <= lrint(x.high / x_step); tick++)
        ms_mark(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g</text>",
                across(&chart, (double)tick * x_step), HEIGHT - BOTTOM + 15, (double)tick * x_step);
    for (long tick = lrint(y.low / y_step); tick <= lrint(y.high / y_step); tick++) {
        const double value = (double)tick * y_step;
        ms_mark(out,
                "<path class=\"grid\" d=\"M%d %.1fH%d\"/>"
                "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g</text>",
                LEFT, down(&chart, value), WIDTH - RIGHT, LEFT - 5, down(&chart, value) + 4, value);
    }
    ms_mark(out,
            "\n<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>"
            "<text transform=\"translate(11 %d) rotate(-90)\" text-anchor=\"middle\">%s</text>\n",
            (LEFT + WIDTH - RIGHT) / 2, HEIGHT - 5, x.label, (TOP + HEIGHT - BOTTOM) / 2, y.label);
    return chart;
}

void ms_chart_end(const ms_chart *chart)
{
    ms_mark(chart->out, "</svg>\n");
}

void ms_chart_begin_line(const ms_chart *chart, const char *class_name)
{
    ms_mark(chart->out, "<polyline class=\"%s\" points=\"", class_name);
}

void ms_chart_point(const ms_chart *chart, double x, double y)
{
    ms_mark(chart->out, "%.1f,%.1f ", across(chart, x), down(chart, y));
}

void ms_chart_end_line(const ms_chart *chart)
{
    ms_mark(chart->out, "\"/>\n");
}

void ms_chart_bar(const ms_chart *chart, double left, double right, double height)
{
    ms_mark(chart->out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
            across(chart, left) + 0.5, down(chart, height),
            across(chart, right) - across(chart, left) - 1, down(chart, 0) - down(chart, height));
}
