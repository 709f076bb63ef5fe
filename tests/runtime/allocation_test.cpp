#include "support/workspace.hpp"

namespace clpc::test {
namespace {

class Allocation : public CommandTest {};

/// Drivers have their own allocator or, under a statically linked C++ library, their own `new`.
TEST_F(Allocation, LaunchMakesNone) {
  write("k.cl",
        "typedef struct { int a[40]; } S;\n"
        "kernel void k(global int* out, global const int* in, local int* t, S s, uint n) { *out += "
        "*in + s.a[39] + n; }");
  write("main.cpp", R"(
    #include <cstdio>
    #include <cstdlib>
    #include "k.hpp"
    thread_local int allocations = 0;
    void* operator new(std::size_t size) { ++allocations; return std::malloc(size); }
    void operator delete(void* memory) noexcept { std::free(memory); }
    int main() {
      clpc::Queue queue;
      const kernels::k::Program program{queue};
      clpc::Buffer<int> out{queue, std::vector{0}}, in{queue, std::vector{1}};
      kernels::k::S s{};
      s.a[39] = 2;
      clpc::Event last = program.k(queue, 1, out, in, clpc::Local<int>{4}, s, 3);
      const int before = allocations;
      for (int i = 0; i < 99; ++i) {
        last = program.k(queue.native(), 1, out, in.native(), clpc::Local<int>{4}, s, 3, {last, last});
      }
      const int made = allocations - before;
      std::printf("%d %d %d", before > 0, made, out.read(queue)[0]);
    })");
  ASSERT_THAT(clpc({"k.cl", "-o", "k.hpp"}), Succeeds());
  ASSERT_THAT(run({"c++", public_headers(), "main.cpp", built("runtime/libclpc.a"),
                   "-static-libstdc++", "-o", "main"}),
              Succeeds());
  EXPECT_EQ(run({"./main"}).out, "1 0 600");
}

}  // namespace
}  // namespace clpc::test
