package clpc;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;

/** The base of each generated class. Its handle is a cl_program. */
public abstract class Program extends Resource {
  /** `signatures` tells the runtime which variants these launchers are for. */
  protected Program(MemorySegment bundle, String signatures, Queue queue, String options) {
    super(create(bundle, signatures, queue, options), "clpc_program_release");
  }

  /** Each character of the pieces is a byte. */
  protected static MemorySegment bundle(String... pieces) {
    return Arena.global().allocateFrom(ValueLayout.JAVA_BYTE, bytesOf(String.join("", pieces)));
  }

  private static byte[] bytesOf(String text) { return text.getBytes(StandardCharsets.ISO_8859_1); }

  private static long create(MemorySegment bundle, String signatures, Queue queue, String options) {
    try (Call call = new Call()) {
      call.use(queue);
      MemorySegment wanted =
          call.arena.allocateFrom(ValueLayout.JAVA_BYTE, bytesOf(signatures + "\0"));
      return Native.require("clpc_program_create", bundle.address(), bundle.byteSize(),
          wanted.address(), queue.context(), queue.device(), call.text(options), 0);
    }
  }

  @Override
  public final long handle() {
    try (Call call = new Call()) {
      return Native.require("clpc_program_native", call.use(this));
    }
  }

  /** The name of the image that was loaded, or "cache". */
  public final String image() {
    try (Call call = new Call()) {
      return Native.text(Native.require("clpc_program_image", call.use(this)));
    }
  }

  /** False for a kernel that this device does not have. */
  public final boolean hasKernel(String name) {
    try (Call call = new Call()) {
      return (int) Native.call("clpc_program_has_kernel", call.use(this), call.text(name)) != 0;
    }
  }

  protected final Event launch(
      int kernel, Queue queue, Range range, Event[] after, Argument... arguments) {
    try (Call call = new Call()) {
      long size = 0;
      for (Argument argument : arguments) {
        size += argument.size;
      }
      MemorySegment packed = call.arena.allocate(size);
      long offset = 0;
      for (Argument argument : arguments) {
        argument.write(call, packed.asSlice(offset, argument.size));
        offset += argument.size;
      }
      return new Event(Native.require("clpc_launch_packed", call.use(this), kernel, call.use(queue),
          range.pack(call, after), packed.address(), size, 0));
    }
  }
}
