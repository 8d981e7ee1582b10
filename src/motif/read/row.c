#include "motif/read/row.h"

#include "sequence/bases.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

/* U+2212, which word processors and R's plots put for a hyphen. */
static const char MINUS[] = "\xe2\x88\x92";

static int base_of_letter(char letter)
{
    const int code = ms_encode_base(letter, false);
    return code < MS_UNKNOWN ? code : -1;
}

/* Commas are decimal ones where each stands between digits, no word has two, and something else
 * parts the numbers. */
static bool has_separating_commas(const char *line)
{
    int commas = 0, commas_in_word = 0, numeric_words = 0;
    bool quoted = false, numeric = false;
    for (const char *at = line; *at; at++) {
        quoted ^= *at == '"';
        if (*at == ',' && !quoted) {
            commas++;
            if (at == line || !ms_is_digit(at[-1]) || !ms_is_digit(at[1]) || ++commas_in_word > 1)
                return true;
        } else if (*at == ' ' || *at == '\t' || *at == '|') {
            commas_in_word = numeric = 0;
        } else if (ms_is_digit(*at) && !numeric) {
            numeric = true;
            numeric_words++;
        }
    }
    return commas > 0 && numeric_words < 2 && !strchr(line, '\t');
}

/* Among tabs, a heading's cells may have spaces in them. */
static char choose_separator(const char *line)
{
    if (strchr(line, ';'))
        return ';';
    if (strchr(line, ',') && has_separating_commas(line))
        return ',';
    return strchr(line, '\t') && !strpbrk(line, DIGITS) ? '\t' : ' ';
}

