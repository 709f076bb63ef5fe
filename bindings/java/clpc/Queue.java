package clpc;

/** A command queue. Its handle is a cl_command_queue. */
public final class Queue extends Resource {
  private static final int CL_QUEUE_CONTEXT = 0x1090;
  private static final int CL_QUEUE_DEVICE = 0x1091;

  /** On the device that CLPC_DEVICE names, or else on the best one. */
  public Queue() { this(""); }

  /** On the best device for a selector such as "gpu+vendor=amd". */
  public Queue(String selector) { this(create(selector)); }

  private Queue(long handle) { super(handle, "clReleaseCommandQueue"); }

  /** Shares another library's queue. */
  public static Queue wrap(long handle) {
    return new Queue(retained(handle, "clRetainCommandQueue"));
  }

  private static long create(String selector) {
    try (Call call = new Call()) {
      return Native.require("clpc_create_queue", call.text(selector), 0);
    }
  }

  /** The cl_context. */
  public long context() { return query(CL_QUEUE_CONTEXT); }

  /** The cl_device_id. */
  public long device() { return query(CL_QUEUE_DEVICE); }

  /** Blocks until all its commands have ended. */
  public void finish() {
    try (Call call = new Call()) {
      Native.check("clFinish", call.use(this));
    }
  }

  private long query(int property) {
    try (Call call = new Call()) {
      return Native.query("clGetCommandQueueInfo", call.use(this), property);
    }
  }
}
