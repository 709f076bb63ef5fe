// Values as bytes: the caches' keys, and what one of clpc's processes hands to another. No two
// lists of values of the same types give the same bytes. Nothing is promised to other releases.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "clpc/error.hpp"

namespace clpc::base {
namespace packing {

template <class T, class = void>
inline constexpr bool is_list = false;
template <class T>
inline constexpr bool is_list<T, std::void_t<typename T::iterator>> = true;

template <class T, class = void>
inline constexpr bool has_fields = false;
template <class T>
inline constexpr bool has_fields<T, decltype(T::with_fields(std::declval<T&>(), 0))> = true;

template <class T>
void write(std::string& bytes, const T& value) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    for (int i = 0; i < 8; ++i) {
      bytes += static_cast<char>(static_cast<std::uint64_t>(value) >> (8 * i));
    }
  } else if constexpr (std::is_same_v<T, std::string>) {
    write(bytes, value.size());
    bytes += value;
  } else if constexpr (std::is_same_v<T, std::optional<std::string>>) {
    write(bytes, std::pair{value.has_value(), value.value_or("")});
  } else if constexpr (is_list<T>) {
    write(bytes, value.size());
    for (const auto& element : value) {
      write(bytes, element);
    }
  } else if constexpr (has_fields<T>) {
    T::with_fields(value, [&](const auto&... fields) { (write(bytes, fields), ...); });
  } else {
    const auto& [first, second] = value;
    write(bytes, first);
    write(bytes, second);
  }
}

inline std::string_view take(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) {
    throw Error{"another of clpc's programs gave an answer that is cut short"};
  }
  const std::string_view front = bytes.substr(0, count);
  bytes.remove_prefix(front.size());
  return front;
}

inline std::uint64_t take_number(std::string_view& bytes) {
  const std::string_view digits = take(bytes, 8);
  std::uint64_t number = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    number = number << 8 | static_cast<unsigned char>(*digit);
  }
  return number;
}

template <class T>
void read(std::string_view& bytes, T& value) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    value = static_cast<T>(take_number(bytes));
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = take(bytes, take_number(bytes));
  } else if constexpr (is_list<T>) {
    for (std::uint64_t left = take_number(bytes); left > 0; --left) {
      read(bytes, value.emplace_back());
    }
  } else {
    T::with_fields(value, [&](auto&... fields) { (read(bytes, fields), ...); });
  }
}

}  // namespace packing

/// Takes integers, enumerators, strings, containers, structs of two members, and structs that have
/// `with_fields`.
template <class... Values>
std::string pack(const Values&... values) {
  std::string bytes;
  (packing::write(bytes, values), ...);
  return bytes;
}

/// For integers, strings, vectors and structs with `with_fields`.
template <class T>
T unpack(std::string_view bytes) {
  T value{};
  packing::read(bytes, value);
  return value;
}

}  // namespace clpc::base
