package clpc;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The work-items of a launch. It never changes: each method gives a new one. */
public final class Range {
  private final long[] global;
  private final long[] local;
  private final long[] offset;
  private final boolean roundsUp;

  private Range(long[] global, long[] local, long[] offset, boolean roundsUp) {
    this.global = global;
    this.local = local;
    this.offset = offset;
    this.roundsUp = roundsUp;
  }

  /** With one to three sides. */
  public static Range of(long... sides) {
    if (sides.length < 1 || sides.length > 3) {
      throw new IllegalArgumentException("a range has 1 to 3 sides, not " + sides.length);
    }
    return new Range(checked(sides, sides.length), new long[0], new long[0], false);
  }

  /** Without it, the size of a work-group is the kernel's own, or the driver's choice. */
  public Range local(long... sides) {
    return new Range(global, checked(sides, global.length), offset, roundsUp);
  }

  public Range offset(long... sides) {
    return new Range(global, local, checked(sides, global.length), roundsUp);
  }

  /** Up to whole work-groups. The kernel must then check its bounds. */
  public Range roundUp() { return new Range(global, local, offset, true); }

  private static long[] checked(long[] sides, int count) {
    if (sides.length != count || Arrays.stream(sides).anyMatch(side -> side < 0)) {
      throw new IllegalArgumentException(
          "the range takes " + count + " sides from 0, not " + Arrays.toString(sides));
    }
    return sides.clone();
  }

  /** Gives the address of a clpc_range. */
  long pack(Call call, Event[] after) {
    MemorySegment range = call.arena.allocate(96, Long.BYTES);
    range.set(JAVA_INT, 0, global.length);
    MemorySegment.copy(global, 0, range, JAVA_LONG, 8, global.length);
    MemorySegment.copy(local, 0, range, JAVA_LONG, 32, local.length);
    MemorySegment.copy(offset, 0, range, JAVA_LONG, 56, offset.length);
    range.set(JAVA_INT, 80, roundsUp ? 1 : 0);
    if (after.length != 0) {
      long[] events = Arrays.stream(after).mapToLong(call::use).toArray();
      range.set(JAVA_INT, 84, events.length);
      range.set(JAVA_LONG, 88, call.arena.allocateFrom(JAVA_LONG, events).address());
    }
    return range.address();
  }
}
