#include "backend/backend.h"

#include <string.h>

/* The index in the caller's array of a position in `record`. */
static int64_t index_of(const ms_delivery *delivery, int64_t matrix, int64_t record,
                        int64_t position)
{
    const motifscan_scores *scores = delivery->scores;
    const int64_t first = delivery->records.first;
    const int64_t base = position - ms_record_start(delivery->sequences, first) - (record - first);
    return ms_motif_of(delivery->shape, matrix) * scores->candidate_stride +
           ms_strand_of(delivery->shape, matrix) * scores->strand_stride +
           base * scores->position_stride;
}

static void copy_scores(const motifscan_scores *scores, int64_t index, const float *values,
                        int64_t count)
{
    const int64_t stride = scores->position_stride;
    if (scores->type == MOTIFSCAN_DOUBLE) {
        double *to = (double *)scores->values + index;
        for (int64_t i = 0; i < count; i++)
            to[i * stride] = values[i];
        return;
    }
    float *to = (float *)scores->values + index;
    if (stride == 1)
        memcpy(to, values, count * sizeof *to);
    else
        for (int64_t i = 0; i < count; i++)
            to[i * stride] = values[i];
}

void ms_deliver(const ms_delivery *delivery, int64_t matrix, ms_range positions,
                const float *values)
{
    const int64_t *ends = delivery->sequences->ends.at;
    const int64_t end = positions.first + positions.count;
    int64_t record = ms_record_at(delivery->sequences, positions.first);
    for (int64_t position = positions.first; position < end; position = ends[record++])
        copy_scores(delivery->scores, index_of(delivery, matrix, record, position),
                    values + (position - positions.first),
                    MS_MIN(end, ends[record] - 1) - position);
}

float *ms_delivery_in_place(const ms_delivery *delivery, int64_t matrix, ms_range positions)
{
    const motifscan_scores *scores = delivery->scores;
    const int64_t record = ms_record_at(delivery->sequences, positions.first);
    if (scores->type != MOTIFSCAN_FLOAT || scores->position_stride != 1 ||
        positions.first + positions.count >= delivery->sequences->ends.at[record])
        return NULL;
    return (float *)scores->values + index_of(delivery, matrix, record, positions.first);
}

void ms_order_by_width(const ms_shape *shape, int32_t *order)
{
    int32_t next[MS_MAX_WIDTH + 2] = {0};
    for (int32_t motif = 0; motif < shape->motifs; motif++)
        next[ms_motif_width(shape, motif) + 1]++;
    for (int width = 1; width <= MS_MAX_WIDTH; width++)
        next[width] += next[width - 1];
    for (int32_t motif = 0; motif < shape->motifs; motif++)
        order[next[ms_motif_width(shape, motif)]++] = motif;
}
