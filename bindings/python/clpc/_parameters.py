"""Checking a launch's arguments, and packing them for clpc_launch_packed."""
import operator
import struct
from collections.abc import Sequence
from typing import Any, SupportsFloat, SupportsIndex, TypeAlias

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from ._dtypes import LETTERS, DType, scalar, vector

Integer: TypeAlias = SupportsIndex
Real: TypeAlias = SupportsFloat
RecordValue: TypeAlias = "np.void | np.ndarray[Any, Any]"
VectorValue: TypeAlias = "Sequence[SupportsFloat] | RecordValue"
Memory: TypeAlias = "Array | cl.MemoryObjectHolder | cl.SVMPointer | None"
LocalSize: TypeAlias = "SupportsIndex | cl.LocalMemory"
Image: TypeAlias = "cl.Image"
Sampler: TypeAlias = "cl.Sampler"
Pipe: TypeAlias = "cl.Pipe"

_pack_pointer = struct.Struct("n?").pack
_pack_handle = struct.Struct("n").pack


def _type_name(value: object) -> str:
    return f"'{type(value).__name__}'"


class Parameter:
    def __init__(self, name: str) -> None:
        self.name = name

    def pack(self, value: Any) -> bytes:
        """Raises a TypeError, a ValueError or an OverflowError if the value will not do."""
        raise NotImplementedError


class Number(Parameter):
    def __init__(self, name: str, kind: str) -> None:
        super().__init__(name)
        self._kind = kind
        # Without the "=", a float that is too large would become an infinity.
        self._pack = struct.Struct("=" + LETTERS[kind]).pack

    def pack(self, value: Any) -> bytes:
        try:
            return self._pack(value)
        except (struct.error, OverflowError, TypeError):
            is_real = scalar(self._kind).kind == "f"
            if isinstance(value, (int, np.integer) + ((float, np.floating) if is_real else ())):
                raise OverflowError(f"{value} does not fit {self._kind}") from None
            raise TypeError(f"it takes {self._kind}, not {_type_name(value)}") from None


class Record(Parameter):
    def __init__(self, name: str, dtype: DType) -> None:
        super().__init__(name)
        self._dtype = dtype

    def pack(self, value: Any) -> bytes:
        if not isinstance(value, (np.void, np.ndarray)):
            raise TypeError(f"it takes a NumPy value of {self._dtype}, not {_type_name(value)}")
        if value.dtype != self._dtype:
            raise TypeError(f"it takes {self._dtype}, not {value.dtype}")
        if value.size != 1:
            raise ValueError(f"it takes one value, not {value.size}")
        return bytes(value.tobytes())


class Vector(Record):
    def __init__(self, name: str, element: str, count: int) -> None:
        super().__init__(name, vector(element, count))
        self._element = Number(name, element)
        self._count = count

    def pack(self, value: Any) -> bytes:
        if isinstance(value, (np.void, np.ndarray)) and value.dtype.names:
            return super().pack(value)
        if not isinstance(value, (Sequence, np.ndarray)):
            raise TypeError(f"it takes {self._count} numbers, not {_type_name(value)}")
        if len(value) != self._count:
            raise ValueError(f"it takes {self._count} numbers, not {len(value)}")
        return b"".join(map(self._element.pack, value)).ljust(self._dtype.itemsize, b"\0")


class Pointer(Parameter):
    """To global or constant memory. Without a dtype, it takes any."""

    def __init__(self, name: str, dtype: "DType | None", is_written: bool = False) -> None:
        super().__init__(name)
        self._dtype = dtype
        self.is_written = is_written

    def _require_dtype(self, found: DType, shape: tuple[int, ...], is_by_rows: bool) -> None:
        wanted = self._dtype
        if wanted is None or found == wanted:
            return
        # Rows of four floats are float4s.
        row = [(f"s{place}", found) for place in range(min(shape[-1], 16) if shape else 0)]
        names = wanted.names or ()
        if not (is_by_rows and [(name, wanted[name]) for name in names] == row
                and shape[-1:] == (len(names),) and found.itemsize * len(row) == wanted.itemsize):
            raise TypeError(f"it takes an array of {wanted}, not of {found}")

    def pack(self, value: Any) -> bytes:
        if isinstance(value, Array):
            if value.dtype is not self._dtype:
                self._require_dtype(value.dtype, value.shape, value.flags.c_contiguous)
            if value.offset or not value.flags.forc:
                raise ValueError("the array is a slice with an offset or with gaps; pass a copy")
            value = value.base_data
        if isinstance(value, cl.MemoryObjectHolder):
            return _pack_pointer(value.int_ptr, False)
        if value is None:
            return _pack_pointer(0, False)
        if hasattr(value, "svm_ptr"):
            if isinstance(held := getattr(value, "mem", None), np.ndarray):
                self._require_dtype(held.dtype, held.shape, held.flags.c_contiguous)
            return _pack_pointer(value.svm_ptr, True)
        raise TypeError(f"it takes an Array or a Buffer of PyOpenCL's, not {_type_name(value)}")


class Local(Parameter):
    def __init__(self, name: str, element_size: int) -> None:
        super().__init__(name)
        self._element_size = element_size
        self._bytes = Number(name, "ulong")

    def pack(self, value: Any) -> bytes:
        if isinstance(value, cl.LocalMemory):
            return self._bytes.pack(value.size)
        return self._bytes.pack(operator.index(value) * self._element_size)


class Handle(Parameter):
    """`kind` is the name of one of PyOpenCL's classes."""

    def __init__(self, name: str, kind: str) -> None:
        super().__init__(name)
        self._kind = kind

    def pack(self, value: Any) -> bytes:
        if not isinstance(value, getattr(cl, self._kind)):
            raise TypeError(f"it takes a pyopencl.{self._kind}, not {_type_name(value)}")
        return _pack_handle(value.int_ptr)
