// openclc's command line, apart from what it shares with clpc's.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clpc::openclc {

enum class Product : std::uint8_t { none, blocks, bitcode };

struct Request {
  Product product = Product::none;
  std::string output_folder;
  unsigned address_bits = 64;
  bool double_as_single = false;
  /// All that is not Apple's own. Only this goes further.
  std::vector<std::string> clpc_words;
};

/// Whether the word is an option that chooses a product.
bool names_product(const std::string& word);

/// Throws on wrong usage.
Request parse_request(const std::vector<std::string>& words);

extern const char* const help;

}  // namespace clpc::openclc
