// A scratch folder in which a test runs clpc as a user would.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "base/process/scratch.hpp"

namespace clpc::test {

using testing::HasSubstr;
using testing::Not;

using Words = std::vector<std::string>;
using Variables = std::map<std::string, std::string>;

struct Run {
  int status = 0;
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Run& run);

MATCHER(Succeeds, "") {
  return arg.status == 0;
}

MATCHER(SucceedsSilently, "") {
  return arg.status == 0 && arg.err.empty();
}

MATCHER_P(SucceedsSaying, message, "") {
  return arg.status == 0 && arg.err.find(message) != std::string::npos;
}

MATCHER_P2(FailsWith, status, message, "") {
  return arg.status == status && arg.err.find(message) != std::string::npos;
}

/// A path in the build folder, or in the checkout.
std::string built(const std::string& path);
std::string checked_in(const std::string& path);

/// The option with which a compiler finds the public headers.
inline std::string public_headers() {
  return "@" + built("tests/public_headers");
}

class Workspace {
 public:
  /// Creates the folders on the way.
  void write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;
  std::string path(const std::string& name) const { return folder_ / name; }
  /// Every file, sorted.
  Words files() const;

  /// Runs in the workspace, with these variables set.
  Run run(const Words& command, const Variables& variables = {}) const;
  Run clpc(Words arguments, const Variables& variables = {}) const;
  Run clpc_device(Words arguments, const Variables& variables = {}) const;

 private:
  process::ScratchFolder folder_;
};

class CommandTest : public testing::Test, public Workspace {};

/// A kernel for tests that need any.
inline constexpr const char* fill_kernel =
    "kernel void fill(global int* out, int value) { out[get_global_id(0)] = value; }\n";

}  // namespace clpc::test
