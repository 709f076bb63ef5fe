import clpc.Buffer;
import clpc.ClpcException;
import clpc.Event;
import clpc.Queue;
import clpc.Range;
import clpc.Type;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Run by java_test.cpp, beside the classes that it generates. */
public final class Launchers {
  private static final Range ONE = Range.of(1);
  private static final Queue QUEUE = new Queue();
  private static final Typed PROGRAM = new Typed(QUEUE);

  private Launchers() {}

  private static void same(Object found, Object expected) {
    if (!found.equals(expected)) {
      throw new AssertionError(found + " is not " + expected);
    }
  }

  private static void fails(Class<?> kind, String text, Runnable action) {
    try {
      action.run();
    } catch (RuntimeException error) {
      if (!kind.isInstance(error) || !error.getMessage().contains(text)) {
        throw new AssertionError("expected " + text, error);
      }
      return;
    }
    throw new AssertionError("nothing was thrown for " + text);
  }

  private static void numbersAndVectors() {
    var longs = Buffer.allocate(QUEUE, Type.LONG, 10);
    PROGRAM.scalars(QUEUE, ONE, longs, (byte) -1, (byte) -1, (short) -2, (short) -2, -3, -3, -4,
        1L << 62, 3, 0.25);
    same(longs.read(QUEUE),
        List.of(-1L, 255L, -2L, 65534L, -3L, 4294967293L, -4L, 1L << 62, 12L, 1L));

    var out = Buffer.allocate(QUEUE, Type.FLOAT.vector(3), 3);
    PROGRAM.vectors(QUEUE, ONE, out, List.of((byte) 1, (byte) 2, (byte) -3), List.of(4f, 5f, 6f),
        List.of(0, 7), List.of(0., 0., 0., 8.), Collections.nCopies(16, (short) 9));
    same(out.read(QUEUE), List.of(List.of(1f, 2f, -3f), List.of(4f, 5f, 6f), List.of(7f, 8f, 9f)));
    same(out.readBytes(QUEUE).toArray(ValueLayout.JAVA_FLOAT)[4], 4f);
  }

  private static void records() {
    var particles = Buffer.of(QUEUE, Typed.Particle.TYPE,
        Collections.nCopies(2, new Typed.Particle(List.of(1f, 2f, 3f), 9)));
    PROGRAM.number(QUEUE, Range.of(2), particles);
    same(particles.read(QUEUE).get(1), new Typed.Particle(List.of(1f, 2f, 3f), 1));
    same(Typed.Particle.LAYOUT.byteOffset(PathElement.groupElement("id")), 16L);
    same(Typed.Particle.LAYOUT.byteSize(), 32L);

    var words = Buffer.of(QUEUE, Typed.Word.TYPE, List.of(new Typed.Word(2f, null)));
    same(words.read(QUEUE).getFirst().bytes().get(3), (byte) 0x40);
  }

  private static void rangesLocalMemoryAndNull() {
    var places = Buffer.allocate(QUEUE, Type.INT.vector(4), 4);
    PROGRAM.where(QUEUE, Range.of(1, 2).local(2, 1).offset(10, 20).roundUp(), places);
    same(places.read(QUEUE).get(3), List.of(11, 21, 2, 2));

    var rows = Buffer.allocate(QUEUE, Type.INT, 4);
    PROGRAM.reverse(QUEUE, Range.of(4).local(4), Buffer.of(QUEUE, new int[] {0, 1, 2, 3}), 4, rows);
    same(rows.read(QUEUE), List.of(3, 2, 1, 0));
    PROGRAM.is_null(QUEUE, ONE, rows, null);
    same(rows.read(QUEUE).getFirst(), 1);

    var empty = Buffer.of(QUEUE, new int[0]);
    PROGRAM.add_int(QUEUE, Range.of(0), empty, 1).await();
    same(empty.read(QUEUE), List.of());
  }

