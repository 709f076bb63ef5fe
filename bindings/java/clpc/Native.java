package clpc;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls the functions of clpc/clpc.h and of OpenCL. All that they take and give are integers and
 * pointers, which a 64-bit machine passes alike, so each is a long here.
 */
@SuppressWarnings("restricted")
final class Native {
  private static final Map<String, MethodHandle> FUNCTIONS = new ConcurrentHashMap<>();

  static { System.loadLibrary("clpc-c"); }

  private Native() {}

  static long call(String name, long... arguments) {
    MethodHandle function = FUNCTIONS.get(name);
    if (function == null) {
      function = link(name, arguments.length);
      FUNCTIONS.put(name, function);
    }
    try {
      return (long) function.invokeExact(arguments);
    } catch (RuntimeException | Error error) {
      throw error;
    } catch (Throwable error) {
      throw new AssertionError("a C function has no checked exceptions", error);
    }
  }

  /** For a function of clpc's that gives null on failure. */
  static long require(String name, long... arguments) {
    long result = call(name, arguments);
    if (result == 0) {
      throw new ClpcException(text(call("clpc_last_error")));
    }
    return result;
  }

  /** For a function of OpenCL's that gives a status. */
  static void check(String name, long... arguments) {
    checkStatus(name, (int) call(name, arguments));
  }

  static void checkStatus(String name, int status) {
    if (status != 0) {
      throw new ClpcException(name + " failed with OpenCL's error " + status);
    }
  }

  /** A property that is a pointer or a size, through a function such as clGetMemObjectInfo. */
  static long query(String name, long object, int property) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment value = arena.allocate(JAVA_LONG);
      check(name, object, property, Long.BYTES, value.address(), 0);
      return value.get(JAVA_LONG, 0);
    }
  }

  static String text(long address) {
    return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
  }

  private static MethodHandle link(String name, int count) {
    MemoryLayout[] parameters = new MemoryLayout[count];
    Arrays.fill(parameters, JAVA_LONG);
    return Linker.nativeLinker()
        .downcallHandle(find(name), FunctionDescriptor.of(JAVA_LONG, parameters))
        .asSpreader(long[].class, count);
  }

  private static MemorySegment find(String name) {
    if (name.startsWith("clpc_")) {
      return SymbolLookup.loaderLookup().find(name).orElseThrow(
          () -> new ClpcException("libclpc-c is too old: it lacks " + name));
    }
    try (Arena arena = Arena.ofConfined()) {
      return MemorySegment.ofAddress(
          require("clpc_opencl_function", arena.allocateFrom(name).address()));
    }
  }
}
