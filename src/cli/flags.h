/* A command's flags as a table, from which both the parsing and the help come. */
#ifndef MS_CLI_FLAGS_H
#define MS_CLI_FLAGS_H

#include "base/memory.h"

typedef struct ms_flag ms_flag;

/* Stores the flag's value, which is NULL for a switch, at its target. */
typedef ms_status ms_flag_setter(const ms_flag *flag, const char *value, ms_error *error);

struct ms_flag {
    const char *name;        /* without its dashes */
    char letter;             /* the short form, or 0 */
    const char *placeholder; /* NULL for a switch */
    const char *help;
    ms_flag_setter *set;
    void *target;
    double lowest, highest; /* for numbers */
};

typedef MS_ARRAY(const char *) ms_words;

/* Targets: bool, const char *, ms_words (the flag may be repeated), int, int64_t, double. */
ms_flag_setter ms_set_switch, ms_set_text, ms_set_another, ms_set_int, ms_set_int64, ms_set_real;

/* Sets an int to the value's place among the placeholder's choices, such as "both|forward". */
ms_flag_setter ms_set_choice;

enum { MS_MOST_FLAGS = 48 };

typedef struct {
    const char *name, *operands; /* as in the usage line */
    const char *about, *examples;
    int fewest_operands, most_operands;
    bool single_dashes; /* -name is --name too, as in the MEME Suite */
    ms_flag flags[MS_MOST_FLAGS];
    int flag_count;
} ms_syntax;

static inline void ms_add_flag(ms_syntax *syntax, ms_flag flag)
{
    syntax->flags[syntax->flag_count++] = flag;
}

static inline void ms_add_flags(ms_syntax *syntax, const ms_flag *flags, int count)
{
    for (int i = 0; i < count; i++)
        ms_add_flag(syntax, flags[i]);
}

/* For a flag that came with a group: gives it a help text that fits the command, or takes it out.
 */
void ms_reword_flag(ms_syntax *syntax, const char *name, const char *help);
void ms_drop_flag(ms_syntax *syntax, const char *name);

/* Sets the flags' targets, and moves the operands to the front of `arguments`. If --help is among
 * them it prints the help and sets `*count` to -1. */
ms_status ms_parse_flags(const ms_syntax *syntax, char **arguments, int *count, ms_error *error);

#endif