  private static void rawHandlesOutliveTheirFirstOwners() {
    Queue shared;
    Buffer<Integer> values;
    Event done;
    try (var queue = new Queue(); var own = Buffer.of(queue, new int[] {1});
        var event = PROGRAM.add_int(queue, ONE, own, 2)) {
      shared = Queue.wrap(queue.handle());
      values = Buffer.wrap(own.handle(), Type.INT);
      done = Event.wrap(event.handle());
    }
    PROGRAM.add_int(QUEUE, ONE, values, 30, done).await();
    same(values.read(shared), List.of(33));
    same(shared.context(), QUEUE.context());
  }

  private static void mistakes() {
    var ints = Buffer.of(QUEUE, new int[4]);
    var pairs = Buffer.allocate(QUEUE, Type.INT.vector(2), 4);
    fails(IllegalArgumentException.class, "'out': it takes a buffer of int4, not of int2",
        () -> PROGRAM.where(QUEUE, ONE, pairs));
    fails(IllegalArgumentException.class, "'a': byte3 takes 3 elements, not 0",
        () -> PROGRAM.vectors(QUEUE, ONE, null, List.of(), null, null, null, null));
    fails(IllegalArgumentException.class, "'scratch'",
        () -> PROGRAM.reverse(QUEUE, ONE, ints, -1, ints));
    fails(ClpcException.class, "local memory",
        () -> PROGRAM.reverse(QUEUE, ONE, ints, 1L << 40, ints));
    fails(ClpcException.class, "argument 'in': it is a buffer, where an image2d_t",
        () -> new Pictures(QUEUE).brighten(QUEUE, ONE, ints.handle(), 0, 0));
    fails(IllegalArgumentException.class, "not 4 elements", () -> ints.write(QUEUE, List.of(1)));
    ints.close();
    ints.close();
    fails(IllegalArgumentException.class, "'values': the Buffer is closed",
        () -> PROGRAM.add_int(QUEUE, ONE, ints, 1));
  }

  private static void variantsAndNames() {
    var ints = Buffer.of(QUEUE, new int[3]);
    try (var program = new Sized.T_int(QUEUE, "-DSTEP=2")) {
      program.add(QUEUE, ONE, ints, new Sized.Step_T_int((byte) 0, 3));
    }
    same(ints.read(QUEUE).getFirst(), 6);
    fails(ClpcException.class, "other signatures", () -> new Sized(QUEUE, "-DT=int"));

    try (var program = new Names(QUEUE)) {
      program.import_(QUEUE, ONE, ints, 1, 2, 3, 4, 5,
          new Names.Program_(new Names.List_(1, 2, 3, 4), Names.Kind.final_), Names.Kind.x_hidden_);
      program.close(QUEUE, ONE).await();
      same(List.of(program.hasKernel("import"), program.hasKernel("export")), List.of(true, false));
    }
    same(ints.read(QUEUE), List.of(15, 10, -3));
  }

  /** Each counts its own launches, until one of them closes the program. */
  private static void threads() throws InterruptedException {
    var program = new Typed(QUEUE);
    var sums = IntStream.range(0, 4).mapToObj(each -> Buffer.of(QUEUE, new int[1])).toList();
    int[] counts = new int[sums.size()];
    List<Thread> threads = new ArrayList<>();
    for (int each = 0; each < counts.length; ++each) {
      int own = each;
      threads.add(Thread.ofPlatform().start(() -> {
        try (var queue = new Queue()) {
          try {
            for (; counts[own] < 300; ++counts[own]) {
              program.add_int(queue, ONE, sums.get(own), own + 1).close();
            }
            program.close();
          } catch (IllegalStateException closed) {
            System.gc();
          }
          queue.finish();
        }
      }));
    }
    for (int each = 0; each < counts.length; ++each) {
      threads.get(each).join();
      same(sums.get(each).read(QUEUE), List.of(counts[each] * (each + 1)));
    }
    same(IntStream.of(counts).max().orElse(0), 300);
  }

  public static void main(String[] arguments) throws InterruptedException {
    numbersAndVectors();
    records();
    rangesLocalMemoryAndNull();
    rawHandlesOutliveTheirFirstOwners();
    mistakes();
    variantsAndNames();
    threads();
    System.out.print("passed");
  }
}
