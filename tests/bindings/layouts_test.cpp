// Each language makes a value of each type from the same bytes. It prints the bytes of the value's
// scalars, and again after a kernel has added the value to a copy of it.
#include <regex>

#include "bindings/languages.hpp"
#include "support/struct_layouts.hpp"

namespace clpc::test {
namespace {

/// From ".m0[2].z", with a pattern each for a member, an index and a vector's component.
std::string leaf_path(const Leaf& leaf, const char* member, const char* index,
                      const char* component) {
  std::string path = leaf.device;
  for (const auto& [name, number] :
       {std::pair{".y", ".1"}, {".z", ".2"}, {".w", ".3"}, {".s7", ".7"}}) {
    path = base::replaced(path, name, number);
  }
  path = std::regex_replace(path, std::regex{R"(\.([a-z]\w*))"}, member);
  path = std::regex_replace(path, std::regex{R"(\[(\d+)\])"}, index);
  return std::regex_replace(path, std::regex{R"(\.(\d))"}, component);
}

/// `text` for each type, with its name for $T, and for $LEAVES what `show` gives for each of those.
template <class Show>
std::string for_each_type(const TypeGenerator& generator, const std::string& text, Show show) {
  std::string all;
  for (const RandomType& type : generator.types()) {
    std::string leaves;
    for (const Leaf& leaf : type.leaves) {
      leaves += show(leaf);
    }
    all += base::replaced(base::replaced(text, "$T", type.name), "$LEAVES", leaves);
  }
  return all;
}

std::string cpp_program(const TypeGenerator& generator) {
  return R"(#include <cstdio>
    #include <cstring>
    #include "types.hpp"
    using namespace kernels::types;
    template <class Scalar> void show(Scalar value) {
      unsigned long long bits = 0;
      std::memcpy(&bits, &value, sizeof value);
      std::printf("%llx ", bits);
    }
    int main() {
      clpc::Queue queue;
      const Program program{queue};
      clpc::Buffer<std::uint64_t> layout{queue, 64};)" +
         for_each_type(generator, R"({
           std::vector<$T> pair(2);
           for (std::size_t i = 0; i < sizeof($T); ++i) {
             reinterpret_cast<char*>(pair.data())[i] = i % 61 + 1;
           }
           clpc::Buffer<$T> both{queue, pair};
           program.check_$T(queue, clpc::Range{1}.local(1), layout, both, pair[0]);
           pair[1] = both.read(queue)[1];
           std::printf("\n%zu: ", sizeof($T));
           for (const $T& value : pair) { $LEAVES }
         })",
                       [](const Leaf& leaf) { return "show(value" + leaf.host + ");"; }) +
         "}\n";
}

std::string python_program(const TypeGenerator& generator) {
  return R"(import numpy as np, pyopencl as cl, pyopencl.array as arrays, shapes
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
program = shapes.Program(queue)
layout = arrays.zeros(queue, 64, np.uint64)
def show(value):
    print(f"{int.from_bytes(value.tobytes(), 'little'):x}", end=" ")
)" + for_each_type(generator, R"(
size = shapes.$T.itemsize
pair = np.frombuffer(bytes(i % 61 + 1 for i in range(size)) + bytes(size), shapes.$T)
both = arrays.to_device(queue, pair)
program.check_$T(queue, 1, layout, both, pair[0], local_size=1)
print(f"\n{size}: ", end="")
for value in pair[0], both.get()[1]:
    $LEAVES
)",
                   [](const Leaf& leaf) {
                     return "show(value" + leaf_path(leaf, "['$1']", "[$1]", "['s$1']") + "); ";
                   });
}

std::string java_program(const TypeGenerator& generator) {
  return R"(import clpc.*;
    import java.util.List;
    public class Main {
      static void show(Object value) {
        System.out.printf("%x ", value instanceof Float number ? (Object) Float.floatToRawIntBits(number)
            : value instanceof Double number ? (Object) Double.doubleToRawLongBits(number) : value);
      }
      public static void main(String[] arguments) {
        var queue = new Queue();
        var program = new Shapes(queue);
        var layout = Buffer.allocate(queue, Type.LONG, 64);)" +
         for_each_type(generator, R"({
           var bytes = new byte[(int) Shapes.$T.LAYOUT.byteSize()];
           for (int i = 0; i < bytes.length; ++i) {
             bytes[i] = (byte) (i % 61 + 1);
           }
           var first = Shapes.$T.TYPE.read(java.lang.foreign.MemorySegment.ofArray(bytes), 0);
           var both = Buffer.of(queue, Shapes.$T.TYPE, List.of(first, first));
           program.check_$T(queue, Range.of(1).local(1), layout, both, first);
           System.out.print("\n" + bytes.length + ": ");
           for (var value : List.of(first, both.read(queue).get(1))) { $LEAVES }
         })",
                       [](const Leaf& leaf) {
                         return "show(value" + leaf_path(leaf, ".$1()", ".get($1)", ".get($1)") +
                                ");";
                       }) +
         "}}\n";
}

class StructLayouts : public BindingsTest {};

TEST_F(StructLayouts, GiveTheSameBytesInAllThreeLanguages) {
  REQUIRE_PYTHON();
  REQUIRE_JAVA();
  const char* given = std::getenv("CLPC_TEST_SEED");
  TypeGenerator generator{given != nullptr ? static_cast<unsigned>(std::stoul(given)) : 1};
  for (int i = 0; i < 24; ++i) {
    generator.add_type();
  }
  for (const FixedLayout& layout : fixed_layouts) {
    generator.add_type(layout);
  }
  SCOPED_TRACE(generator.kernels());
  write("types.cl", generator.kernels());
  for (const char* output : {"types.hpp", "shapes.py", "Shapes.java"}) {
    ASSERT_THAT(clpc({"types.cl", "-w", "-t", "source", "-o", output}), Succeeds());
  }
  const Variables driver = Driver::named("oclgrind").alone();

  write("main.cpp", cpp_program(generator));
  ASSERT_THAT(run({"c++", "-std=c++17", "-w", public_headers(), "main.cpp",
                   built("runtime/libclpc.a"), "-o", "main"}),
              Succeeds());
  const test::Run expected = run({"./main"}, driver);
  ASSERT_THAT(expected, Succeeds());
  // The first chosen layout has its byte at 13.
  EXPECT_THAT(expected.out, HasSubstr("\n128: e 1c "));

  copy_python_package();
  write("main.py", python_program(generator));
  EXPECT_THAT(run({python, "main.py"}, driver), Prints(expected.out));

  write("Main.java", java_program(generator));
  ASSERT_THAT(javac({"Main.java", "Shapes.java"}), Succeeds());
  EXPECT_THAT(java("Main", driver), Prints(expected.out));
}

}  // namespace
}  // namespace clpc::test
