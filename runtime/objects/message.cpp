#include "objects/message.hpp"

#include "clpc/error.hpp"

namespace clpc::detail {

void MessagePart::append_to(std::string& message) const {
  if (text_ != nullptr) {
    message.append(text_, static_cast<std::size_t>(size_));
  } else {
    message += std::to_string(size_);
  }
}

void append(std::string& message, MessageParts parts) {
  for (const MessagePart& part : parts) {
    part.append_to(message);
  }
}

std::string message(MessageParts parts) {
  std::string text;
  append(text, parts);
  return text;
}

void throw_error(MessageParts parts, int status) {
  throw Error{message(parts), status};
}

}  // namespace clpc::detail
