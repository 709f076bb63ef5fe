import clpc.Buffer;
import clpc.Queue;
import clpc.Range;
import java.util.List;

/** Runs the kernels of saxpy.cl. `make java` builds their class, and runs this. */
public final class Sample {
  private Sample() {}

  public static void main(String[] arguments) {
    var start = new Saxpy.Particle(List.of(0f, 0f, 0f), List.of(0f, 0f, 5f), 0);
    try (var queue = new Queue(); var program = new Saxpy(queue);
        var x = Buffer.of(queue, new float[] {1, 2, 3, 4});
        var y = Buffer.of(queue, new float[] {10, 20, 30, 40});
        var particles = Buffer.of(queue, Saxpy.Particle.TYPE, List.of(start))) {
      program.saxpy(queue, Range.of(x.count()), 2, x, y);
      program.advance(queue, Range.of(particles.count()), particles, 0.5f);
      Saxpy.Particle moved = particles.read(queue).getFirst();
      System.out.println(program.image() + ": " + y.read(queue) + " " + moved.position().get(2)
          + " " + moved.steps());
    }
  }
}
