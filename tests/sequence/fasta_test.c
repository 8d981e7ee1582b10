#include "sequence/reader.h"
#include "support/test.h"

#include <stdio.h>

/* The file as "name:BASES name:BASES", read so many bases at a time. */
static ms_status spell_file(const char *path, bool skip_masked, int step, ms_text *text)
{
    ms_reader fasta;
    bool found = true;
    text->count = 0;
    ms_status status =
        ms_reader_open(&fasta, &(ms_origin){.path = path}, 1, skip_masked, NULL, &test_error);
    while (status == MS_OK && (status = ms_reader_next(&fasta, &found, &test_error)) == MS_OK &&
           found) {
        OK(ms_text_printf(text, &test_error, "%s%s:", text->count ? " " : "", fasta.name));
        for (int64_t count = step; status == MS_OK && count == step;) {
            uint8_t codes[1000];
            count = 0;
            status = ms_reader_read(&fasta, codes, step, &count, &test_error);
            for (int64_t i = 0; i < count; i++)
                OK(ms_text_append(text, &MS_LETTERS[codes[i]], 1, &test_error));
        }
    }
    ms_reader_close(&fasta);
    return status;
}

TEST(ordinary_ways_of_saving_a_file_read_alike)
{
    static const char *const files[] = {
        ">a one\nACGTACGTACGTACGTACGT\nNNAC\n>e\n>b\nGG\n",
        ">a\r\nACGTACGTACGTACGTACGT\r\nNNAC\r\n>e\r\n>b\r\nGG",
        ">a\rACGTACGTACGTACGTACGT\rNNAC\r>e\r>b\rGG\r",
        "\xef\xbb\xbf>a\nacguACGUacgtACGTacgtRyAC\n>e\n\xef\xbb\xbf>b\nGG\n",
        "\n; a note\n> a\tone\nACGT ACGT\tACGT  \n\n;another\nACGTACGT-*AC\n>e\n\n  >b\n G\nG\n\n",
    };
    ms_text text = {0};
    for (int i = 0; i < MS_COUNT_OF(files); i++)
        for (int step = 1; step <= 30; step++) {
            OK(spell_file(test_write_text("a.fa", files[i]), false, step, &text));
            ck_assert_str_eq(text.at, "a:ACGTACGTACGTACGTACGTNNAC e: b:GG");
        }
    free(text.at);
}

/* Lines of every length put line ends at every place in a vector and in the buffer. */
TEST_RUNS(every_letter_has_its_code_at_every_place, 2)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-.*";
    static const char *const meanings[] = {
        "ANCNNNGNNNNNNNNNNNNTTNNNNNANCNNNGNNNNNNNNNNNNTTNNNNNNNN",
        "ANCNNNGNNNNNNNNNNNNTTNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNN"};
    ms_random random = {5};
    ms_text file = {0}, expected = {0}, text = {0};
    OK(ms_text_printf(&file, &test_error, ">a\nA\n>b\nA"));
    OK(ms_text_printf(&expected, &test_error, "a:A b:A"));
    for (int line = 0; line < 9000; line++) {
        for (int i = 0; i < line % 97; i++) {
            const int64_t pick = ms_random_below(&random, line % 5 ? 52 : 55);
            OK(ms_text_append(&file, &letters[pick], 1, &test_error));
            OK(ms_text_append(&expected, &meanings[run][pick], 1, &test_error));
        }
        OK(ms_text_printf(&file, &test_error, line % 3 ? "\n" : "\r\n"));
    }
    OK(spell_file(test_write("a.fa", file.at, file.count), run, 1000, &text));
    ck_assert(strcmp(text.at, expected.at) == 0);
    OK(ms_text_printf(&file, &test_error, "ACGTACGTACGTACGTACGT7CGTACGTACGTACGTACGT\n"));
    FAILS(spell_file(test_write("a.fa", file.at, file.count), run, 1000, &text), INPUT,
          "a.fa:9004: digit '7'");
    free(file.at);
    free(expected.at);
    free(text.at);
}

TEST(bad_files_are_refused_with_the_place_and_the_cause)
{
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {"ACGT\n>a\nACGT\n", "a.fa:1: text before the first header"},
        {">a\nAC\nGT>b\nAC\n", "a.fa:3: '>' inside a sequence line"},
        {">a\nACGTACGTACGTACGTACGT\n_CGTACGTACGTACGTACGT\n", "a.fa:3: '_'"},
        {">p\nMEEPQSDPSVEPPLSQETFSDLWKLLPENNVLSPLPSQAMDDLMLSPDDIEQWF\n", "protein"},
        {"<!DOCTYPE html>\n", "HTML"},
        {"BZh91AY&SY", "bzip2"},
        {">MA0004.1 Arnt\nA [ 4 19 0 ]\n", "Motifs come first"},
    };
    ms_text text = {0};
    for (int i = 0; i < MS_COUNT_OF(cases); i++)
        FAILS(spell_file(test_write_text("a.fa", cases[i][0]), false, 100, &text), INPUT,
              cases[i][1]);
    FAILS(spell_file(".", false, 100, &text), INPUT, "folder");
    FAILS(spell_file("missing.fa", false, 100, &text), SYSTEM, "missing.fa: cannot open");
    free(text.at);
}
