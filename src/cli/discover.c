#include "jobs/discover.h"

#include "cli/commands.h"
#include "cli/common.h"
#include "io/words.h"

#include <stdio.h>

#define DEFAULT_FOLDER "motifscan_out"

typedef struct {
    ms_common common;
    ms_discover_options options;
    int motifs, init, fitness, operators;
    int64_t seed;
    ms_text command, table;
} discover_call;

static ms_status set_widths(const ms_flag *flag, const char *value, ms_error *error)
{
    ms_discovery_options *search = flag->target;
    char copy[48];
    snprintf(copy, sizeof copy, "%s", value);
    char *dash = strchr(copy, '-');
    if (dash)
        *dash = '\0';
    int64_t narrowest, widest;
    if (!ms_parse_integer(copy, &narrowest) || !ms_parse_integer(dash ? dash + 1 : copy, &widest) ||
        narrowest < MS_NARROWEST || narrowest > widest || widest > MS_MAX_WIDTH)
        return MS_FAIL(error, ARGUMENT,
                       "--width takes W or MIN-MAX, from %d to %d, such as 8-20, not '%.40s'",
                       MS_NARROWEST, MS_MAX_WIDTH, value);
    search->narrowest = (int)narrowest;
    search->widest = (int)widest;
    return MS_OK;
}

static void add_flags(ms_syntax *syntax, discover_call *call)
{
    ms_discover_options *options = &call->options;
    /* clang-format off */
    const ms_flag flags[] = {
        {"output", 'o', "FOLDER", "where the results go (default " DEFAULT_FOLDER ")",
            ms_set_text, (void *)&call->common.job.output, 0, 0},
        {"motifs", 0, "N", "how many to find (default 3)",
            ms_set_int, &call->motifs, 1, MS_MOST_DISCOVERED},
        {"width", 0, "W|MIN-MAX", "default 6-30, and the data choose",
            set_widths, &options->search, 0, 0},
        {"control", 0, "FILE", "sequences to compare against (default: shuffles)",
            ms_set_text, (void *)&options->control, 0, 0},
        {"control-regions", 0, "BED", "or intervals, on --control or else on SEQUENCES",
            ms_set_text, (void *)&options->control_regions, 0, 0},
        {"known", 0, "MOTIFS|none", "compare the results with these\n(default: JASPAR's vertebrate motifs)",
            ms_set_text, (void *)&options->known, 0, 0},
        {"start", 0, "MOTIFS", "refine these matrices, each into one motif",
            ms_set_text, (void *)&options->start, 0, 0},
        {"rna", 0, NULL, "one strand, U for T, widths from 4, no default --known",
            ms_set_switch, &options->rna, 0, 0},
        {"seed", 0, "S", "one seed gives one result, on any device (default 1)",
            ms_set_int64, &call->seed, 0, 0x1p53},
        {"fitness", 0, "auto|discriminative|likelihood",
            "auto: likelihood for a small input without controls",
            ms_set_choice, &call->fitness, 0, 0},
        {"init", 0, "words|random", "the first population (default: enriched words)",
            ms_set_choice, &call->init, 0, 0},
        {"population", 0, "P", "matrices in a generation (default 32)",
            ms_set_int, &options->search.population, 2, MS_LARGEST_POPULATION},
        {"generations", 0, "G", "exactly so many for each motif (default: until converged)",
            ms_set_int64, &options->search.generations, 0, MS_MOST_FIXED_GENERATIONS},
        {"operators", 0, "all|genetic|local", "leave out the local step, or evolution (default all)",
            ms_set_choice, &call->operators, 0, 0},
    };
    /* clang-format on */
    ms_add_flags(syntax, flags, MS_COUNT_OF(flags));
}

