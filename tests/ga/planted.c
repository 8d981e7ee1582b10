#include "ga/planted.h"

void test_add_records(ms_sequences *sequences, int count, int length, ms_random *random)
{
    for (int i = 0; i < count; i++)
        test_add_random(sequences, length, 0, random);
}

void test_plant(ms_sequences *sequences, const char *word, double share, ms_random *random)
{
    const int width = (int)strlen(word);
    for (int64_t record = 0; record < ms_record_count(sequences); record++) {
        if (ms_random_unit(random) >= share)
            continue;
        uint8_t *site = ms_record_codes(sequences, record) +
                        ms_random_below(random, ms_record_length(sequences, record) - width + 1);
        const bool reversed = ms_random_below(random, 2);
        for (int k = 0; k < width; k++) {
            const uint8_t code = ms_encode_base(word[k], false);
            if (code != MS_UNKNOWN && ms_random_below(random, 10) > 0)
                site[reversed ? width - 1 - k : k] = reversed ? ms_complement(code) : code;
        }
    }
}

static bool spells_at(const ms_candidate *candidate, const char *word, int first)
{
    for (int k = 0; word[k]; k++) {
        const uint8_t code = ms_encode_base(word[k], false);
        if (code != MS_UNKNOWN && candidate->theta[first + k][code] < 0.5)
            return false;
    }
    return true;
}

bool test_spells(const ms_candidate *candidate, const char *word)
{
    ms_candidate reversed = *candidate;
    ms_candidate_reverse(&reversed);
    for (int first = 0; first + (int)strlen(word) <= candidate->width; first++)
        if (spells_at(candidate, word, first) || spells_at(&reversed, word, first))
            return true;
    return false;
}

ms_status test_discover(const ms_discovery_options *options, const ms_sequences *positives,
                        const ms_sequences *controls, int threads, ms_discovery *discovery)
{
    ms_device *device = NULL;
    ms_pool *pool = NULL;
    *discovery = (ms_discovery){0};
    ms_status status = ms_device_open(test_device(), NULL, &device, &test_error);
    if (status == MS_OK)
        status = ms_pool_create(threads, &pool, &test_error);
    if (status == MS_OK)
        status = ms_discover(options, positives, controls, device, pool, discovery, &test_error);
    ms_pool_free(pool);
    ms_device_close(device);
    return status;
}
