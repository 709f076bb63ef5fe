#include "base/process/start.hpp"
#include "tools/offline/offline.hpp"

int main(int argc, char** argv) {
  clpc::process::prepare(argc, argv);
  return clpc::tools::run_offline({argv + 1, argv + argc});
}