/* The call as a shell would take it again. */
static ms_status quote_command(ms_text *command, char **arguments, int count, ms_error *error)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                "0123456789-_./:,=+@%";
    MS_TRY(ms_text_printf(command, error, "motifscan discover"));
    for (int i = 0; i < count; i++) {
        const char *word = arguments[i], *quote = *word && !word[strspn(word, plain)] ? "" : "'";
        MS_TRY(ms_text_printf(command, error, " %s", quote));
        for (; *word; word++)
            MS_TRY(*word == '\'' ? ms_text_printf(command, error, "'\\''")
                                 : ms_text_append(command, word, 1, error));
        MS_TRY(ms_text_printf(command, error, "%s", quote));
    }
    return MS_OK;
}

static bool show_progress(void *terminal, const ms_discovery_progress *progress)
{
    static const char *const stages[] = {"searching for motif", "searching shuffled input",
                                         "fitting motif"};
    const ms_generation *generation = progress->generation;
    ms_terminal_status(terminal, "%s %d of %d: generation %lld, fitness %.4f, width %d",
                       stages[progress->stage], progress->number, progress->count,
                       (long long)generation->number, generation->best, generation->width);
    return true;
}

static ms_status run(discover_call *call, char **operands, ms_error *error)
{
    ms_common *common = &call->common;
    ms_discover_options *options = &call->options;
    ms_discovery_options *search = &options->search;
    if (options->start && (call->motifs > 0 || call->init != MS_FROM_WORDS))
        return MS_FAIL(error, ARGUMENT,
                       "--start gives one motif for each of its matrices, so it takes neither "
                       "--motifs nor --init");
    common->job.output = common->job.output ? common->job.output : DEFAULT_FOLDER;
    common->job.strands = options->rna ? 1 : common->job.strands;
    ms_common_take_sequences(common, operands, 1);
    options->job = common->job;
    options->motif_format = common->motif_format;
    options->command = call->command.at;
    search->motifs = call->motifs > 0 ? call->motifs : search->motifs;
    search->seed = (uint64_t)call->seed;
    search->init = (ms_init)call->init;
    search->fitness = (ms_fitness_choice)call->fitness;
    search->operators = (ms_operators)call->operators;
    search->progress = show_progress;
    search->context = &common->terminal;
    MS_TRY(ms_job_discover(options, &call->table, error));
    ms_terminal_clear(&common->terminal);
    if (!common->quiet)
        fprintf(stderr, "%sSee %s/report.html\n", call->table.at, common->job.output);
    return MS_OK;
}

ms_status ms_command_discover(char **arguments, int count, ms_error *error)
{
    ms_syntax syntax = {
        .name = "discover",
        .operands = "SEQUENCES",
        .about = "Find the motifs that are enriched in some sequences, with a genetic algorithm.\n"
                 "Writes motifs.meme, sites.tsv, generations.tsv, summary.json and report.html.",
        .examples = "  motifscan discover peaks.fa -o out\n"
                    "  motifscan discover hg38.fa --regions peaks.narrowPeak --center 100 -o out\n"
                    "  motifscan discover bound.fa --control unbound.fa --rna --motifs 5 -o out\n"
                    "  motifscan scan --as-discovered out/motifs.meme hg38.fa -o hits.tsv.gz\n",
        .fewest_operands = 1,
        .most_operands = 1};
    discover_call call = {.options.search = ms_discovery_defaults()};
    call.seed = (int64_t)call.options.search.seed;
    call.options.search.narrowest = call.options.search.widest = 0;
    add_flags(&syntax, &call);
    ms_common_start(&call.common, &syntax,
                    MS_MOTIF_FORMAT_FLAG | MS_SEQUENCE_FLAGS | MS_DEVICE_FLAG | MS_RUN_FLAGS);
    ms_status status = quote_command(&call.command, arguments, count, error);
    if (status == MS_OK)
        status = ms_parse_flags(&syntax, arguments, &count, error);
    if (status == MS_OK && count >= 0)
        status = run(&call, arguments, error);
    ms_common_free(&call.common);
    free(call.command.at);
    free(call.table.at);
    return status;
}
