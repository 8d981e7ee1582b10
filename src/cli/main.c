#include "base/memory.h"
#include "cli/commands.h"

#include <fcntl.h>
#include <htslib/hts_log.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_WRONG_CALL = 2 };

static const struct {
    const char *name, *purpose;
    ms_command *run;
} COMMANDS[] = {
    {"discover", "evolve motifs with a genetic algorithm", ms_command_discover},
    {"scan", "report the windows that pass a threshold", ms_command_scan},
    {"score", "score every window, or each sequence against each motif", ms_command_score},
    {"enrich", "rank known motifs against control sequences", ms_command_enrich},
    {"variants", "report the sites that variants create, destroy or change", ms_command_variants},
    {"fimo", "scan with FIMO's flags, numbers and files", ms_command_fimo},
    {"background", "estimate a Markov background model", ms_command_background},
    {"convert", "write motifs in another format, or draw their logos", ms_command_convert},
    {"devices", "list the CPU paths and GPUs, and why any is unusable", ms_command_devices},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: motifscan COMMAND [options] FILES...\n\n"
          "Find and score DNA motifs, on the CPU or a CUDA GPU.\n\nCommands:\n",
          stream);
    for (int i = 0; i < MS_COUNT_OF(COMMANDS); i++)
        fprintf(stream, "  %-12s%s\n", COMMANDS[i].name, COMMANDS[i].purpose);
    fputs("\nExamples:\n"
          "  motifscan discover peaks.fa -o out\n"
          "  motifscan scan --as-discovered out/motifs.meme genome.fa -o hits.tsv.gz --index\n"
          "  motifscan score jaspar.txt peaks.fa --reduce best -o scores.npy\n\n"
          "'motifscan COMMAND --help' lists a command's options, and 'motifscan --version' the "
          "version.\n",
          stream);
}

static ms_status run(char **arguments, int count, ms_error *error)
{
    const char *name = arguments[0];
    if (strcmp(name, "--version") == 0 || strcmp(name, "-V") == 0) {
        printf("motifscan %s\n", motifscan_version());
        return MS_OK;
    }
    if (strcmp(name, "help") == 0 && count > 1)
        return run((char *[]){arguments[1], "--help"}, 2, error);
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return MS_OK;
    }
    for (int i = 0; i < MS_COUNT_OF(COMMANDS); i++)
        if (strcmp(name, COMMANDS[i].name) == 0)
            return COMMANDS[i].run(arguments + 1, count - 1, error);
    return MS_FAIL(error, ARGUMENT, "unknown command '%.40s'; see 'motifscan --help'", name);
}

/* A closed standard stream would leave its number to the next file that is opened, and warnings
 * would go into the results. Each gets a stand-in that fails when it is used, even by a name such
 * as /dev/stdout. */
static void hold_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open(stream == STDIN_FILENO ? "/dev/null" : "/",
                 stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv)
{
    const char *slash = argc > 0 ? strrchr(argv[0], '/') : NULL;
    const bool as_fimo = argc > 0 && strcmp(slash ? slash + 1 : argv[0], "fimo") == 0;
    if (argc < 2 && !as_fimo) {
        print_usage(stderr);
        return EXIT_WRONG_CALL;
    }
    hold_closed_streams();
    /* A reader that has had enough ends us quietly, whatever our parent did with this signal. */
    signal(SIGPIPE, SIG_DFL);
    /* A file that grows past its limit is a write error like any other. */
    signal(SIGXFSZ, SIG_IGN);
    hts_set_log_level(HTS_LOG_OFF);
    ms_error error;
    ms_status status = (as_fimo ? ms_command_fimo : run)(argv + 1, argc - 1, &error);
    if (status == MS_OK && fflush(stdout) != 0)
        status = MS_FAIL_ERRNO(&error, "standard output", "write");
    if (status == MS_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "motifscan: %s\n", error.message);
    return status == MOTIFSCAN_ERROR_ARGUMENT ? EXIT_WRONG_CALL : EXIT_FAILURE;
}
