"""Usage: python_launchers.py CLPC. Generated Python launchers against PyOpenCL's own calls.

It needs the package clpc. The two sides take turns, and each first result has a new process.
"""
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as arrays

KERNELS = Path(__file__).resolve().parents[2] / "kernels"
SIDE = 64
COUNT = SIDE * SIDE
ROUNDS = 5
# The kernel, its local size, and the value of its first result.
SAMPLES = {"saxpy": ("saxpy", (64,), 6), "square": ("square", (64,), 4),
           "matmul": ("multiply", (16, 16), 4 * SIDE)}


def source_of(sample: str) -> Path:
    return KERNELS / sample / f"{sample}.cl"


class Work:
    """One sample's queue and arguments."""

    def __init__(self, sample: str) -> None:
        self.sample = sample
        self.name, self.local, self.expected = SAMPLES[sample]
        self.queue = cl.CommandQueue(cl.create_some_context(interactive=False))
        x, self.out = (arrays.to_device(self.queue, np.full(COUNT, 2, "f4")) for _ in range(2))
        self.size = (SIDE, SIDE) if sample == "matmul" else (COUNT,)
        self.arguments: list[Any] = {
            "saxpy": [np.float32(2), x, self.out],
            "square": [x, self.out, np.uint32(COUNT)],
            "matmul": [x, x, self.out, *[np.int32(SIDE)] * 3]}[sample]
        self.buffers = [each.data if hasattr(each, "queue") else each for each in self.arguments]

    def load_with_clpc(self, arguments: list[Any]) -> Callable[[Any], object]:
        launch = getattr(importlib.import_module(self.sample).Program(self.queue), self.name)
        return lambda size: launch(self.queue, size, *arguments, local_size=self.local)

    def load_with_pyopencl(self, declares_types: bool = False) -> Callable[[Any], object]:
        program = cl.Program(self.queue.context, source_of(self.sample).read_text()).build()
        kernel = cl.Kernel(program, self.name)
        if declares_types:
            kernel.set_scalar_arg_dtypes([getattr(each, "dtype", None) for each in self.buffers])
        return lambda size: kernel(self.queue, size, self.local, *self.buffers)


def first_result(sample: str, side: str) -> float:
    """Counts importing the module and clpc, but not PyOpenCL, nor making the context."""
    work = Work(sample)
    start = time.perf_counter()
    launch = work.load_with_clpc(work.arguments) if side == "clpc" else work.load_with_pyopencl()
    launch(work.size)
    result = work.out.get()
    seconds = time.perf_counter() - start
    if not (result == work.expected).all():
        sys.exit("the result is wrong")
    return seconds


def in_new_process(sample: str, side: str, modules: str, caches: str) -> float:
    variables = {"XDG_CACHE_HOME": caches, "POCL_CACHE_DIR": caches, "CLPC_CACHE_DIR": "",
                 "PYTHONPATH": os.pathsep.join([modules, *sys.path])}
    return float(subprocess.check_output([sys.executable, __file__, sample, side],
                                         env=os.environ | variables))


def compare_starts(sample: str, modules: str) -> None:
    rounds = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as own, tempfile.TemporaryDirectory() as theirs:
            rounds.append([in_new_process(sample, side, modules, caches) for side, caches in
                           [("clpc", own), ("source", theirs)] * 2])
    first, cold, second, warm = (statistics.median(each) * 1e3 for each in zip(*rounds))
    print(f"{sample}: with empty caches the first result takes {first:.1f} ms against {cold:.0f} "
          f"({cold / first:.0f}x sooner), and with warm ones {second:.1f} ms against {warm:.1f}")


def compare_launches(sample: str) -> None:
    """The host's time, while the queue is held back so that the device takes none."""
    work = Work(sample)
    launches = [work.load_with_pyopencl(), work.load_with_pyopencl(declares_types=True),
                work.load_with_clpc(work.buffers), work.load_with_clpc(work.arguments)]
    times: list[list[float]] = [[] for _ in launches]
    for _ in range(41):
        for launch, taken in zip(launches, times):
            gate = cl.UserEvent(work.queue.context)
            cl.enqueue_barrier(work.queue, wait_for=[gate])
            start = time.perf_counter()
            for _ in range(200):
                launch(work.local)
            taken.append((time.perf_counter() - start) / 200)
            gate.set_status(cl.command_execution_status.COMPLETE)
            work.queue.finish()
    plain, declared, *ours = (statistics.median(each) * 1e6 for each in times)
    for kind, each in zip(("buffers", "arrays"), ours):
        print(f"{sample}: a launch on {kind} takes {each:.1f} us: {each / plain:.2f}x PyOpenCL's "
              f"call, and {each / declared:.2f}x that after set_scalar_arg_dtypes")


def main(clpc: str) -> None:
    with tempfile.TemporaryDirectory() as modules:
        sys.path.append(modules)
        for sample, (name, local, _) in SAMPLES.items():
            subprocess.run([clpc, source_of(sample), "-t", "native", "-w",
                            "--local-size", name + "=" + "x".join(map(str, local)),
                            "-o", Path(modules, sample + ".py")], check=True)
            compare_launches(sample)
            compare_starts(sample, modules)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(first_result(sys.argv[1], sys.argv[2]))
    else:
        main(sys.argv[1])
