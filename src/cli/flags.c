#include "cli/flags.h"

#include "io/words.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 30 };

ms_status ms_set_switch(const ms_flag *flag, const char *value, ms_error *error)
{
    (void)value;
    (void)error;
    *(bool *)flag->target = true;
    return MS_OK;
}

ms_status ms_set_text(const ms_flag *flag, const char *value, ms_error *error)
{
    (void)error;
    *(const char **)flag->target = value;
    return MS_OK;
}

ms_status ms_set_another(const ms_flag *flag, const char *value, ms_error *error)
{
    MS_TRY_APPEND(*(ms_words *)flag->target, value, error);
    return MS_OK;
}

static ms_status parse_whole(const ms_flag *flag, const char *value, int64_t *number,
                             ms_error *error)
{
    if (ms_parse_integer(value, number) && (double)*number >= flag->lowest &&
        (double)*number <= flag->highest)
        return MS_OK;
    return MS_FAIL(error, ARGUMENT, "--%s takes a whole number from %.0f to %.0f, not '%.40s'",
                   flag->name, flag->lowest, flag->highest, value);
}

ms_status ms_set_int(const ms_flag *flag, const char *value, ms_error *error)
{
    int64_t number;
    MS_TRY(parse_whole(flag, value, &number, error));
    *(int *)flag->target = (int)number;
    return MS_OK;
}

ms_status ms_set_int64(const ms_flag *flag, const char *value, ms_error *error)
{
    return parse_whole(flag, value, flag->target, error);
}

ms_status ms_set_real(const ms_flag *flag, const char *value, ms_error *error)
{
    double *number = flag->target;
    if (ms_parse_real(value, number) && *number >= flag->lowest && *number <= flag->highest)
        return MS_OK;
    return MS_FAIL(error, ARGUMENT, "--%s takes a number from %g to %g, not '%.40s'", flag->name,
                   flag->lowest, flag->highest, value);
}

ms_status ms_set_choice(const ms_flag *flag, const char *value, ms_error *error)
{
    char name[64];
    snprintf(name, sizeof name, "--%s", flag->name);
    return ms_choose_word(name, value, flag->placeholder, flag->target, error);
}

void ms_reword_flag(ms_syntax *syntax, const char *name, const char *help)
{
    for (int i = 0; i < syntax->flag_count; i++)
        if (strcmp(syntax->flags[i].name, name) == 0)
            syntax->flags[i].help = help;
}

void ms_drop_flag(ms_syntax *syntax, const char *name)
{
    int kept = 0;
    for (int i = 0; i < syntax->flag_count; i++)
        if (strcmp(syntax->flags[i].name, name) != 0)
            syntax->flags[kept++] = syntax->flags[i];
    syntax->flag_count = kept;
}

/* A help text's later lines go under its first. */
static void print_flag(const ms_flag *flag)
{
    int column = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");
    column += printf("--%s%s%s", flag->name, flag->placeholder ? " " : "",
                     flag->placeholder ? flag->placeholder : "");
    if (column > HELP_COLUMN - 2) {
        printf("\n");
        column = 0;
    }
    for (const char *line = flag->help; *line; column = 0) {
        const int length = (int)strcspn(line, "\n");
        printf("%*s%.*s\n", HELP_COLUMN - column, "", length, line);
        line += length + (line[length] == '\n');
    }
}

static void print_help(const ms_syntax *syntax)
{
    printf("Usage: motifscan %s%s%s%s\n\n%s\n\nOptions:\n", syntax->name,
           syntax->flag_count ? " [options]" : "", *syntax->operands ? " " : "", syntax->operands,
           syntax->about);
    for (int i = 0; i < syntax->flag_count; i++)
        print_flag(&syntax->flags[i]);
    print_flag(&(ms_flag){.name = "help", .letter = 'h', .help = "show this help"});
    printf("\nExamples:\n%s", syntax->examples);
}

/* Flags are never abbreviated, so that a new one cannot change what an old command line means. */
static const ms_flag *find_long_flag(const ms_syntax *syntax, const char *name, const char **value)
{
    const size_t length = strcspn(name, "=");
    *value = name[length] ? name + length + 1 : NULL;
    for (const ms_flag *flag = syntax->flags; flag < syntax->flags + syntax->flag_count; flag++)
        if (strlen(flag->name) == length && strncmp(flag->name, name, length) == 0)
            return flag;
    return NULL;
}

static const ms_flag *find_flag(const ms_syntax *syntax, const char *argument, const char **value)
{
    if (argument[1] == '-')
        return find_long_flag(syntax, argument + 2, value);
    const ms_flag *flag =
        syntax->single_dashes ? find_long_flag(syntax, argument + 1, value) : NULL;
    if (flag)
        return flag;
    *value = argument[2] ? argument + 2 : NULL;
    for (flag = syntax->flags; flag < syntax->flags + syntax->flag_count; flag++)
        if (flag->letter == argument[1])
            return flag;
    return NULL;
}

/* Takes the flag at `*at`, and its value, which may be the next argument. */
static ms_status take_flag(const ms_syntax *syntax, char **arguments, int count, int *at,
                           ms_error *error)
{
    const char *value, *argument = arguments[*at];
    const ms_flag *flag = find_flag(syntax, argument, &value);
    if (!flag)
        return MS_FAIL(error, ARGUMENT, "%s has no option '%.60s'; see 'motifscan %s --help'",
                       syntax->name, argument, syntax->name);
    if (!flag->placeholder && value)
        return MS_FAIL(error, ARGUMENT, "--%s takes no value", flag->name);
    if (flag->placeholder && !value && *at + 1 < count)
        value = arguments[++*at];
    if (flag->placeholder && (!value || !*value))
        return MS_FAIL(error, ARGUMENT, "--%s needs a value: %s", flag->name, flag->placeholder);
    return flag->set(flag, value, error);
}

ms_status ms_parse_flags(const ms_syntax *syntax, char **arguments, int *count, ms_error *error)
{
    int operands = 0;
    bool flags_ended = false;
    for (int at = 0; at < *count; at++) {
        const char *argument = arguments[at];
        if (flags_ended || argument[0] != '-' || !argument[1]) {
            arguments[operands++] = arguments[at];
        } else if (strcmp(argument, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            print_help(syntax);
            *count = -1;
            return MS_OK;
        } else {
            MS_TRY(take_flag(syntax, arguments, *count, &at, error));
        }
    }
    *count = operands;
    if (operands >= syntax->fewest_operands && operands <= syntax->most_operands)
        return MS_OK;
    return MS_FAIL(error, ARGUMENT, "%s takes %s; see 'motifscan %s --help'", syntax->name,
                   *syntax->operands ? syntax->operands : "no operands", syntax->name);
}
