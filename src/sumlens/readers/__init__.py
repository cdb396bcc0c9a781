"""Files, frames and hub data sets become a Corpus. Each format's library is imported on use."""

from sumlens.readers.columns.cells import check_label
from sumlens.readers.hub import DATA_SETS
from sumlens.readers.limits import check_size
from sumlens.readers.loading import load, load_for_summarizing
from sumlens.readers.outputs import Outputs, check_alignment, outputs_from, outputs_in

__all__ = [
    "DATA_SETS",
    "Outputs",
    "check_alignment",
    "check_label",
    "check_size",
    "load",
    "load_for_summarizing",
    "outputs_from",
    "outputs_in",
]
