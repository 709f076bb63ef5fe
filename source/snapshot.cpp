#include "source/snapshot.hpp"

#include "base/failure.hpp"
#include "base/hash.hpp"
#include "base/packing.hpp"
#include "base/paths.hpp"
#include "source/reading.hpp"

namespace clpc::source {

Snapshot::Node Snapshot::look_at(const std::string& path) const {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status status = fs::status(base::native_path(path), ignored);
  Node node{!fs::exists(status)           ? Kind::absent
            : fs::is_directory(status)    ? Kind::folder
            : fs::is_regular_file(status) ? Kind::file
                                          : Kind::special,
            by_identity_.size()};
  try {
    // Clang would wait for a pipe, and read a device without end.
    if (node.kind == Kind::special) {
      throw base::kernel_failure("cannot include '" + path + "': it is not a regular file");
    }
    node.bytes = node.kind == Kind::file ? read_source(path) : "";
  } catch (const std::runtime_error&) {
    node.problem = std::current_exception();
  }
  return node;
}

const Snapshot::Node& Snapshot::at(const std::string& path) {
  if (const auto known = by_path_.find(path); known != by_path_.end()) {
    return *known->second;
  }
  if (is_closed_) {
    throw base::kernel_failure("'" + path +
                               "' is looked for only while code is generated, and not when the "
                               "program is first read");
  }
  const std::string identity = base::file_identity(path);
  auto node = by_identity_.find(identity);
  if (node == by_identity_.end()) {
    node = by_identity_.emplace(identity, look_at(path)).first;
  }
  paths_.push_back(path);
  by_path_[path] = &node->second;
  return node->second;
}

const std::string& Snapshot::read(const std::string& path) {
  const Node& node = at(path);
  if (node.problem) {
    std::rethrow_exception(node.problem);
  }
  if (node.kind != Kind::file) {
    read_source(path);  // For the system's reason.
    throw base::setup_failure("cannot read '" + path + "': it was not there a moment ago");
  }
  const std::filesystem::path whole = base::native_path(path);
  const std::string folder = whole.has_parent_path() ? base::path_text(whole.parent_path()) : ".";
  if (read_places_.insert(base::pack(at(folder).number, base::path_text(whole.filename())))
          .second) {
    files_.push_back(path);
  }
  return node.bytes;
}

std::string Snapshot::state(const std::string& path) {
  const Node& node = at(path);
  return base::pack(static_cast<int>(node.kind), node.number, node.problem != nullptr,
                    base::digest(node.bytes));
}

}  // namespace clpc::source
