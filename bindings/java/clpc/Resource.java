package clpc;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Holds one reference to a native object. Any thread may use it or close it: a call that is under
 * way keeps the object alive, and a later one throws. The garbage collector closes one that is
 * lost.
 */
public abstract class Resource implements AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();

  private final long handle;
  private final Cleaner.Cleanable release;
  private final AtomicBoolean isOpen = new AtomicBoolean(true);
  private final AtomicInteger users = new AtomicInteger(1);

  Resource(long handle, String releasingFunction) {
    this.handle = handle;
    release = CLEANER.register(this, () -> Native.call(releasingFunction, handle));
  }

  /** Takes a reference of its own to another library's object. */
  static long retained(long handle, String retainingFunction) {
    if (handle == 0) {
      throw new IllegalArgumentException("the handle is null");
    }
    Native.check(retainingFunction, handle);
    return handle;
  }

  /** For another OpenCL library. It is valid until this object is closed, or lost. */
  public long handle() {
    requireOpen(isOpen.get());
    return handle;
  }

  @Override
  public final void close() {
    if (isOpen.getAndSet(false)) {
      endUse();
    }
  }

  final long beginUse() {
    requireOpen(isOpen.get() && users.getAndUpdate(count -> count == 0 ? 0 : count + 1) != 0);
    return handle;
  }

  final void endUse() {
    if (users.decrementAndGet() == 0) {
      release.clean();
    }
  }

  private void requireOpen(boolean condition) {
    if (!condition) {
      throw new IllegalStateException("the " + getClass().getSimpleName() + " is closed");
    }
  }
}
