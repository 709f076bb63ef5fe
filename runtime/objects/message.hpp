// Putting messages together. A chain of `+` compiles to several times as much code, and the runtime
// has enough messages for that to show in every program's size.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "clpc/handle.hpp"

namespace clpc::detail {

/// Refers to a text, or holds an unsigned number.
class MessagePart {
 public:
  MessagePart(std::string_view text) : text_{text.empty() ? "" : text.data()}, size_{text.size()} {}
  MessagePart(const std::string& text) : text_{text.data()}, size_{text.size()} {}
  MessagePart(const char* text) : text_{text}, size_{std::char_traits<char>::length(text)} {}

  template <class Number, Require<std::is_unsigned_v<Number> && sizeof(Number) != 1> = 0>
  MessagePart(Number number) : text_{nullptr}, size_{number} {}

  void append_to(std::string& message) const;

 private:
  const char* text_;
  /// The number itself, if there is no text.
  std::uint64_t size_;
};

using MessageParts = std::initializer_list<MessagePart>;

std::string message(MessageParts parts);
void append(std::string& message, MessageParts parts);

/// Throws an `Error`. The default is `CL_INVALID_VALUE`.
[[noreturn]] void throw_error(MessageParts parts, int status = -30);

}  // namespace clpc::detail
