package clpc;

import java.lang.foreign.MemorySegment;

/** One argument of a launch, as clpc_launch_packed takes it. Generated classes make these. */
public final class Argument {
  private interface Writer {
    void write(Call call, MemorySegment place);
  }

  final long size;
  private final String name;
  private final Writer writer;

  private Argument(String name, long size, Writer writer) {
    this.name = name;
    this.size = size;
    this.writer = writer;
  }

  public static <T> Argument value(String name, Type<T> type, T value) {
    return new Argument(name, type.size(), (call, place) -> type.write(place, 0, value));
  }

  /** Of any type. Null is a null pointer. */
  public static Argument buffer(String name, Buffer<?> buffer) {
    return new Argument(name, Long.BYTES + 1,
        (call, place) -> Type.LONG.write(place, 0, buffer != null ? call.use(buffer) : 0));
  }

  public static <T> Argument buffer(String name, Type<T> type, Buffer<T> buffer) {
    if (buffer != null && !buffer.type().equals(type)) {
      throw new IllegalArgumentException(
          "'" + name + "': it takes a buffer of " + type + ", not of " + buffer.type());
    }
    return buffer(name, buffer);
  }

  public static Argument local(String name, long elementSize, long count) {
    if (count < 0 || count > Long.MAX_VALUE / elementSize) {
      throw new IllegalArgumentException("'" + name + "': it cannot have " + count + " elements");
    }
    return handle(name, elementSize * count);
  }

  public static Argument handle(String name, long handle) { return value(name, Type.LONG, handle); }

  void write(Call call, MemorySegment place) {
    try {
      writer.write(call, place);
    } catch (IllegalArgumentException | IllegalStateException | NullPointerException error) {
      throw new IllegalArgumentException("'" + name + "': " + error.getMessage(), error);
    }
  }
}
