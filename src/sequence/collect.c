#include "sequence/collect.h"

#include <string.h>

enum { BLOCK = 1 << 16 };

ms_status ms_labels_add(ms_labels *labels, const ms_record *record, ms_error *error)
{
    ms_label label = {.name = labels->text.count,
                      .region = -1,
                      .chromosome = record->chromosome,
                      .start = record->reversed ? record->end : record->start,
                      .reversed = record->reversed};
    MS_TRY(ms_text_append(&labels->text, record->name, (int64_t)strlen(record->name) + 1, error));
    if (record->region) {
        label.region = labels->text.count;
        MS_TRY(ms_text_append(&labels->text, record->region, (int64_t)strlen(record->region) + 1,
                              error));
    }
    MS_TRY_APPEND(labels->list, label, error);
    return MS_OK;
}

void ms_labels_free(ms_labels *labels)
{
    free(labels->list.at);
    free(labels->text.at);
    *labels = (ms_labels){0};
}

ms_status ms_source_collect(ms_source *source, ms_sequences *sequences, ms_labels *labels,
                            ms_error *error)
{
    for (;;) {
        const ms_record *record;
        MS_TRY(ms_source_next(source, &record, error));
        if (!record)
            return MS_OK;
        if (labels)
            MS_TRY(ms_labels_add(labels, record, error));
        for (int64_t count = BLOCK; count == BLOCK; sequences->codes.count += count) {
            uint8_t *room;
            MS_TRY(ms_sequences_room(sequences, BLOCK, &room, error));
            MS_TRY(ms_source_read(source, room, BLOCK, &count, error));
        }
        MS_TRY(ms_sequences_end_record(sequences, error));
    }
}

ms_status ms_collect_files(const ms_source_options *options, ms_sequences *sequences,
                           ms_error *error)
{
    ms_source *source;
    MS_TRY(ms_source_open(options, &source, error));
    const ms_status status = ms_source_collect(source, sequences, NULL, error);
    ms_source_close(source);
    return status;
}

ms_status ms_source_estimate(ms_source *source, int order, int strands, ms_background *background,
                             ms_error *error)
{
    MS_TRY(ms_background_start(background, order, error));
    for (;;) {
        const ms_record *record;
        MS_TRY(ms_source_next(source, &record, error));
        if (!record)
            return ms_background_estimate(background, strands, error);
        ms_context context = {0};
        for (int64_t count = BLOCK; count == BLOCK;) {
            uint8_t codes[BLOCK];
            MS_TRY(ms_source_read(source, codes, BLOCK, &count, error));
            ms_background_count(background, codes, count, &context);
        }
    }
}
