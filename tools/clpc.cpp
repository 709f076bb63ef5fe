#include "tools/clpc/commands.hpp"

int main(int argc, char** argv) {
  return clpc::tools::run_clpc({argv + 1, argv + argc}, clpc::compiler::shipped_targets());
}
