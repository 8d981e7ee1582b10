#include "backend/simd/simd.h"

#include <string.h>

extern const ms_simd ms_simd_avx2, ms_simd_avx512, ms_simd_neon;

void ms_simd_list(ms_simd_path paths[MS_SIMD_PATHS])
{
    static const char *const lacking = "this processor does not have it";
    paths[0] = (ms_simd_path){"scalar", NULL, NULL};
    paths[1] = (ms_simd_path){"neon", NULL, lacking};
    paths[2] = (ms_simd_path){"avx2", NULL, lacking};
    paths[3] = (ms_simd_path){"avx512", NULL, lacking};
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return;
    paths[2] = (ms_simd_path){"avx2", &ms_simd_avx2, NULL};
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        paths[3] = (ms_simd_path){"avx512", &ms_simd_avx512, NULL};
#elif defined(__aarch64__)
    paths[1] = (ms_simd_path){"neon", &ms_simd_neon, NULL};
#endif
}

ms_status ms_simd_choose(ms_simd_path *path, ms_error *error)
{
    ms_simd_path paths[MS_SIMD_PATHS];
    ms_simd_list(paths);
    const char *wanted = getenv("MOTIFSCAN_SIMD");
    for (int i = MS_SIMD_PATHS - 1; i >= 0; i--) {
        *path = paths[i];
        if (wanted && *wanted ? strcmp(wanted, path->name) != 0 : path->obstacle != NULL)
            continue;
        return path->obstacle
                   ? MS_FAIL(error, DEVICE, "MOTIFSCAN_SIMD=%s: %s", path->name, path->obstacle)
                   : MS_OK;
    }
    return MS_FAIL(error, ARGUMENT, "MOTIFSCAN_SIMD=%.40s: use scalar, avx2, avx512 or neon",
                   wanted);
}
