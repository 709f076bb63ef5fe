"""Array operations, each of which PyOpenCL turns into a program while it runs."""
import numpy
import pyopencl
import pyopencl.array
import pyopencl.clmath

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
x = pyopencl.array.arange(queue, 100_000, dtype=numpy.float32)
y = pyopencl.clmath.sin(x) * x + 2
z = (x * 1j).astype(numpy.complex64)
counts = pyopencl.array.cumsum((y > 0).astype(numpy.int32))
print(pyopencl.array.sum(y).get(), pyopencl.array.max(y).get(), counts[-1].get(), abs(z)[77].get())
