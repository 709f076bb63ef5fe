package clpc;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How a Java value lies in a device's memory. An unsigned number or a half is the signed number
 * with its bits. A vector or an array is a list, and a struct or a union is a record.
 */
public abstract class Type<T> {
  public static final Type<Byte> BYTE = new Scalar<>(Byte.class, ValueLayout.JAVA_BYTE);
  public static final Type<Short> SHORT = new Scalar<>(Short.class, ValueLayout.JAVA_SHORT);
  public static final Type<Integer> INT = new Scalar<>(Integer.class, ValueLayout.JAVA_INT);
  public static final Type<Long> LONG = new Scalar<>(Long.class, ValueLayout.JAVA_LONG);
  public static final Type<Float> FLOAT = new Scalar<>(Float.class, ValueLayout.JAVA_FLOAT);
  public static final Type<Double> DOUBLE = new Scalar<>(Double.class, ValueLayout.JAVA_DOUBLE);

  /** A record's component, and where it lies. */
  public record Member(Type<?> type, long offset) {}

  private final String name;
  private final MemoryLayout layout;

  Type(String name, MemoryLayout layout) {
    this.name = name;
    this.layout = layout;
  }

  /** A record of this many bytes, with a member for each of its components. */
  public static <T extends Record> Type<T> of(Class<T> record, long size, Member... members) {
    return new RecordType<>(record, size, members);
  }

  /** Such as float4. One of three has room for four. */
  public final Type<List<T>> vector(int count) {
    return new Sequence<>(name + count, this, count, count == 3 ? 4 : count);
  }

  public final Type<List<T>> array(int count) {
    return new Sequence<>(name + "[" + count + "]", this, count, count);
  }

  public final Member at(long offset) { return new Member(this, offset); }

  /** It asks for no alignment, so that it fits in a packed struct too. */
  public final MemoryLayout layout() { return layout; }

  public final long size() { return layout.byteSize(); }

  public abstract T read(MemorySegment memory, long offset);

  /** Leaves any padding as it is. */
  public abstract void write(MemorySegment memory, long offset, T value);

  @Override
  public final boolean equals(Object other) {
    return other instanceof Type<?> type && name.equals(type.name) && layout.equals(type.layout);
  }

  @Override
  public final int hashCode() {
    return name.hashCode();
  }

  @Override
  public final String toString() {
    return name;
  }

  private static final class Scalar<T> extends Type<T> {
    private final Class<T> boxed;
    private final VarHandle access;

    Scalar(Class<T> boxed, ValueLayout layout) {
      super(layout.carrier().getName(), layout.withByteAlignment(1));
      this.boxed = boxed;
      access = layout().varHandle();
    }

    @Override
    public T read(MemorySegment memory, long offset) {
      return boxed.cast(access.get(memory, offset));
    }

    @Override
    public void write(MemorySegment memory, long offset, T value) {
      access.set(memory, offset, value);
    }
  }

  private static final class Sequence<T> extends Type<List<T>> {
    private final Type<T> element;
    private final int count;

    Sequence(String name, Type<T> element, int count, int room) {
      super(name, MemoryLayout.sequenceLayout(room, element.layout()));
      this.element = element;
      this.count = count;
    }

    @Override
    public List<T> read(MemorySegment memory, long offset) {
      return IntStream.range(0, count)
          .mapToObj(index -> element.read(memory, offset + index * element.size()))
          .toList();
    }

    @Override
    public void write(MemorySegment memory, long offset, List<T> values) {
      if (values.size() != count) {
        throw new IllegalArgumentException(
            this + " takes " + count + " elements, not " + values.size());
      }
      for (int index = 0; index < count; ++index) {
        element.write(memory, offset + index * element.size(), values.get(index));
      }
    }
  }
}
