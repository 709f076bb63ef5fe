package clpc;

import java.lang.foreign.ValueLayout;

/** The end of a launch. Its handle is a cl_event. */
public final class Event extends Resource {
  Event(long handle) { super(handle, "clReleaseEvent"); }

  /** Shares another library's event. */
  public static Event wrap(long handle) { return new Event(retained(handle, "clRetainEvent")); }

  /** Blocks until the command has ended. */
  public void await() {
    try (Call call = new Call()) {
      Native.check("clWaitForEvents", 1,
          call.arena.allocateFrom(ValueLayout.JAVA_LONG, call.use(this)).address());
    }
  }
}
