/* The ways in which sequences reach a handle. */
#include "api/fixture.h"
#include "support/allocations.h"

#include <math.h>

/* The handle's sequences as letters, each followed by a space. */
static const char *letters_of(const motifscan_handle *handle)
{
    static char text[4096];
    char *next = text;
    for (int64_t i = 0; i < motifscan_sequence_count(handle); i++) {
        for (int64_t j = 0; j < motifscan_sequence_length(handle, i); j++)
            *next++ = MS_LETTERS[motifscan_sequence_codes(handle, i)[j]];
        *next++ = ' ';
    }
    *next = '\0';
    return text;
}

static motifscan_sequences array_of(const void *data, motifscan_encoding encoding,
                                    motifscan_type type, int64_t count, int64_t length)
{
    motifscan_sequences array;
    motifscan_sequences_init(&array, sizeof array, data, encoding, type, count, length);
    return array;
}

static void expect_letters(motifscan_sequences array, const char *expected)
{
    motifscan_handle *handle = open_handle(2);
    OK(motifscan_add_sequences(handle, &array, &test_error));
    ck_assert_str_eq(letters_of(handle), expected);
    motifscan_free(handle);
}

TEST(codes_of_every_type_and_layout_are_read)
{
    expect_letters(
        array_of((uint8_t[]){0, 1, 2, 3, 4, 255}, MOTIFSCAN_CODES, MOTIFSCAN_UINT8, 2, 3),
        "ACG TNN ");
    expect_letters(
        array_of((int64_t[]){3, -1, 1LL << 32, 2}, MOTIFSCAN_CODES, MOTIFSCAN_INT64, 1, 4),
        "TNNG ");
    expect_letters(
        array_of((double[]){1, 1.5, NAN, 1e300}, MOTIFSCAN_CODES, MOTIFSCAN_DOUBLE, 1, 4), "CNNN ");
    motifscan_sequences by_column =
        array_of((float[]){0, 1, 2, 3, 3, 0}, MOTIFSCAN_CODES, MOTIFSCAN_FLOAT, 2, 3);
    by_column.sequence_stride = 1;
    by_column.position_stride = 2;
    expect_letters(by_column, "AGT CTA ");
    motifscan_sequences ragged = array_of(NULL, MOTIFSCAN_CODES, MOTIFSCAN_INT32, 3, 0);
    ragged.rows = (const void *[]){(int[]){2, 256}, NULL, (int[]){1}};
    ragged.lengths = (int64_t[]){2, 0, 1};
    expect_letters(ragged, "GN  C ");
}

