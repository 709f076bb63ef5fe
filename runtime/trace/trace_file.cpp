#include "runtime/trace/trace_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/log.hpp"

namespace clpc::detail::trace {
namespace {

constexpr char ending[] = "\n]\n";

void append_text(std::string& json, std::string_view text) {
  json += '"';
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ') {
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\u%04x", static_cast<unsigned char>(letter));
      json += escape;
    } else {
      json += letter;
    }
  }
  json += '"';
}

/// With an exponent, since printing a fraction would take the locale's decimal mark.
void append_microseconds(std::string& json, std::int64_t nanoseconds) {
  json += std::to_string(nanoseconds) + "e-3";
}

}  // namespace

TraceFile::TraceFile(const std::string& path) {
  std::string name = path;
  for (unsigned number = 2;; ++number) {
    claim_ = base::open_file(name, "ab");
    if (!claim_ || base::lock_file(claim_.get(), false)) {
      break;
    }
    name = path + "." + std::to_string(number);
  }
  file_ = base::open_file(name, "wb");
  const char* problem = file_ ? "" : std::strerror(errno);
  base::log((file_ ? "tracing to '" : "cannot trace to '") + name + (file_ ? "'" : "': ") +
            problem);
}

unsigned TraceFile::add_track(std::string_view name) {
  write(R"("ph":"M","name":"thread_name")", ++tracks_, {{"name", name}});
  return tracks_;
}

void TraceFile::add_span(unsigned track, const char* category, std::string_view name,
                         std::int64_t start, std::int64_t end,
                         std::initializer_list<Detail> details) {
  std::string event = R"("ph":"X","cat":)";
  append_text(event, category);
  append_text(event += R"(,"name":)", name);
  append_microseconds(event += R"(,"ts":)", start);
  append_microseconds(event += R"(,"dur":)", end - start);
  write(std::move(event), track, details);
}

void TraceFile::write(std::string event, unsigned track, std::initializer_list<Detail> details) {
  event += R"(,"args":{)";
  for (const Detail& detail : details) {
    append_text(event += &detail == details.begin() ? "" : ",", detail.name);
    append_text(event += ':', detail.value);
  }
  std::fprintf(file_.get(), "%s\n{%s},\"pid\":%ld,\"tid\":%u}", is_empty_ ? "[" : ",",
               event.c_str(), static_cast<long>(getpid()), track);
  is_empty_ = false;
  // The next event goes over the ending. A pipe gets none, which the format allows.
  if (std::ftell(file_.get()) > 0) {
    std::fputs(ending, file_.get());
    std::fseek(file_.get(), 1 - static_cast<long>(sizeof ending), SEEK_CUR);
  }
  std::fflush(file_.get());
}

}  // namespace clpc::detail::trace
