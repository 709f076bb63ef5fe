"""The functions of clpc/clpc.h, from the library beside this file."""
import ctypes
import os
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from typing import Any

import pyopencl._cl

_library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "libclpc-c.so"))


class Error(RuntimeError):
    """The runtime or the driver refused something."""


def _function(name: str, result: Any, *parameters: Any) -> Any:
    function = getattr(_library, "clpc_" + name)
    function.restype = result
    function.argtypes = parameters
    return function


_last_error = _function("last_error", c_char_p)
create = _function("program_create", c_void_p, c_char_p, c_size_t, c_char_p, c_void_p, c_void_p,
                   c_char_p, c_void_p)
release = _function("program_release", None, c_void_p)
image = _function("program_image", c_char_p, c_void_p)
native = _function("program_native", c_void_p, c_void_p)
has_kernel = _function("program_has_kernel", c_int, c_void_p, c_char_p)
launch = _function("launch_packed", c_void_p, c_void_p, c_size_t, c_void_p, c_char_p, c_char_p,
                   c_size_t, c_void_p)

# PyOpenCL's wheels bring a loader of their own, and the system may have none.
_function("use_opencl_library", None, c_char_p)(os.fsencode(str(pyopencl._cl.__file__)))


def failure() -> Error:
    """For the call that has just failed in this thread."""
    return Error(_last_error().decode(errors="replace"))
