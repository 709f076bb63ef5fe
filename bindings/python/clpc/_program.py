"""A loaded program, and its launches."""
import ctypes
import functools
import struct
import weakref
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, SupportsIndex, TypeAlias

import pyopencl as cl
from pyopencl.array import Array

from . import _native
from ._parameters import Parameter, Pointer

Queue: TypeAlias = "cl.CommandQueue"
Event: TypeAlias = "cl.Event"
WaitList: TypeAlias = "Iterable[cl.Event] | None"
Size: TypeAlias = "SupportsIndex | Sequence[SupportsIndex] | None"

# The two parts of a clpc_range: all up to `round_up`, and the wait list.
_pack_sizes = struct.Struct("I9Ni").pack
_pack_waits = struct.Struct("=IQ").pack
_NO_WAITS = _pack_waits(0, 0)


def _sides(name: str, size: Any, dimensions: int, rest: int) -> tuple[Any, ...]:
    sides = () if size is None else tuple(size) if isinstance(size, Sequence) else (size,)
    if sides and len(sides) != dimensions:
        raise ValueError(f"{name} has {len(sides)} sides, and global_size has {dimensions}")
    return sides + (rest,) * (3 - len(sides))


def _packed_sizes(size: Any, local: Any, offset: Any, round_up: bool) -> bytes:
    dimensions = len(size) if isinstance(size, Sequence) else 1
    if not 1 <= dimensions <= 3 or size is None:
        raise ValueError(f"global_size takes 1 to 3 sides, not {size}")
    try:
        return _pack_sizes(dimensions, *_sides("global_size", size, dimensions, 1),
                           *_sides("local_size", local, dimensions, 0),
                           *_sides("global_offset", offset, dimensions, 0), round_up)
    except struct.error:
        raise ValueError("global_size, local_size and global_offset take counts from 0, "
                         f"not {size}, {local} and {offset}") from None


# Most programs launch the same few ranges again and again.
_usual_sizes = functools.lru_cache(maxsize=256, typed=True)(_packed_sizes)


class Kernel:
    """A kernel's name and parameters, as a generated module describes them."""

    def __init__(self, name: str, *parameters: Parameter) -> None:
        self.name = name
        self.parameters = parameters
        self.written = tuple(index for index, each in enumerate(parameters)
                             if isinstance(each, Pointer) and each.is_written)


class Program:
    """The base of each generated Program. Any number of threads may launch from one."""

    _bundle: ClassVar[bytes]
    _signatures: ClassVar[bytes]
    _kernels: ClassVar[Sequence[Kernel]]

    def __init__(self, queue: Queue, options: str = "") -> None:
        """The options are those of Program.build in PyOpenCL. A -D chooses a variant."""
        if not isinstance(queue, cl.CommandQueue):
            raise TypeError(f"a program takes a pyopencl.CommandQueue, not {queue!r}")
        self._handle = _native.create(self._bundle, len(self._bundle), self._signatures,
                                      queue.context.int_ptr, queue.device.int_ptr,
                                      options.encode(), None)
        if not self._handle:
            raise _native.failure()
        # At exit, the driver may have gone already.
        release: Any = weakref.finalize(self, _native.release, self._handle)
        release.atexit = False

    def __reduce__(self) -> Any:
        raise TypeError("a loaded program cannot be copied or pickled")

    @property
    def image(self) -> str:
        """The name of the image that was loaded, or "cache"."""
        return str(_native.image(self._handle).decode())

    def has_kernel(self, name: str) -> bool:
        """False for a kernel that this device does not have."""
        return bool(_native.has_kernel(self._handle, name.encode()))

    def native(self) -> Any:
        """The same program as a pyopencl.Program."""
        return cl.Program.from_int_ptr(_native.native(self._handle))

    def _launch(self, index: int, queue: Queue, arguments: tuple[Any, ...], size: Any, local: Any,
                offset: Any, round_up: bool, wait_for: WaitList) -> Event:
        kernel = self._kernels[index]
        if not isinstance(queue, cl.CommandQueue):
            raise TypeError(f"{kernel.name}() takes a pyopencl.CommandQueue first, not {queue!r}")
        waits = [] if wait_for is None else list(wait_for)
        packed = b""
        for parameter, argument in zip(kernel.parameters, arguments):
            try:
                packed += parameter.pack(argument)
            except (TypeError, ValueError, OverflowError) as error:
                raise type(error)(f"{kernel.name}(), '{parameter.name}': {error}") from None
            if isinstance(argument, Array):
                waits += argument.events
        try:
            work = _usual_sizes(size, local, offset, round_up)
        except TypeError:  # A list cannot be looked up.
            work = _packed_sizes(size, local, offset, round_up)
        if waits:
            handles = _pack_events(waits)
            work += _pack_waits(len(waits), ctypes.addressof(handles))
        else:
            work += _NO_WAITS

        handle = _native.launch(self._handle, index, queue.int_ptr, work, packed, len(packed), None)
        if not handle:
            raise _native.failure()
        event = cl.Event.from_int_ptr(handle, False)
        for place in kernel.written:
            if isinstance(array := arguments[place], Array):
                _note_write(array, event)
        return event


def _pack_events(events: list[Any]) -> Any:
    handles = (ctypes.c_ssize_t * len(events))()
    for place, event in enumerate(events):
        if not isinstance(event, cl.Event):
            raise TypeError(f"wait_for takes pyopencl.Events, not {event!r}")
        handles[place] = event.int_ptr
    return handles


def _note_write(array: Array, event: Event) -> None:
    """So that whatever PyOpenCL does next with the array waits, on any queue."""
    # The launch has waited for the last event, and can stand for it. PyOpenCL stalls on a long
    # list. Its other kinds of event keep a transfer's memory alive.
    if array.events and type(array.events[-1]) is cl.Event:
        array.events[-1] = event
    else:
        array.add_event(event)
