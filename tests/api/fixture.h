/* A handle with random sequences, and a random population. */
#ifndef TESTS_API_FIXTURE_H
#define TESTS_API_FIXTURE_H

#include "support/test.h"

enum { SEQUENCES = 12, LENGTH = 50, CANDIDATES = 9, WIDTH = 7, POSITIONS = SEQUENCES * LENGTH };

typedef struct {
    motifscan_handle *handle;
    uint8_t codes[SEQUENCES][LENGTH];
    double b[SEQUENCES][LENGTH];
    double theta[CANDIDATES][WIDTH][4];
    motifscan_population population;
} fixture;

motifscan_handle *open_handle(int strands);
void set_up(fixture *f, int strands);
void add_codes(fixture *f);
ms_status set_background(fixture *f);

/* The formula under the fixture's own b, on the forward strand. */
double by_hand(const fixture *f, int candidate, int sequence, int start);

#endif
