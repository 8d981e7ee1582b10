#include "cli/terminal.h"

#include "base/clock.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_LENGTH = 24, AMOUNT_LENGTH = 24 };

static const double REFRESH_SECONDS = 0.1;

static void end_by_signal(int number)
{
    ms_output_remove_drafts();
    raise(number);
}

/* One that our parent ignores, as nohup does, stays ignored. */
static void catch_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = SA_RESETHAND};
    for (int i = 0; i < MS_COUNT_OF(endings); i++) {
        struct sigaction before;
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(endings[i], &action, NULL);
    }
}

void ms_terminal_start(ms_terminal *terminal, bool quiet)
{
    catch_signals();
    const char *kind = getenv("TERM");
    const bool capable = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
    const double now = ms_now();
    *terminal = (ms_terminal){
        .quiet = quiet, .shows_progress = !quiet && capable, .began = now, .last_shown = now};
}

void ms_terminal_share_with_output(ms_terminal *terminal)
{
    terminal->shows_progress &= !isatty(STDOUT_FILENO);
}

/* Warnings may come from any thread, so standard error's own lock guards the line. */
void ms_terminal_clear(ms_terminal *terminal)
{
    flockfile(stderr);
    if (terminal->line_is_shown)
        fputs("\r\033[K", stderr);
    terminal->line_is_shown = false;
    funlockfile(stderr);
}

static void warn(void *terminal, const char *message)
{
    flockfile(stderr);
    ms_terminal_clear(terminal);
    fprintf(stderr, "motifscan: warning: %s\n", message);
    funlockfile(stderr);
}

ms_warner ms_terminal_warner(ms_terminal *terminal)
{
    return (ms_warner){warn, terminal};
}

static bool is_due(const ms_terminal *terminal)
{
    return terminal->shows_progress && ms_now() >= terminal->last_shown + REFRESH_SECONDS;
}

void ms_terminal_status(ms_terminal *terminal, const char *format, ...)
{
    if (!is_due(terminal))
        return;
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    struct winsize size;
    const int columns =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
    flockfile(stderr);
    fprintf(stderr, "\r%.*s\033[K", columns - 1, line);
    terminal->line_is_shown = true;
    terminal->last_shown = ms_now();
    funlockfile(stderr);
}

static const char *as_bases(double bases, char text[static AMOUNT_LENGTH])
{
    static const char *const units[] = {"bases", "kb", "Mb", "Gb", "Tb"};
    int unit = 0;
    while (bases >= 999.5 && unit + 1 < MS_COUNT_OF(units)) {
        bases /= 1000;
        unit++;
    }
    snprintf(text, AMOUNT_LENGTH, "%.3g %s", bases, units[unit]);
    return text;
}

int ms_terminal_progress(void *terminal, const motifscan_progress *progress)
{
    ms_terminal *self = terminal;
    if (!is_due(self))
        return 0;
    char bar[BAR_LENGTH + 16] = "", done[AMOUNT_LENGTH], rate[AMOUNT_LENGTH];
    if (progress->fraction >= 0)
        snprintf(bar, sizeof bar, "[%-*.*s] %3d%%  ", BAR_LENGTH,
                 (int)(BAR_LENGTH * progress->fraction), "########################",
                 (int)(100 * progress->fraction));
    ms_terminal_status(self, "%s%s  %s/s  %lld rows", bar, as_bases((double)progress->bases, done),
                       as_bases((double)progress->bases / (ms_now() - self->began), rate),
                       (long long)progress->rows);
    return 0;
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

void ms_terminal_summary(ms_terminal *terminal, const ms_job_summary *summary, int64_t motifs,
                         const char *rows)
{
    ms_terminal_clear(terminal);
    if (terminal->quiet)
        return;
    const motifscan_progress *totals = &summary->totals;
    char bases[AMOUNT_LENGTH];
    fprintf(stderr,
            "motifscan: %lld %s%s for %lld motif%s in %lld sequence%s (%s), %.2f s on %s, %d "
            "thread%s\n",
            (long long)totals->rows, rows, plural(totals->rows), (long long)motifs, plural(motifs),
            (long long)totals->sequences, plural(totals->sequences),
            as_bases((double)totals->bases, bases), ms_now() - terminal->began, summary->device,
            summary->threads, plural(summary->threads));
}
