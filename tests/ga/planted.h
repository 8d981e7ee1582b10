/* Random sequences with words planted in them, and a discovery run on those. */
#ifndef TESTS_GA_PLANTED_H
#define TESTS_GA_PLANTED_H

#include "ga/discovery.h"
#include "support/test.h"

void test_add_records(ms_sequences *sequences, int count, int length, ms_random *random);

/* Writes the word, with one base in ten drawn anew and N left as it is, into that share of the
 * records, on either strand. */
void test_plant(ms_sequences *sequences, const char *word, double share, ms_random *random);

/* Whether the matrix's likeliest bases hold the word, on either strand. N matches any. */
bool test_spells(const ms_candidate *candidate, const char *word);

/* `controls` may be NULL. */
ms_status test_discover(const ms_discovery_options *options, const ms_sequences *positives,
                        const ms_sequences *controls, int threads, ms_discovery *discovery);

#endif
