"""motifscan.h in ctypes, which releases the GIL for every call."""

import ctypes
import os
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from ctypes import c_int32 as int32
from ctypes import c_int64 as int64
from pathlib import Path
from typing import Any

import numpy as np

library = ctypes.CDLL(os.environ.get("MOTIFSCAN_LIBRARY") or str(Path(__file__).with_name("libmotifscan.so")))

TYPES = {np.dtype(name): number for number, name in enumerate(["f8", "f4", "u1", "i4", "i8"])}
CODES, TEXT, ONE_HOT = range(3)


def _fields(**kinds: Any) -> list[tuple[str, Any]]:
    return list(kinds.items())


class Error(ctypes.Structure):
    _fields_ = _fields(status=int32, message=ctypes.c_char * 1020)


class Range(ctypes.Structure):
    _fields_ = _fields(first=int64, count=int64)


Warn = CFUNCTYPE(None, c_void_p, c_char_p)


class Options(ctypes.Structure):
    _fields_ = _fields(
        size=c_size_t,
        device=c_char_p,
        background=c_char_p,
        threads=int32,
        strands=int32,
        skip_masked=int32,
        reserved=int32,
        warn=Warn,
        warn_context=c_void_p,
    )


class Sequences(ctypes.Structure):
    _fields_ = _fields(
        size=c_size_t,
        data=c_void_p,
        rows=c_void_p,
        encoding=int32,
        type=int32,
        count=int64,
        length=int64,
        lengths=c_void_p,
        sequence_stride=int64,
        position_stride=int64,
        base_stride=int64,
    )


class Population(ctypes.Structure):
    _fields_ = _fields(
        size=c_size_t,
        genes=c_void_p,
        type=int32,
        scale=int32,
        count=int64,
        candidate_stride=int64,
        column_stride=int64,
        base_stride=int64,
        widths=c_void_p,
        width=int32,
        reserved=int32,
        prepared=c_void_p,
    )


class Scores(ctypes.Structure):
    _fields_ = _fields(
        size=c_size_t,
        values=c_void_p,
        type=int32,
        on_device=int32,
        candidate_stride=int64,
        strand_stride=int64,
        position_stride=int64,
        strands=int64,
        positions=int64,
    )


class Counts(ctypes.Structure):
    _fields_ = _fields(
        size=c_size_t,
        values=c_void_p,
        type=int32,
        width=int32,
        candidate_stride=int64,
        column_stride=int64,
        base_stride=int64,
        min_score=c_double,
        min_scores=c_void_p,
        weights=c_void_p,
    )


class EvolverOptions(ctypes.Structure):
    _fields_ = _fields(
        size=c_size_t,
        population=int32,
        strands=int32,
        narrowest=int32,
        widest=int32,
        seed=c_uint64,
        start=POINTER(Population),
    )


class Generation(ctypes.Structure):
    _fields_ = _fields(
        stage=int32,
        search=int32,
        searches=int32,
        width=int32,
        theta=c_void_p,
        number=int64,
        best=c_double,
        mean=c_double,
    )


class Finding(ctypes.Structure):
    _fields_ = _fields(
        motif=int64,
        sequences=int64,
        fitness=c_double,
        p_value=c_double,
        log_p_value=c_double,
        min_score=c_double,
        background=c_double * 4,
    )


OnGeneration = CFUNCTYPE(c_int, c_void_p, POINTER(Generation))
OnFinding = CFUNCTYPE(c_int, c_void_p, POINTER(Finding))


class DiscoverOptions(ctypes.Structure):
    _fields_ = _fields(
        size=c_size_t,
        positives=int64,
        motifs=int32,
        population=int32,
        narrowest=int32,
        widest=int32,
        generations=int64,
        seed=c_uint64,
        fitness=c_char_p,
        init=c_char_p,
        start=c_void_p,
        on_generation=OnGeneration,
        on_finding=OnFinding,
        context=c_void_p,
    )


OnHits = CFUNCTYPE(c_int, c_void_p, c_void_p, int64)
OnProgress = CFUNCTYPE(c_int, c_void_p, c_void_p)


class ScanOptions(ctypes.Structure):
    _fields_ = _fields(
        size=c_size_t,
        threshold_kind=int32,
        q_values=int32,
        threshold=c_double,
        pseudocount=c_double,
        regions=c_char_p,
        center=int64,
        shard=int32,
        shards=int32,
        on_hits=OnHits,
        on_counts=c_void_p,
        on_progress=OnProgress,
        context=c_void_p,
        output=c_char_p,
        format=c_char_p,
        index=int32,
        reserved=int32,
    )


SITE = np.dtype([("start", "i8"), ("score", "f4"), ("strand", "i4")])
HIT = np.dtype(
    [
        ("sequence", "u8"),
        ("codes", "u8"),
        ("start", "i8"),
        ("p_value", "f8"),
        ("q_value", "f8"),
        ("score", "f4"),
        ("motif", "i4"),
        ("width", "i4"),
        ("strand", "i4"),
    ]
)

# A function's result and then its arguments, by the letters of _KINDS. An "e" is the error record.
_PROTOTYPES = {
    "version": "s:",
    "create": "i:ppe",
    "free": "v:p",
    "device_name": "s:p",
    "add_file": "i:pse",
    "add_sequences": "i:ppe",
    "replace_sequences": "i:plpe",
    "add_shuffles": "i:ppue",
    "clear": "v:p",
    "set_background": "i:ppie",
    "sequence_count": "l:p",
    "sequence_length": "l:pl",
    "sequence_name": "s:pl",
    "sequence_codes": "p:pl",
    "motifs_create": "i:pe",
    "motifs_free": "v:p",
    "motifs_add_file": "i:psspe",
    "motifs_add_default": "i:pe",
    "motifs_add_counts": "i:psspie",
    "motif_count": "l:p",
    "motif_width": "i:pl",
    "motif_id": "s:pl",
    "motif_name": "s:pl",
    "motif_counts": "p:pl",
    "motifs_format": "i:psplpe",
    "prepare": "i:ppe",
    "prepare_motifs": "i:ppdpe",
    "prepared_free": "v:p",
    "window_scores": "i:ppppe",
    "best_windows": "i:ppppe",
    "site_counts": "i:ppppe",
    "fitness": "i:pplpe",
    "evolver_create": "i:ppe",
    "evolver_free": "v:p",
    "ask": "i:ppe",
    "tell": "i:pple",
    "evolver_best": "i:ppppe",
    "discover": "i:pppe",
    "scan": "i:ppippe",
}
_KINDS: dict[str, Any] = {
    "v": None,
    "i": int32,
    "l": int64,
    "u": c_uint64,
    "d": c_double,
    "s": c_char_p,
    "p": c_void_p,
    "e": POINTER(Error),
}

for _name, _letters in _PROTOTYPES.items():
    _function = getattr(library, f"motifscan_{_name}")
    _function.restype = _KINDS[_letters[0]]
    _function.argtypes = [_KINDS[letter] for letter in _letters[2:]]
