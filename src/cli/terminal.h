/* What the command says on standard error: warnings, a line of progress, and a summary. */
#ifndef MS_CLI_TERMINAL_H
#define MS_CLI_TERMINAL_H

#include "jobs/job.h"

/* A zeroed one shows no progress. */
typedef struct {
    bool quiet, shows_progress, line_is_shown;
    double began, last_shown;
} ms_terminal;

/* Progress shows only where standard error is a terminal. From now on, an interruption removes
 * unfinished files. */
void ms_terminal_start(ms_terminal *terminal, bool quiet);

/* Shows none if standard output is that terminal too. */
void ms_terminal_share_with_output(ms_terminal *terminal);

ms_warner ms_terminal_warner(ms_terminal *terminal);

/* Replaces the line of progress, ten times a second at most. */
void ms_terminal_status(ms_terminal *terminal, const char *format, ...) MS_PRINTF(2);
void ms_terminal_clear(ms_terminal *terminal);

/* A job's progress callback, with the terminal as its context. */
int ms_terminal_progress(void *terminal, const motifscan_progress *progress);

/* `rows` is what one of the job's rows is called, such as "hit". */
void ms_terminal_summary(ms_terminal *terminal, const ms_job_summary *summary, int64_t motifs,
                         const char *rows);

#endif
