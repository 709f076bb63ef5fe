package clpc;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Memory on a device, with elements of one type. Its handle is a cl_mem. Reading and writing come
 * after all that is in the queue, and block until they are done.
 */
public final class Buffer<T> extends Resource {
  private static final int CL_MEM_READ_WRITE = 1;
  private static final int CL_MEM_SIZE = 0x1102;

  private final Type<T> type;
  private final long count;

  private Buffer(long handle, Type<T> type, long count) {
    super(handle, "clReleaseMemObject");
    this.type = type;
    this.count = count;
  }

  /** With nothing written to it. */
  public static <T> Buffer<T> allocate(Queue queue, Type<T> type, long count) {
    if (count < 0) {
      throw new IllegalArgumentException("a buffer cannot have " + count + " elements");
    }
    try (Call call = new Call()) {
      call.use(queue);
      MemorySegment status = call.arena.allocate(ValueLayout.JAVA_INT);
      // OpenCL has no empty buffer.
      long size = Math.max(Math.multiplyExact(count, type.size()), 1);
      long handle = Native.call(
          "clCreateBuffer", queue.context(), CL_MEM_READ_WRITE, size, 0, status.address());
      Native.checkStatus("clCreateBuffer", status.get(ValueLayout.JAVA_INT, 0));
      return new Buffer<>(handle, type, count);
    }
  }

  /** A copy of bytes that have the type's layout. They may be an array's. */
  public static <T> Buffer<T> of(Queue queue, Type<T> type, MemorySegment bytes) {
    Buffer<T> buffer = allocate(queue, type, bytes.byteSize() / type.size());
    try {
      buffer.write(queue, bytes);
    } catch (RuntimeException error) {
      buffer.close();
      throw error;
    }
    return buffer;
  }

  public static <T> Buffer<T> of(Queue queue, Type<T> type, List<T> values) {
    return of(queue, type, bytesOf(type, values));
  }

  public static Buffer<Float> of(Queue queue, float[] values) {
    return of(queue, Type.FLOAT, MemorySegment.ofArray(values));
  }

  public static Buffer<Double> of(Queue queue, double[] values) {
    return of(queue, Type.DOUBLE, MemorySegment.ofArray(values));
  }

  public static Buffer<Integer> of(Queue queue, int[] values) {
    return of(queue, Type.INT, MemorySegment.ofArray(values));
  }

  public static Buffer<Long> of(Queue queue, long[] values) {
    return of(queue, Type.LONG, MemorySegment.ofArray(values));
  }

  /** Shares another library's buffer, or one of these under another type. */
  public static <T> Buffer<T> wrap(long handle, Type<T> type) {
    long size = handle != 0 ? Native.query("clGetMemObjectInfo", handle, CL_MEM_SIZE) : 0;
    return new Buffer<>(retained(handle, "clRetainMemObject"), type, size / type.size());
  }

  public Type<T> type() { return type; }

  public long count() { return count; }

  /** A copy of its bytes. `toArray` makes an array of numbers of that. */
  public MemorySegment readBytes(Queue queue) {
    MemorySegment bytes = Arena.ofAuto().allocate(count * type.size(), Long.BYTES);
    transfer("clEnqueueReadBuffer", queue, bytes);
    return bytes;
  }

  public List<T> read(Queue queue) {
    MemorySegment bytes = readBytes(queue);
    return LongStream.range(0, count)
        .mapToObj(index -> type.read(bytes, index * type.size()))
        .toList();
  }

  /** Replaces all of its bytes. */
  public void write(Queue queue, MemorySegment bytes) {
    if (bytes.byteSize() != count * type.size()) {
      throw new IllegalArgumentException(
          bytes.byteSize() + " bytes are not " + count + " elements of " + type);
    }
    try (Arena arena = Arena.ofConfined()) {
      transfer("clEnqueueWriteBuffer", queue, arena.allocate(bytes.byteSize()).copyFrom(bytes));
    }
  }

  public void write(Queue queue, List<T> values) { write(queue, bytesOf(type, values)); }

  private static <T> MemorySegment bytesOf(Type<T> type, List<T> values) {
    MemorySegment bytes = Arena.ofAuto().allocate(values.size() * type.size());
    long offset = 0;
    for (T value : values) {
      type.write(bytes, offset, value);
      offset += type.size();
    }
    return bytes;
  }

  private void transfer(String function, Queue queue, MemorySegment bytes) {
    try (Call call = new Call()) {
      long line = call.use(queue);
      long memory = call.use(this);
      if (bytes.byteSize() != 0) {
        // Another library's queue may be out of order.
        Native.check("clEnqueueBarrierWithWaitList", line, 0, 0, 0);
        Native.check(function, line, memory, 1, 0, bytes.byteSize(), bytes.address(), 0, 0, 0);
      }
    }
  }
}
