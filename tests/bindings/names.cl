// Names that Python, Java or the generated code have other uses for.
typedef enum { None, name, _hidden_, final = -5 } Kind;

typedef struct {
  int lambda;
  int toString;
  int List;
  int naïve;
} List;

typedef struct {
  List Program;
  Kind native;
} Program;

/// Ends """ a docstring, */ a comment, or \u000a a line in <b>é</b> & \
/// "
kernel void import(global int* self, int from, int queue, int range, int __after, int package,
                   Program Type, Kind wait_for) {
  self[0] = from + queue + range + __after + package;
  self[1] = Type.Program.lambda + Type.Program.toString + Type.Program.List + Type.Program.naïve;
  self[2] = Type.native + wait_for;
}

kernel void image(global int* out) {
  out[0] = 7;
}

kernel void close() {}
