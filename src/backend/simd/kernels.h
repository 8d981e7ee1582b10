/* Included once by the file of each instruction set, after it has defined what vectors.h lists. */
#include "backend/simd/simd.h"

#include "backend/simd/kernels_group.h"
#include "backend/simd/kernels_hits.h"
#include "backend/simd/kernels_windows.h"

#define KERNELS(set)                                                                    \
    {                                                                                   \
        set, HALVES, build_sums, fixed_sums, fine_sums, products, mass, top, list_rows, \
            build_group, search_group, find_hits                                        \
    }
