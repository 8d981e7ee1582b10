#include "io/cells.h"

#include "base/memory.h"
#include "io/words.h"

#include <math.h>
#include <string.h>

/* Whether there are so many separators before `end`, outside quotes. Spaces count by the run, and
 * not beside a comma or a semicolon. */
static bool has_separators(const char *line, const char *end, char separator, int wanted)
{
    bool quoted = false;
    for (const char *at = line; at < end && wanted > 0; at++) {
        quoted ^= *at == '"' && separator != '\t';
        if (quoted)
            continue;
        if (separator != ' ')
            wanted -= *at == separator;
        else if (at > line && (*at == ' ' || *at == '\t'))
            wanted -= !strchr(" \t,;", at[-1]) && !strchr(",;", at[strspn(at, " \t")]);
    }
    return wanted == 0;
}

static const char *choose_separators(const char *line, int fewest)
{
    const char *end = line + strlen(line), *word_end = line + strcspn(line, " \t");
    const struct {
        const char *separators, *end;
    } choices[] = {{"\t", end},  {";", word_end}, {",", word_end},
                   {" \t", end}, {";", end},      {",", end}};
    for (int i = 0; i < MS_COUNT_OF(choices); i++)
        if (has_separators(line, choices[i].end, choices[i].separators[0], fewest - 1))
            return choices[i].separators;
    return " \t";
}

/* The quote that closes a cell, or NULL if the cell is not a quoted one. */
static char *closing_quote(char *cell, const char *separators)
{
    if (*cell != '"')
        return NULL;
    char *quote = strchr(cell + 1, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote && (quote[1] == ' ' || strchr(separators, quote[1])) ? quote : NULL;
}

static char *cut_cell(char **rest, const char *separators)
{
    char *cell = *rest + strspn(*rest, separators[0] == ' ' ? separators : " ");
    char *quote = closing_quote(cell, separators), *end = quote ? quote : cell;
    end += strcspn(end, separators);
    *rest = end + (*end != '\0');
    char *to = cell;
    for (const char *from = cell + (quote != NULL); from < end; from++) {
        if (from == quote)
            continue;
        *to++ = *from == '\t' ? ' ' : *from;
        from += quote && from < quote && *from == '"';
    }
    while (to > cell && to[-1] == ' ')
        to--;
    *to = '\0';
    return cell + strspn(cell, " ");
}

int ms_split_cells(char *line, int fewest, char **cells, int most)
{
    const char *separators = choose_separators(line, fewest);
    int count = 0;
    while (count < most && *line)
        cells[count++] = cut_cell(&line, separators);
    while (count > 0 && !*cells[count - 1])
        count--;
    return count;
}

ms_wholeness ms_parse_whole(const char *cell, int64_t *value)
{
    double real;
    if (ms_parse_integer(cell, value))
        return MS_WHOLE;
    if (cell[strspn(cell, "0123456789.eE+-")] || !ms_parse_real(cell, &real) ||
        real != trunc(real) || fabs(real) > 0x1p53)
        return MS_NOT_WHOLE;
    *value = (int64_t)real;
    int needed = 1, given = 0;
    for (int64_t left = *value / 10; left != 0; left /= 10)
        needed++;
    for (const char *at = cell; *at && *at != 'e' && *at != 'E'; at++)
        given += ms_is_digit(*at);
    const bool shortened_by_r = strchr(cell, 'e') && (int)strlen(cell) < needed;
    return given >= needed || shortened_by_r ? MS_WHOLE : MS_PERHAPS_ROUNDED;
}
