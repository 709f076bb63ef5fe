package clpc;

/** The runtime or the driver refused something. */
public final class ClpcException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ClpcException(String message) { super(message); }
}
