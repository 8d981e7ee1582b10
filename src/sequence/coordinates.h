/* The place in a genome that a FASTA header may state, by FIMO's rules. */
#ifndef MS_SEQUENCE_COORDINATES_H
#define MS_SEQUENCE_COORDINATES_H

#include <stdbool.h>
#include <stdint.h>

/* Looks for "name:START-END", and then for "assembly_chrom_START_END". If either is there, it cuts
 * the name out in place. */
bool ms_header_coordinates(char *header, char **name, int64_t *start);

#endif
