#pragma once

#include "support/drivers.hpp"

namespace clpc::test {

/// Runs host.cpp, with a cache in the workspace.
class HostTest : public CommandTest {
 protected:
  /// Writes put.clpb.
  void compile(Words options = {}, const Variables& variables = {}) const {
    options.insert(options.end(), {checked_in("tests/runtime/host/put.cl"), "-o", "put.clpb"});
    ASSERT_THAT(clpc(options, variables), Succeeds());
  }

  test::Run host(Words arguments, Variables variables = {},
                 const std::string& program = "tests/runtime/host") const {
    arguments.insert(arguments.begin(), {"timeout", "120", built(program)});
    variables.insert({"CLPC_CACHE_DIR", path("cache")});
    return run(arguments, variables);
  }

  /// The files of the machine's cache.
  Words cache_files() const {
    Words names;
    for (const std::string& name : files()) {
      if (name.rfind("cache/machine/", 0) == 0) {
        names.push_back(name);
      }
    }
    return names;
  }
};

}  // namespace clpc::test
