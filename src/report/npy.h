/* NumPy's .npy files of float32, and the table of labels beside them. */
#ifndef MS_REPORT_NPY_H
#define MS_REPORT_NPY_H

#include "io/output.h"
#include "motif/motifs.h"

/* A zeroed one may be closed. */
typedef struct {
    ms_output *array; /* not its own */
    int64_t motifs;
    int strands;       /* 0 for an array of two axes */
    ms_output *labels; /* the array owns it; NULL unless that is a file */
    ms_text text;
} ms_npy;

/* Whether the length of the first axis may be left open until ms_npy_finish. */
bool ms_npy_can_wait(const ms_output *array);

/* Writes the header of an array [rows, motifs] or [rows, motifs, strands], and starts its labels in
 * `path` + ".tsv". */
ms_status ms_npy_start(ms_npy *npy, ms_output *array, const char *path, int64_t rows,
                       const ms_motifs *motifs, int strands, ms_error *error);

/* Labels `count` rows from `first` on, which begin at the coordinate `start` of a sequence.
 * `region` may be NULL. */
ms_status ms_npy_label(ms_npy *npy, int64_t first, int64_t count, const char *name, int64_t start,
                       int64_t end, const char *region, ms_error *error);

/* Sets the number of rows. The caller commits the array, and with it the labels. */
ms_status ms_npy_finish(ms_npy *npy, int64_t rows, ms_error *error);
void ms_npy_close(ms_npy *npy);

#endif
