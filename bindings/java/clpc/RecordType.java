package clpc;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A struct or a union. */
final class RecordType<T extends Record> extends Type<T> {
  private final Member[] members;
  private final RecordComponent[] components;
  private final Constructor<T> constructor;
  private final boolean overlaps;

  RecordType(Class<T> record, long size, Member[] members) {
    super(record.getSimpleName(), layoutOf(record.getRecordComponents(), size, members));
    this.members = members.clone();
    overlaps = overlap(members);
    components = record.getRecordComponents();
    try {
      constructor = record.getConstructor(
          Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[] ::new));
    } catch (NoSuchMethodException error) {
      throw new IllegalArgumentException(record + " must be public", error);
    }
  }

  private static boolean overlap(Member[] members) {
    long end = 0;
    for (Member member : members) {
      if (member.offset() < end) {
        return true;
      }
      end = member.offset() + member.type().size();
    }
    return false;
  }

  /** In a union, a member that does not start at 0 is a struct of padding and itself. */
  private static MemoryLayout layoutOf(RecordComponent[] components, long size, Member[] members) {
    boolean isUnion = overlap(members);
    List<MemoryLayout> parts = new ArrayList<>();
    long end = 0;
    for (int index = 0; index < members.length; ++index) {
      long gap = members[index].offset() - (isUnion ? 0 : end);
      MemoryLayout part = members[index].type().layout().withName(components[index].getName());
      if (gap != 0 && isUnion) {
        part = MemoryLayout.structLayout(MemoryLayout.paddingLayout(gap), part);
      } else if (gap != 0) {
        parts.add(MemoryLayout.paddingLayout(gap));
      }
      parts.add(part);
      end = Math.max(end, members[index].offset() + members[index].type().size());
    }
    if (end < size) {
      parts.add(MemoryLayout.paddingLayout(isUnion ? size : size - end));
    }
    MemoryLayout[] all = parts.toArray(MemoryLayout[] ::new);
    return isUnion ? MemoryLayout.unionLayout(all) : MemoryLayout.structLayout(all);
  }

  @Override
  public T read(MemorySegment memory, long offset) {
    Object[] values = Arrays.stream(members)
                          .map(member -> member.type().read(memory, offset + member.offset()))
                          .toArray();
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException("cannot make a " + this, error);
    }
  }

  @Override
  @SuppressWarnings("unchecked")
  public void write(MemorySegment memory, long offset, T record) {
    for (int index = 0; index < members.length; ++index) {
      Object value;
      try {
        value = components[index].getAccessor().invoke(record);
      } catch (ReflectiveOperationException error) {
        throw new IllegalStateException("cannot read a " + this, error);
      }
      if (value != null) {
        ((Type<Object>) members[index].type())
            .write(memory, offset + members[index].offset(), value);
      } else if (!overlaps) {
        throw new IllegalArgumentException(this + "." + components[index].getName() + " is null");
      }
    }
  }
}
