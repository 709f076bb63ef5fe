// A libFuzzer target for the bundle reader. docs/runtime.md has the command.
#include <zstd.h>

#include <algorithm>
#include <cstdlib>

#include "base/hash.hpp"
#include "base/zstd/decompress.hpp"
#include "bundle/contents.hpp"
#include "bundle/layout.hpp"
#include "bundle/record.hpp"
#include "clpc/error.hpp"

namespace {

using namespace clpc::bundle;

void overwrite(std::string& bytes, std::size_t offset, std::uint64_t value) {
  std::string field;
  append_integer(field, value, 8);
  bytes.replace(offset, 8, field);
}

/// With the size and the checksum put right, so that a mutation gets as far as the index.
std::string forged(std::string bytes) {
  overwrite(bytes, header::total_size, bytes.size());
  overwrite(
      bytes, header::index_checksum,
      clpc::base::checksum(bytes.substr(header::size, read_integer(bytes, header::index_size, 4))));
  return bytes;
}

Contents read(std::string_view bytes) {
  return read_contents(Storage::borrowing(bytes));
}

/// Bytes are refused with an `Error`, or give contents that survive being written and read.
void check(std::string_view bytes) {
  // In a block of their exact size, so that reading one byte too far is found.
  const std::vector<char> exact{bytes.begin(), bytes.end()};
  std::string written;
  try {
    written = write_contents(read({exact.data(), exact.size()}));
  } catch (const clpc::Error&) {
    return;
  }
  if (write_contents(read(written)) != written) {
    std::abort();
  }
}

/// Each decoder takes a few malformed frames that the other refuses, but what both take is the
/// same.
void check_frame(std::string_view frame) {
  const std::size_t size =
      std::min<std::uint64_t>(ZSTD_getFrameContentSize(frame.data(), frame.size()), 1 << 18);
  if (const std::optional<std::string> bytes = clpc::base::decompress(frame, size)) {
    std::string expected(size, '\0');
    if (ZSTD_decompress(expected.data(), size, frame.data(), frame.size()) == size &&
        *bytes != expected) {
      std::abort();
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  check({data, size});
  // As a payload whose checksum holds.
  const std::string_view bytes{data, size};
  if (const std::size_t frame = bytes.find("\x28\xB5\x2F\xFD"); frame != std::string::npos) {
    check_frame(bytes.substr(frame));
  }
  if (size >= header::size) {
    check(forged({data, size}));
  }
  return 0;
}
