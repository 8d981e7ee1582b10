/* Small SVG charts. The page's style sheet gives their lines and bars colour, by class. */
#ifndef MS_REPORT_CHART_H
#define MS_REPORT_CHART_H

#include "report/markup.h"

typedef struct {
    const char *label;
    double low, high; /* widened to round numbers */
} ms_axis;

typedef struct {
    ms_markup *out;
    ms_axis x, y;
} ms_chart;

/* Opens the <svg> element, and draws the axes. */
ms_chart ms_chart_begin(ms_markup *out, ms_axis x, ms_axis y);
void ms_chart_end(const ms_chart *chart);

/* A line is begun, given its points, and ended. */
void ms_chart_begin_line(const ms_chart *chart, const char *class_name);
void ms_chart_point(const ms_chart *chart, double x, double y);
void ms_chart_end_line(const ms_chart *chart);

void ms_chart_bar(const ms_chart *chart, double left, double right, double height);

#endif
