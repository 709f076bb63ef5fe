#!/usr/bin/python3
"""Usage: with_pyopencl.py SAMPLE SOURCE. What first_result times, through PyOpenCL and its cache.

samples.hpp describes the work. Starting Python and importing are not counted.
"""
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

SIDE = 64
COUNT = SIDE * SIDE


def main(sample: str, source: str) -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)

    def twos(kind: str) -> Any:
        return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.full(COUNT, 2, kind))

    out = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * COUNT)
    result: Any = np.zeros(COUNT, "f4")
    whole: dict[str, Any] = {}
    size: tuple[tuple[int, ...], tuple[int, ...]] = ((COUNT,), (64,))
    if sample == "square":
        name, expected, arguments = "square", 4, [twos("f4"), out, np.uint32(COUNT)]
    elif sample == "matmul":
        name, expected, size = "multiply", 4 * SIDE, ((SIDE, SIDE), (16, 16))
        arguments = [twos("f4"), twos("f4"), out] + [np.int32(SIDE)] * 3
    elif sample == "reduce":
        name, expected, result = "sum", 2 * 64, np.zeros(COUNT // 64, "u4")
        arguments = [twos("u4"), np.uint32(COUNT), cl.LocalMemory(4 * 64), out]
    else:
        name, expected, size = "blur", 2, ((SIDE, SIDE), (8, 8))
        result = np.zeros((SIDE, SIDE, 4), "f4")
        out = cl.image_from_array(context, result, 4, mode="w")
        whole = {"origin": (0, 0), "region": (SIDE, SIDE)}
        settings = np.array([1, 1, 1, 0], "f4").tobytes() + np.array([2, 0, 0, 0], "i4").tobytes()
        sampler = cl.Sampler(
            context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.NEAREST
        )
        arguments = [cl.image_from_array(context, result + 2, 4), sampler, settings, out]

    start = time.perf_counter()
    program = cl.Program(context, source).build()
    cl.Kernel(program, name)(queue, *size, *arguments)
    cl.enqueue_copy(queue, result, out, **whole)
    seconds = time.perf_counter() - start
    if not np.allclose(result, expected):
        sys.exit("the result is wrong")
    print("seconds", seconds)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).read_text(encoding="utf-8"))
