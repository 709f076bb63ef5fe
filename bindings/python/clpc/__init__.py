"""What the modules that `clpc kernel.cl -o kernel.py` writes need at run time."""
from ._dtypes import array, record, scalar, vector
from ._native import Error
from ._parameters import (Handle, Image, Integer, Local, LocalSize, Memory, Number, Pipe, Pointer,
                          Real, Record, RecordValue, Sampler, Vector, VectorValue)
from ._program import Event, Kernel, Program, Queue, Size, WaitList

__all__ = [
    "Error", "Event", "Handle", "Image", "Integer", "Kernel", "Local", "LocalSize", "Memory",
    "Number", "Pipe", "Pointer", "Program", "Queue", "Real", "Record", "RecordValue", "Sampler",
    "Size", "Vector", "VectorValue", "WaitList", "array", "record", "scalar", "vector",
]
