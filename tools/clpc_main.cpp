#include "tools/clpc_main.hpp"

#include "tools/clpc/commands.hpp"

int clpc_main(int argc, char** argv) {
  return clpc::tools::run_clpc({argv + 1, argv + argc}, clpc::compiler::shipped_targets());
}
