#include "backend/cuda.h"
#include "backend/simd/simd.h"
#include "cli/commands.h"
#include "cli/flags.h"

#include <stdio.h>
#include <string.h>

static ms_status list_cpu_paths(ms_error *error)
{
    ms_simd_path chosen, paths[MS_SIMD_PATHS];
    MS_TRY(ms_simd_choose(&chosen, error));
    ms_simd_list(paths);
    printf("#device\tname\tusable\tdetail\n");
    for (int i = 0; i < MS_SIMD_PATHS; i++) {
        printf("cpu\t%s\t%s\t", paths[i].name, paths[i].obstacle ? "no" : "yes");
        if (strcmp(paths[i].name, chosen.name) == 0)
            printf("in use; cores: %d\n", ms_usable_cores());
        else if (paths[i].obstacle)
            printf("%s\n", paths[i].obstacle);
        else
            printf("with MOTIFSCAN_SIMD=%s\n", paths[i].name);
    }
    return MS_OK;
}

static void list_gpus(void)
{
    int count;
    ms_error why;
    if (ms_cuda_count(&count, &why) != MS_OK) {
        printf("cuda\t.\tno\t%s\n", why.message);
        return;
    }
    for (int ordinal = 0; ordinal < count; ordinal++) {
        ms_cuda_facts facts = {.name = "."};
        if (ms_cuda_start(ordinal, &facts, &why) != MS_OK)
            printf("cuda:%d\t%s\tno\t%s\n", ordinal, facts.name, why.message);
        else
            printf("cuda:%d\t%s\tyes\tcompute capability %d.%d, %d multiprocessors, %.0f GB\n",
                   ordinal, facts.name, facts.major, facts.minor, facts.multiprocessors,
                   (double)facts.memory / 1e9);
    }
}

ms_status ms_command_devices(char **arguments, int count, ms_error *error)
{
    const ms_syntax syntax = {
        .name = "devices",
        .operands = "",
        .about = "List the CPU paths and the GPUs, and say why any of them cannot be used.",
        .examples = "  motifscan devices\n  MOTIFSCAN_SIMD=avx2 motifscan devices\n"};
    MS_TRY(ms_parse_flags(&syntax, arguments, &count, error));
    if (count < 0)
        return MS_OK;
    MS_TRY(list_cpu_paths(error));
    list_gpus();
    return MS_OK;
}
