// A file in Chrome's trace event format. It is whole after each event, so a crash loses nothing.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/files.hpp"

namespace clpc::detail::trace {

/// Not for several threads at once.
class TraceFile {
 public:
  struct Detail {
    const char* name;
    std::string_view value;
  };

  /// If another process or plug-in is writing to `path`, takes `path.2`, or a later number.
  explicit TraceFile(const std::string& path);

  bool is_open() const { return file_ != nullptr; }

  /// Starts a row of the timeline.
  unsigned add_track(std::string_view name);

  /// Times are in nanoseconds.
  void add_span(unsigned track, const char* category, std::string_view name, std::int64_t start,
                std::int64_t end, std::initializer_list<Detail> details);

 private:
  void write(std::string event, unsigned track, std::initializer_list<Detail> details);

  base::File claim_;
  base::File file_;
  bool is_empty_ = true;
  unsigned tracks_ = 0;
};

}  // namespace clpc::detail::trace
