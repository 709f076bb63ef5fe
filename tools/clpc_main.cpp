#include "tools/clpc_main.hpp"

#include "tools/clpc/commands.hpp"

int clpc_main(int argc, char** argv, const char* shortcut_key) {
  return clpc::tools::run_clpc({argv + 1, argv + argc}, clpc::compiler::shipped_targets(),
                               shortcut_key);
}
