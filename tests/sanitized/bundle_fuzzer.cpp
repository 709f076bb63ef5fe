// A libFuzzer target for the bundle reader. docs/runtime.md has the command.
#include <cstdlib>

#include "base/decompress.hpp"
#include "base/hash.hpp"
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

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  check({data, size});
  // As a payload whose checksum holds.
  const std::string_view bytes{data, size};
  if (const std::size_t frame = bytes.find("\x28\xB5\x2F\xFD"); frame != std::string::npos) {
    clpc::base::decompress(bytes.substr(frame), std::size_t{1} << 16);
  }
  if (size >= header::size) {
    check(forged({data, size}));
  }
  return 0;
}