static bool is_missing_value(const char *text)
{
    static const char *const words[] = {"nan", "na", "n/a", "inf", "infinity", "null"};
    text += *text == '-' || *text == '+';
    for (int i = 0; i < MS_COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return *text == '#' && !ms_line_is_comment(text);
}

/* As "1,234" or "12.345". */
static bool may_have_thousands(const char *text)
{
    const size_t before = strspn(text, DIGITS);
    return text[0] != '0' && before >= 1 && before <= 3 && text[before] &&
           strspn(text + before + 1, DIGITS) == 3 && !text[before + 4];
}

/* Most cells are small whole numbers, which need no more than this. */
static bool parse_count(const char *text, double *value)
{
    int64_t count = 0;
    int length = 0;
    for (; length < 15 && ms_is_digit(text[length]); length++)
        count = 10 * count + (text[length] - '0');
    *value = (double)count;
    return length > 0 && !text[length];
}

static void parse_cell(ms_cell *cell, char *text)
{
    *cell = (ms_cell){.text = text, .is_number = true};
    if (parse_count(text, &cell->value))
        return;
    if (ms_starts_with(text, MINUS)) {
        cell->text = text += strlen(MINUS) - 1;
        *text = '-';
    }
    char *mark = strpbrk(text, ".,");
    if (mark) {
        cell->mark = *mark;
        cell->is_doubtful = may_have_thousands(text);
        *mark = '.';
    }
    if (strcasecmp(text, "-inf") == 0 || strcasecmp(text, "-infinity") == 0)
        cell->value = -INFINITY;
    else
        cell->is_number = ms_parse_real(text, &cell->value);
    if (mark)
        *mark = cell->mark;
}

static void add_cell(ms_row *row, char *text)
{
    if (!*text && row->count == 0) {
        row->indent++;
    } else if (row->count < MS_MOST_CELLS) {
        ms_cell *cell = &row->cells[row->count++];
        parse_cell(cell, text);
        row->numbers += cell->is_number || is_missing_value(cell->text);
    }
}

/* Cuts a cell off `*rest`, and takes off its quotes and outer spaces. */
static char *cut_cell(char **rest, char separator)
{
    char *start = *rest + strspn(*rest, " \t"), *end = start;
    for (bool quoted = false; *end; end++) {
        quoted ^= *end == '"';
        if (!quoted && (*end == separator || (separator == ' ' && *end == '\t')))
            break;
    }
    *rest = end + (*end != '\0');
    while (end > start && strchr(" \t\"", end[-1]))
        end--;
    *end = '\0';
    return start + strspn(start, " \t\"");
}

ms_status ms_row_split(ms_row *row, const char *line, ms_error *error)
{
    row->count = row->indent = row->numbers = 0;
    row->storage.count = 0;
    MS_TRY(ms_text_append(&row->storage, line, (int64_t)strlen(line), error));
    char *rest = row->storage.at;
    row->separator = choose_separator(rest);
    for (char *bracket = rest; (bracket = strpbrk(bracket, "[]|"));)
        *bracket = row->separator == '\t' ? '\t' : ' ';
    /* A label may be set apart otherwise than the numbers are, as in "A: 1,2,3". */
    char *first = rest + strspn(rest, " \t");
    const size_t gap = *first ? strspn(first + 1, " \t:=") : 0;
    if (gap > 0 && base_of_letter(*first) >= 0 && first[1 + gap] &&
        strchr(DIGITS "+-.\xe2", first[1 + gap])) {
        first[1] = '\0';
        add_cell(row, first);
        rest = first + 1 + gap;
    }
    /* Past the most cells, all that matters is whether any more has text. */
    while (rest[strspn(rest, " \t")] && row->count < MS_MOST_CELLS) {
        char *text = cut_cell(&rest, row->separator);
        if (*text || row->count < MS_MOST_CELLS - 1)
            add_cell(row, text);
    }
    while (row->count > 0 && !*row->cells[row->count - 1].text)
        row->count--;
    return MS_OK;
}

int ms_row_label(const ms_row *row)
{
    const char *text = row->count > 0 ? row->cells[0].text : "";
    return *text && (!text[1] || strcmp(text + 1, ":") == 0) ? base_of_letter(*text) : -1;
}

bool ms_row_is_data(const ms_row *row)
{
    const int cells = row->count - (ms_row_label(row) >= 0);
    return row->numbers > 0 &&
           (row->numbers == cells || (row->numbers >= 2 && 2 * row->numbers >= cells));
}

/* The base that a heading's cell names, as in "A", "count_A", "P(A)", "pA" or "adenine", or -1. */
static int base_of_heading(const char *text)
{
    static const char *const names[] = {"adenine", "cytosine", "guanine", "thymine", "uracil"};
    for (int i = 0; i < MS_COUNT_OF(names); i++)
        if (strncasecmp(text, names[i], strlen(names[i])) == 0)
            return MS_MIN(i, 3);
    int found = -1;
    for (const char *at = text; *at; at++) {
        const bool starts_word =
            at == text || !ms_is_letter(at[-1]) || (at[-1] >= 'a' && *at < 'a');
        if (!starts_word || ms_is_letter(at[1]) || ms_is_digit(at[1]) || base_of_letter(*at) < 0)
            continue;
        if (found >= 0)
            return -1;
        found = base_of_letter(*at);
    }
    return found;
}

int ms_row_count_bases(const ms_row *row)
{
    int bases = 0;
    for (int i = 0; i < row->count; i++)
        bases += !row->cells[i].is_number && base_of_heading(row->cells[i].text) >= 0;
    return bases;
}

bool ms_row_is_heading(const ms_row *row, int columns[4])
{
    if (row->numbers > 0 || ms_row_count_bases(row) != 4)
        return false;
    int seen = 0;
    for (int i = 0; i < row->count; i++) {
        const int base = base_of_heading(row->cells[i].text);
        if (base >= 0) {
            seen |= 1 << base;
            columns[base] = row->indent + i;
        }
    }
    return seen == 0xF;
}

bool ms_line_is_comment(const char *line)
{
    static const char *const errors[] = {"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NAME?", "#NUM!",   "#NULL!"};
    for (int i = 0; line[0] == '#' && i < MS_COUNT_OF(errors); i++)
        if (ms_starts_with(line, errors[i]))
            return false;
    return line[0] == '#';
}

bool ms_line_is_decoration(const char *line)
{
    if (!line[strspn(line, ",;\" \t")] || ms_starts_with(line, "```") ||
        (ms_starts_with(line, "sep=") && strlen(line) <= strlen("sep=;")))
        return true;
    return !line[strspn(line, "-=*_+|: \t")] &&
           (strstr(line, "--") || strstr(line, "==") || strstr(line, "**") || strstr(line, "|-"));
}

const char *ms_line_after(const char *line, const char *key)
{
    if (!ms_starts_with(line, key))
        return NULL;
    line += strlen(key);
    const size_t gap = strspn(line, " \t");
    return gap > 0 || !*line ? line + gap : NULL;
}
