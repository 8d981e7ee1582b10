/* Everything in a source at once: its records in memory, or a background estimated from them. */
#ifndef MS_SEQUENCE_COLLECT_H
#define MS_SEQUENCE_COLLECT_H

#include "sequence/source.h"

/* Where a record in memory came from. */
typedef struct {
    int64_t name, region; /* offsets into ms_labels.text; `region` is -1 where there is none */
    int64_t chromosome;
    int64_t start; /* the coordinate of its first base, or the one after that if it is reversed */
    bool reversed;
} ms_label;

typedef struct {
    MS_ARRAY(ms_label) list;
    ms_text text;
} ms_labels;

ms_status ms_labels_add(ms_labels *labels, const ms_record *record, ms_error *error);
void ms_labels_free(ms_labels *labels);

/* The forward-strand coordinate at which a window in the labelled record starts. */
static inline int64_t ms_label_place(const ms_label *label, int64_t offset, int64_t width)
{
    return label->reversed ? label->start - offset - width : label->start + offset;
}

/* Appends the source's records. `labels` may be NULL. */
ms_status ms_source_collect(ms_source *source, ms_sequences *sequences, ms_labels *labels,
                            ms_error *error);

/* The same for a source that is opened for this alone. */
ms_status ms_collect_files(const ms_source_options *options, ms_sequences *sequences,
                           ms_error *error);

/* Reads the source to its end. Free the model even if this fails. */
ms_status ms_source_estimate(ms_source *source, int order, int strands, ms_background *background,
                             ms_error *error);

#endif
