// Lists of paths that child processes inherit.
#pragma once

#include <string>
#include <vector>

#include "base/process/shared_file.hpp"

namespace clpc::process {

/// Its changes last as long as it does.
class Inheritance {
 public:
  Inheritance() = default;
  Inheritance(const Inheritance&) = delete;
  Inheritance& operator=(const Inheritance&) = delete;
  ~Inheritance();

  /// The path, or another name for it if it has a list's separator.
  std::string listable(const std::string& path);

  /// In the list that the variable holds.
  void put_first(const char* variable, const std::string& path);

  /// Children get this library when they ask for another of its name. On Windows a copy of it goes
  /// beside `program`, unless such a file is there.
  void prefer_library(const std::string& path, const std::string& program);

 private:
  void forget_library();

  std::vector<std::pair<const char*, std::string>> earlier_;
  std::vector<SharedFile> aliases_;
  /// The library that is beside the program, held so that no other command removes it. Its path is
  /// empty unless this object put it there.
  base::File library_;
  std::string library_copy_;
};

}  // namespace clpc::process
