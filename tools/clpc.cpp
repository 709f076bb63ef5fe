#include "base/process/start.hpp"
#include "tools/clpc/commands.hpp"

int main(int argc, char** argv) {
  clpc::process::prepare();
  return clpc::tools::run_clpc({argv + 1, argv + argc}, clpc::compiler::shipped_targets());
}
