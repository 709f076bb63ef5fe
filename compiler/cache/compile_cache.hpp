// Programs that were compiled before, by all that went into them. Trouble with the cache is a miss.
#pragma once

#include <ctime>

#include "base/store/store.hpp"
#include "compiler/pipeline/build.hpp"

namespace clpc::compiler {

/// The one entry for a program and a plan.
struct CacheEntry {
  std::string key;
  std::string name;
  SourceOptions options;
  /// A time before the sources were read.
  timespec start;
  base::Store store = base::Store::named(base::compile_store);

  /// Writes to `log` what building the program did.
  std::optional<BuiltProgram> find(std::ostream& log) const;
  /// Gives the program its receipt, if it was stored.
  void keep(BuiltProgram& program, const std::string& messages) const;
};

}  // namespace clpc::compiler
