/* The sequences' way to the device: as bytes, which a kernel then packs. */
#include "session.cuh"

enum { THREADS = 256, PER_THREAD = 32 };

/* One thread packs 32 positions. Those past `readable` are unknown. */
static __global__ void pack(const uint4 *codes, int64_t readable, uint2 *packed, uint32_t *unknown,
                            int64_t count)
{
    GRID_STRIDE (i, count) {
        uint32_t words[2] = {0, 0}, mask = i < readable ? 0 : ALL_LANES;
        for (int half = 0; half < 2 && i < readable; half++) {
            const uint4 sixteen = codes[2 * i + half];
            const uint32_t fours[] = {sixteen.x, sixteen.y, sixteen.z, sixteen.w};
            for (int f = 0; f < 4; f++) {
                /* Each product gathers the bits of four bytes at its top. */
                words[half] |= (fours[f] & 0x03030303) * 0x01041040 >> 24 << 8 * f;
                mask |= (fours[f] >> 2 & 0x01010101) * 0x10204080 >> 28 << (16 * half + 4 * f);
            }
        }
        packed[i] = make_uint2(words[0], words[1]);
        unknown[i] = mask;
    }
}

ms_status cuda_load(ms_backend *backend, ms_error *error)
{
    session *self;
    MS_TRY(enter(backend, &self, error));
    const ms_sequences *host = backend->sequences;
    const int64_t padded = host->codes.count + MS_PADDING;
    const int64_t count = ms_divide_up(host->codes.count + PACKED_PADDING, PER_THREAD);
    self->pieces.current = self->has_ends = false;
    MS_TRY(reserve_bytes(self, PACKED, count * sizeof(uint2), error));
    MS_TRY(reserve_bytes(self, UNKNOWN, count * sizeof(uint32_t), error));
    MS_TRY(upload(self, CODES, host->codes.at, padded, error));
    if (host->inverse.count)
        MS_TRY(upload(self, INVERSE, host->inverse.at, padded * sizeof(float), error));
    if (host->term_sums.count)
        MS_TRY(upload(self, TERM_SUMS, host->term_sums.at, padded * sizeof(uint32_t), error));
    self->sequences = {buffer<uint8_t>(self, CODES), buffer<uint32_t>(self, PACKED),
                       buffer<uint32_t>(self, UNKNOWN),
                       host->inverse.count ? buffer<float>(self, INVERSE) : NULL,
                       host->term_sums.count ? buffer<uint32_t>(self, TERM_SUMS) : NULL};
    int blocks;
    MS_TRY(grid_for(self, (const void *)pack, THREADS, count, &blocks, error));
    pack<<<blocks, THREADS, 0, self->stream>>>(buffer<uint4>(self, CODES), padded / PER_THREAD,
                                               buffer<uint2>(self, PACKED),
                                               buffer<uint32_t>(self, UNKNOWN), count);
    CUDA_TRY(cudaGetLastError(), "launching a kernel");
    return MS_OK;
}

ms_status need_pieces(session *self, ms_error *error)
{
    ms_pieces *pieces = &self->pieces;
    if (pieces->current)
        return MS_OK;
    MS_TRY(ms_pieces_update(pieces, self->base.sequences, error));
    const ms_status status =
        upload(self, PIECES, pieces->list.at, pieces->list.count * sizeof(ms_piece), error);
    pieces->current = status == MS_OK;
    return status;
}
