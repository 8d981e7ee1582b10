/* Each command takes the arguments after its name, and has a file of its own. */
#ifndef MS_CLI_COMMANDS_H
#define MS_CLI_COMMANDS_H

#include "base/error.h"

typedef ms_status ms_command(char **arguments, int count, ms_error *error);

ms_command ms_command_score, ms_command_scan, ms_command_background, ms_command_devices;
ms_command ms_command_discover, ms_command_convert, ms_command_enrich, ms_command_variants;
ms_command ms_command_fimo;

#endif
