"""OpenCL's types as NumPy's."""
from typing import Any, TypeAlias

import numpy as np
from pyopencl import cltypes

DType: TypeAlias = "np.dtype[Any]"

# NumPy and the struct module take the same letters.
LETTERS = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I",
           "long": "q", "ulong": "Q", "half": "e", "float": "f", "double": "d"}


def scalar(name: str) -> DType:
    return np.dtype(LETTERS[name])


def vector(element: str, count: int) -> DType:
    """PyOpenCL's own, such as cltypes.float4. It has none for half, so those follow its pattern."""
    if element != "half":
        own: DType = getattr(cltypes, f"{element}{count}")
        return own
    shorts = vector("short", count)
    fields: Any = shorts.fields
    names = shorts.names or ()
    titles = [fields[name][2] if len(fields[name]) > 2 else None for name in names]
    return np.dtype({"names": names, "formats": ["e"] * len(names), "titles": titles})


def array(element: DType, count: int) -> DType:
    return np.dtype((element.base, (count, *element.shape)))


def record(size: int, *members: tuple[str, DType, int]) -> DType:
    """A struct or a union, from each member's name, type and offset."""
    return np.dtype({"names": [name for name, _, _ in members],
                     "formats": [kind for _, kind, _ in members],
                     "offsets": [offset for _, _, offset in members],
                     "itemsize": size})
