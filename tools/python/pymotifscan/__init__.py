"""Score DNA sequences against motifs, and discover motifs, on the CPU or a CUDA GPU.

Load sequences into a `Handle` once, and score whole populations of matrices through it. `Evolver` breeds
matrices for a fitness of your own, `discover` is a whole run, and `scan` finds hits in files of any size.
"""

from ._native import library as _library
from .discovery import Finding, Generation, discover
from .errors import ArgumentError, DeviceError, FileError, InputError, MotifscanError, MotifscanWarning
from .evolver import Evolver
from .handle import Handle
from .motifs import Motif, default_motifs, format_motifs, read_motifs
from .populations import Population, Prepared
from .scanning import Hits, scan

__version__: str = _library.motifscan_version().decode()

__all__ = [
    "ArgumentError",
    "DeviceError",
    "Evolver",
    "FileError",
    "Finding",
    "Generation",
    "Handle",
    "Hits",
    "InputError",
    "Motif",
    "MotifscanError",
    "MotifscanWarning",
    "Population",
    "Prepared",
    "default_motifs",
    "discover",
    "format_motifs",
    "read_motifs",
    "scan",
]
