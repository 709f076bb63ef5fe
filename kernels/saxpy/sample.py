"""Runs the kernels of saxpy.cl. `make python` builds their module, and runs this."""
import numpy as np
import pyopencl as cl
import pyopencl.array

import saxpy

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
program = saxpy.Program(queue)

x = pyopencl.array.to_device(queue, np.array([1, 2, 3, 4], np.float32))
y = pyopencl.array.to_device(queue, np.array([10, 20, 30, 40], np.float32))
program.saxpy(queue, len(x), 2, x, y)

start = np.zeros(1, saxpy.Particle)
start["velocity"]["z"] = 5
particles = pyopencl.array.to_device(queue, start)
program.advance(queue, len(particles), particles, 0.5)
moved = particles.get()[0]

print(f"{program.image}: {y.get().tolist()} {moved['position']['z']} {moved['steps']}")
