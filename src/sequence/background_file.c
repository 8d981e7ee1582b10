#include "sequence/background_file.h"

#include "io/cells.h"
#include "io/lines.h"

#include <string.h>

enum { LONGEST_WORD = MS_MAX_ORDER + 1 };

static void spell(int word, int length, char letters[static LONGEST_WORD + 1])
{
    letters[length] = '\0';
    for (int i = length - 1; i >= 0; i--, word >>= 2)
        letters[i] = MS_LETTERS[word & 3];
}

static ms_status parse_list(ms_background *background, const char *list, int strands,
                            ms_error *error)
{
    char copy[256] = "", *rest = copy;
    bool good = strlen(list) < sizeof copy;
    if (good)
        memcpy(copy, list, strlen(list));
    MS_TRY(ms_background_start(background, 0, error));
    for (int base = 0; base < 4; base++) {
        double *frequency = &background->words[base].frequency;
        good = good && ms_parse_real(ms_next_field(&rest, ", "), frequency) && *frequency >= 0;
    }
    if (!good || ms_next_field(&rest, ", "))
        return MS_FAIL(error, ARGUMENT,
                       "the background '%s' is not four frequencies for A,C,G,T, such as "
                       "0.3,0.2,0.2,0.3",
                       list);
    if (ms_background_settle(background, strands, list, error) == MS_OK)
        return MS_OK;
    return MS_FAIL(error, ARGUMENT, "the background '%s' has a frequency below 1e-6", list);
}

static ms_status parse_frequency(const ms_lines *lines, char **cells, int count, double *frequency,
                                 ms_error *error)
{
    if (count < 2 || (count > 2 && cells[2][0] != '#'))
        return MS_FAIL_LINE(
            lines, error,
            "expected a word and its frequency, such as 'AC 0.052', but found %s than "
            "that; a remark starts with '#'",
            count < 2 ? "less" : "more");
    if (ms_starts_with(cells[1], "0,"))
        cells[1][1] = '.';
    if (!ms_parse_real(cells[1], frequency) || *frequency < 0)
        return MS_FAIL_LINE(lines, error, "'%.40s' is not a frequency, such as 0.052", cells[1]);
    return MS_OK;
}

static bool is_heading(char **cells, int count)
{
    return count == 2 && cells[0][strspn(cells[0], "ACGTUacgtu")] &&
           !strpbrk(cells[1], "0123456789");
}

static ms_status parse_line(ms_background *background, ms_lines *lines, bool *seen, ms_error *error)
{
    char *cells[3];
    const int count = ms_split_cells(lines->text, 2, cells, MS_COUNT_OF(cells));
    if (count == 0 || is_heading(cells, count))
        return MS_OK;
    const char *letters = cells[0];
    double frequency;
    MS_TRY(parse_frequency(lines, cells, count, &frequency, error));
    if (!*letters || letters[strspn(letters, "ACGTUacgtu")])
        return MS_FAIL_LINE(lines, error, "'%.20s' is not a word of A, C, G and T", letters);
    const int length = (int)strlen(letters);
    if (length > LONGEST_WORD)
        return MS_FAIL_LINE(lines, error, "the word '%.20s' is past the limit of order %d", letters,
                            MS_MAX_ORDER);
    int word = 0;
    for (int i = 0; i < length; i++)
        word = word << 2 | ms_encode_base(letters[i], false);
    word += ms_first_word(length);
    if (seen[word])
        return MS_FAIL_LINE(lines, error, "'%s' is listed twice", letters);
    seen[word] = true;
    background->words[word].frequency = frequency;
    background->order = MS_MAX(background->order, length - 1);
    return MS_OK;
}

static ms_status parse_lines(ms_background *background, ms_lines *lines, ms_error *error)
{
    bool seen[2 << 2 * LONGEST_WORD] = {false};
    MS_TRY(ms_background_start(background, MS_MAX_ORDER, error));
    background->order = 0;
    if (!lines->text)
        return MS_FAIL(error, INPUT, "%s: no background: the file is empty", lines->cursor.name);
    while (lines->text) {
        if (lines->text[0] != '#')
            MS_TRY(parse_line(background, lines, seen, error));
        MS_TRY(ms_lines_next(lines, error));
    }
    for (int length = 1; length <= background->order + 1; length++)
        for (int word = 0; word < 1 << 2 * length; word++) {
            char letters[LONGEST_WORD + 1];
            spell(word, length, letters);
            if (!seen[ms_first_word(length) + word])
                return MS_FAIL(error, INPUT, "%s: the background has no frequency for %s",
                               lines->cursor.name, letters);
        }
    return MS_OK;
}

ms_status ms_background_parse(ms_background *background, const char *choice, int strands,
                              const ms_warner *warner, ms_error *error)
{
    *background = (ms_background){0};
    if (!choice || strcmp(choice, "uniform") == 0)
        return parse_list(background, "1,1,1,1", strands, error);
    if (strchr(choice, ',') && choice[strspn(choice, "0123456789.,eE+- ")] == '\0')
        return parse_list(background, choice, strands, error);
    ms_lines lines;
    ms_status status = ms_lines_open(&lines, choice, warner, error);
    if (status == MS_OK)
        status = parse_lines(background, &lines, error);
    ms_lines_close(&lines);
    return status == MS_OK
               ? ms_background_settle(background, strands, ms_display_name(choice), error)
               : status;
}

ms_status ms_background_format(const ms_background *background, ms_text *text, ms_error *error)
{
    for (int length = 1; length <= background->order + 1; length++) {
        MS_TRY(ms_text_printf(text, error, "# order %d\n", length - 1));
        for (int word = 0; word < 1 << 2 * length; word++) {
            char letters[LONGEST_WORD + 1];
            spell(word, length, letters);
            MS_TRY(ms_text_printf(text, error, "%s %.12e\n", letters,
                                  background->words[ms_first_word(length) + word].frequency));
        }
    }
    return MS_OK;
}
