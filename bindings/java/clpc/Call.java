package clpc;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/** The memory and the objects that one native call needs. */
final class Call implements AutoCloseable {
  final Arena arena = Arena.ofConfined();
  private final List<Resource> used = new ArrayList<>();

  /** Gives its handle, which stays valid until this is closed. */
  long use(Resource resource) {
    long handle = resource.beginUse();
    used.add(resource);
    return handle;
  }

  long text(String text) { return arena.allocateFrom(text).address(); }

  @Override
  public void close() {
    used.forEach(Resource::endUse);
    arena.close();
  }
}
