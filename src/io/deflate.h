/* BGZF blocks, through ISA-L where the build has it and htslib otherwise. On tables of hits ISA-L
 * is about three times as fast, for files that are a tenth larger. */
#ifndef MS_IO_DEFLATE_H
#define MS_IO_DEFLATE_H

#include "base/memory.h"

/* Replaces `blocks` by the bytes as BGZF, without the block that ends a file. Any thread may call
 * it. */
ms_status ms_deflate(const void *bytes, int64_t size, ms_text *blocks, ms_error *error);

#endif
