#include "motif/library.h"

#include "motif/read.h"

/* CMake gives the full path. This one serves tools that run in the source folder. */
#ifndef MS_LIBRARY_PATH
#define MS_LIBRARY_PATH "data/jaspar_vertebrates.jaspar"
#endif

__asm__(".pushsection .rodata\n"
        ".hidden ms_library_start, ms_library_end\n"
        ".globl ms_library_start, ms_library_end\n"
        "ms_library_start: .incbin \"" MS_LIBRARY_PATH "\"\n"
        "ms_library_end:\n"
        ".popsection");

extern const char ms_library_start[], ms_library_end[];

ms_status ms_library_read(ms_motifs *motifs, ms_error *error)
{
    const int64_t size = (intptr_t)ms_library_end - (intptr_t)ms_library_start;
    return ms_motifs_read_text(motifs, MS_LIBRARY_NAME, ms_library_start, size, "jaspar", NULL,
                               error);
}
