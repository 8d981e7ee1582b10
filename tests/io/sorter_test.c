#include "io/sorter.h"
#include "support/test.h"

enum { RECORDS = 6000, LONGEST = 300 };

typedef struct {
    ms_sort_key keys[RECORDS];
    int64_t taken, last;
} expectation;

/* A record is its number, and then a length and a filling that follow from that. */
static int64_t fill_record(int32_t number, char *bytes)
{
    const int64_t size = (int64_t)sizeof number + (number % 50 ? number % 7 : LONGEST);
    memset(bytes, number, size);
    memcpy(bytes, &number, sizeof number);
    return size;
}

static uint64_t rank_of(const expectation *self, int64_t number)
{
    const uint64_t *parts = self->keys[number].parts;
    return (((parts[0] >> 60) * 8 + parts[1]) * 8 + parts[2]) * RECORDS + number;
}

static ms_status check_record(void *context, const ms_sort_key *key, const char *bytes,
                              int64_t size, ms_error *error)
{
    (void)error;
    expectation *self = context;
    char expected[LONGEST + sizeof(int32_t)];
    int32_t number;
    memcpy(&number, bytes, sizeof number);
    EXPECT(size == fill_record(number, expected) && memcmp(bytes, expected, size) == 0 &&
               memcmp(key, &self->keys[number], sizeof *key) == 0,
           "record %d has changed", number);
    EXPECT(self->taken++ == 0 || rank_of(self, self->last) < rank_of(self, number),
           "record %d is out of order", number);
    self->last = number;
    return MS_OK;
}

/* From a run for each record, which takes two rounds of merging, to none at all. */
TEST_RUNS(records_come_in_stable_order_whatever_the_memory, 4)
{
    static const int64_t memories[] = {1, 2000, 50000, 1 << 24};
    static expectation self;
    ms_random random = {run};
    ms_sorter *sorter;
    self.taken = 0;
    OK(ms_sorter_create(memories[run], &sorter, &test_error));
    for (int32_t number = 0; number < RECORDS; number++) {
        char bytes[LONGEST + sizeof number];
        self.keys[number] =
            (ms_sort_key){{ms_random_bits(&random) >> 60 << 60, ms_random_below(&random, 8),
                           ms_random_below(&random, 8)}};
        OK(ms_sorter_add(sorter, self.keys[number], bytes, fill_record(number, bytes),
                         &test_error));
    }
    OK(ms_sorter_drain(sorter, check_record, &self, &test_error));
    ck_assert_int_eq(self.taken, RECORDS);
    ms_sorter_free(sorter);
}
