// In the place of tools/clpc_main.cpp, so that one program is both clpc and openclc.
#include <iostream>

#include "compat/openclc/openclc.hpp"
#include "tools/clpc/commands.hpp"
#include "tools/clpc_main.hpp"

int clpc_main(int argc, char** argv) try {
  if (const auto status = clpc::openclc::run_if_asked({argv, argv + argc}, std::cout, std::cerr)) {
    return static_cast<int>(*status);
  }
  return clpc::tools::run_clpc({argv + 1, argv + argc}, clpc::compiler::shipped_targets());
} catch (const std::exception& error) {
  return static_cast<int>(clpc::base::report(error, std::cerr));
}