TEST(one_hot_takes_the_largest_value_and_a_tie_is_unknown)
{
    const float values[6][4] = {{0, 0, 1, 0}, {0, 0, 0, 0},   {0.1F, 0.6F, 0.2F, 0.1F},
                                {1, 0, 0, 1}, {NAN, 1, 0, 0}, {-3, -2, -4, -1}};
    expect_letters(array_of(values, MOTIFSCAN_ONE_HOT, MOTIFSCAN_FLOAT, 2, 3), "GNC NNT ");
    const uint8_t channels[4][3] = {{0, 0, 1}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    motifscan_sequences first = array_of(channels, MOTIFSCAN_ONE_HOT, MOTIFSCAN_UINT8, 1, 3);
    first.position_stride = 1;
    first.base_stride = 3;
    expect_letters(first, "GTA ");
}

TEST(text_follows_the_rules_of_files)
{
    expect_letters(array_of("acgUR-.*", MOTIFSCAN_TEXT, MOTIFSCAN_UINT8, 2, 4), "ACGT NNNN ");
    expect_letters(array_of(L"TGca", MOTIFSCAN_TEXT, MOTIFSCAN_INT32, 1, 4), "TGCA ");
    motifscan_options options;
    motifscan_handle *handle;
    motifscan_options_init(&options, sizeof options);
    options.skip_masked = 1;
    OK(motifscan_create(&options, &handle, &test_error));
    OK(motifscan_add_text(handle, (const char *[]){"ACgt", ""}, 2, &test_error));
    FAILS(motifscan_add_text(handle, (const char *[]){"AC", ">x\nAC"}, 2, &test_error), ARGUMENT,
          "sequence 1 at 0: '>'");
    FAILS(motifscan_add_text(handle, (const char *[]){"A\xC3\x81"}, 1, &test_error), ARGUMENT,
          "(195)");
    FAILS(motifscan_add_text(handle, (const char *[]){"A", NULL}, 2, &test_error), ARGUMENT,
          "NULL");
    ck_assert_str_eq(letters_of(handle), "ACNN  ");
    motifscan_free(handle);
}

TEST(a_wrong_array_is_refused_and_changes_nothing)
{
    motifscan_handle *handle = open_handle(2);
    OK(motifscan_add_text(handle, (const char *[]){"AC", "GT"}, 2, &test_error));
    const struct {
        motifscan_sequences array;
        const char *words;
    } wrong[] = {{array_of(NULL, MOTIFSCAN_CODES, MOTIFSCAN_UINT8, 1, 1), "NULL"},
                 {array_of("A", MOTIFSCAN_TEXT, MOTIFSCAN_UINT8, -1, 1), "negative"},
                 {array_of("A", MOTIFSCAN_TEXT, MOTIFSCAN_UINT8, 1, INT64_MAX), "length"},
                 {array_of("A1", MOTIFSCAN_TEXT, MOTIFSCAN_UINT8, 2, 1), "'1'"},
                 {array_of("A", (motifscan_encoding)3, MOTIFSCAN_UINT8, 1, 1), "unknown encoding"},
                 {array_of("A", MOTIFSCAN_TEXT, (motifscan_type)-1, 1, 1), "or type"},
                 {{0}, "_init"}};
    for (int i = 0; i < MS_COUNT_OF(wrong); i++) {
        FAILS(motifscan_add_sequences(handle, &wrong[i].array, &test_error), ARGUMENT,
              wrong[i].words);
        FAILS(motifscan_replace_sequences(handle, 0, &wrong[i].array, &test_error), ARGUMENT,
              wrong[i].words);
    }
    const motifscan_sequences two = array_of("AA", MOTIFSCAN_TEXT, MOTIFSCAN_UINT8, 2, 1);
    FAILS(motifscan_replace_sequences(handle, 1, &two, &test_error), ARGUMENT, "the handle has 2");
    ck_assert_str_eq(letters_of(handle), "AC GT ");
    motifscan_free(handle);
}

TEST(replacements_of_any_length_leave_the_others_and_their_names)
{
    motifscan_handle *handle = open_handle(2);
    OK(motifscan_add_text(handle, (const char *[]){"AAA"}, 1, &test_error));
    OK(motifscan_add_file(handle, test_write_text("a.fa", ">c x\nCC\n>g\nGGGG\n>t\nT\n"),
                          &test_error));
    const motifscan_sequences longer = array_of("ACGTAC", MOTIFSCAN_TEXT, MOTIFSCAN_UINT8, 1, 6);
    const motifscan_sequences shorter = array_of("TG", MOTIFSCAN_TEXT, MOTIFSCAN_UINT8, 2, 1);
    OK(motifscan_replace_sequences(handle, 1, &longer, &test_error));
    ck_assert_str_eq(letters_of(handle), "AAA ACGTAC GGGG T ");
    OK(motifscan_replace_sequences(handle, 0, &shorter, &test_error));
    ck_assert_str_eq(letters_of(handle), "T G GGGG T ");
    ck_assert_ptr_null(motifscan_sequence_name(handle, 0));
    ck_assert_ptr_null(motifscan_sequence_name(handle, 1));
    ck_assert_str_eq(motifscan_sequence_name(handle, 2), "g");
    ck_assert_ptr_null(motifscan_sequence_codes(handle, 4));
    motifscan_clear(handle);
    OK(motifscan_add_text(handle, (const char *[]){"A", "C", "G"}, 3, &test_error));
    ck_assert_ptr_null(motifscan_sequence_name(handle, 2));
    motifscan_free(handle);
}

TEST(shuffles_keep_each_sequences_dinucleotides)
{
    static fixture f;
    set_up(&f, 2);
    OK(motifscan_add_shuffles(f.handle, &(motifscan_range){4, 3}, 9, &test_error));
    ck_assert_int_eq(motifscan_sequence_count(f.handle), SEQUENCES + 3);
    for (int i = 0; i < 3; i++) {
        const uint8_t *own = f.codes[4 + i],
                      *shuffle = motifscan_sequence_codes(f.handle, SEQUENCES + i);
        int balance[4][4] = {0};
        for (int j = 1; j < LENGTH; j++) {
            balance[own[j - 1]][own[j]]++;
            balance[shuffle[j - 1]][shuffle[j]]--;
        }
        ck_assert_mem_eq(balance, (int[16]){0}, sizeof balance);
        ck_assert_mem_ne(own, shuffle, LENGTH);
    }
    motifscan_free(f.handle);
}

static motifscan_status use_a_handle(motifscan_handle **handle, motifscan_population *fixed,
                                     double *fitness)
{
    static const double theta[2][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}};
    const motifscan_sequences longer = array_of("GGGGAC", MOTIFSCAN_TEXT, MOTIFSCAN_UINT8, 1, 6);
    motifscan_population_init(fixed, sizeof *fixed, theta, MOTIFSCAN_DOUBLE, 1, 2);
    motifscan_prepared *prepared;
    MS_TRY(motifscan_prepare(fixed, &prepared, &test_error));
    fixed->prepared = prepared;
    MS_TRY(motifscan_create(NULL, handle, &test_error));
    MS_TRY(motifscan_add_text(*handle, (const char *[]){"TT", "CCCC"}, 2, &test_error));
    MS_TRY(motifscan_add_shuffles(*handle, NULL, 1, &test_error));
    MS_TRY(motifscan_replace_sequences(*handle, 0, &longer, &test_error));
    return motifscan_fitness(*handle, fixed, 1, fitness, &test_error);
}

TEST(each_allocation_may_fail)
{
    motifscan_status status = MOTIFSCAN_ERROR_MEMORY;
    double fitness = 0;
    int failures = -1;
    while (status == MOTIFSCAN_ERROR_MEMORY) {
        motifscan_handle *handle = NULL;
        motifscan_population fixed;
        test_fail_allocation_after(++failures);
        status = use_a_handle(&handle, &fixed, &fitness);
        test_fail_allocation_after(-1);
        motifscan_prepared_free(fixed.prepared);
        motifscan_free(handle);
    }
    OK(status);
    ck_assert_int_gt(failures, 15);
    ck_assert_double_eq(fitness, 1);
}
