#include "report/page.h"

static const char STYLE[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#222;background:#fff;max-width:980px;"
    "margin:0 auto;padding:8px 20px 40px}\n"
    "h1{font-size:24px}h2{font-size:19px;margin:0 0 6px}a{color:#0072b2}\n"
    "section{border-top:1px solid #ccc;margin-top:28px;padding-top:18px}\n"
    "table{border-collapse:collapse;display:block;overflow-x:auto;margin:10px 0}\n"
    "th,td{text-align:left;padding:3px 20px 3px 0;vertical-align:top}\n"
    "thead th{border-bottom:1px solid #ccc}.number{text-align:right}\n"
    "code{font:14px ui-monospace,monospace}p code{overflow-wrap:anywhere}\n"
    ".verdict{background:#eef6fb;padding:10px 14px;border-radius:4px}\n"
    ".none{background:#fdf3e0}.quiet,figcaption{color:#555}\n"
    ".logo{max-width:100%;height:auto}\n";

void ms_page_begin(ms_markup *out, const char *title, const char *style)
{
    ms_mark(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<link rel=\"icon\" href=\"data:,\">\n<title>%s</title>\n<style>\n%s%s</style>\n"
            "</head>\n<body>\n<h1>%s</h1>\n",
            title, STYLE, style, title);
}

void ms_page_end(ms_markup *out)
{
    ms_mark(out, "</body>\n</html>\n");
}
