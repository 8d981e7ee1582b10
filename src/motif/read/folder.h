/* The files of a folder that is read as one library of motifs. */
#ifndef MS_MOTIF_READ_FOLDER_H
#define MS_MOTIF_READ_FOLDER_H

#include "base/memory.h"

/* A zeroed one is empty. */
typedef struct {
    MS_ARRAY(char *) paths; /* by the bytes of their names, without those that start with '.' */
    int64_t others;         /* what is no regular file, such as a folder inside it */
} ms_folder;

/* Free the listing even if this fails. */
ms_status ms_folder_list(ms_folder *folder, const char *path, ms_error *error);
void ms_folder_free(ms_folder *folder);

#endif
