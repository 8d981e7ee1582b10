/* Records cut into pieces of known bases, which are the units of work for the reducing kernels. A
 * kernel that keeps to a piece needs no test for unknown bases or for a record's end. */
#ifndef MS_BACKEND_PIECES_H
#define MS_BACKEND_PIECES_H

#include "backend/results.h"
#include "sequence/sequences.h"

enum { MS_PIECE_STARTS = 512 };

typedef struct {
    int64_t position, record;
    int64_t offset; /* of `position` in the record */
    int16_t starts; /* positions at which its windows may start */
    int16_t known;  /* known bases from `position` on, as far as any window could reach */
    bool sole;      /* the record has no other piece */
} ms_piece;

/* A zeroed one is empty. */
typedef struct {
    MS_ARRAY(ms_piece) list;
    bool current;  /* cleared by whoever changes the sequences */
    bool all_sole; /* every record has exactly one piece */
} ms_pieces;

/* The number of windows of a width in the piece; 0 or less if there are none. */
MS_ANYWHERE int ms_piece_windows(const ms_piece *piece, int width)
{
    return MS_MIN(piece->starts, piece->known - width + 1);
}

/* A window's fixed score. `term_sums` may be NULL. */
MS_ANYWHERE int32_t ms_window_score(const int32_t *cells, int width, const uint8_t *codes,
                                    const uint32_t *term_sums, int64_t position)
{
    int32_t score = term_sums ? (int32_t)(term_sums[position + width] - term_sums[position]) : 0;
    for (int k = 0; k < width; k++)
        score += cells[4 * k + codes[position + k]];
    return score;
}

/* The best of the piece's windows `first`, `first + step` and so on, the slow and exact way. */
MS_ANYWHERE ms_best ms_piece_best(const ms_piece *piece, int first, int step, const int32_t *cells,
                                  int width, int strand, const uint8_t *codes,
                                  const uint32_t *term_sums)
{
    ms_best best = 0;
    for (int j = first; j < ms_piece_windows(piece, width); j += step) {
        const int32_t score = ms_window_score(cells, width, codes, term_sums, piece->position + j);
        const ms_best here = ms_best_pack(score, piece->offset + j, strand);
        best = MS_MAX(best, here);
    }
    return best;
}

/* Cuts the sequences unless the pieces are current. */
ms_status ms_pieces_update(ms_pieces *pieces, const ms_sequences *sequences, ms_error *error);

/* The pieces of some records. */
ms_range ms_pieces_of(const ms_pieces *pieces, ms_range records);

#endif
