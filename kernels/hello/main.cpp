// Usage: hello [VENDOR], such as `hello nvidia`.
#include "hello.hpp"

int main(int argc, char** argv) {
  const clpc::Queue queue{argc > 1 ? std::string{"vendor="} + argv[1] : ""};
  const kernels::hello::Program program{queue};
  clpc::Buffer<int> numbers{queue, std::vector{-1, -1, -1, -1}};
  program.hello(queue, numbers.size(), numbers);
  return numbers.read(queue) == std::vector{0, 1, 2, 3} ? 0 : 1;
}
