#pragma once

#include <cstddef>
#include <cstdint>

#include "clpc/handle.hpp"

CLPC_BEGIN_HEADER

namespace clpc {
namespace detail {

[[noreturn]] void refuse_count(bool negative, std::uint64_t magnitude);

/// A size or an index, from any integer type. A negative one throws.
class Count {
 public:
  template <class Integer, Require<std::is_integral_v<Integer> || std::is_enum_v<Integer>> = 0,
            class = decltype(+std::declval<Integer>())>
  Count(Integer value) : value_{static_cast<std::size_t>(+value)} {
    const auto wide = static_cast<std::uint64_t>(+value);
    if constexpr (std::is_signed_v<decltype(+value)>) {
      if (value < 0) {
        refuse_count(true, 0 - wide);
      }
    }
    if (wide != value_) {
      refuse_count(false, wide);
    }
  }

  operator std::size_t() const noexcept { return value_; }

 private:
  std::size_t value_;
};

/// opencl.hpp's `cl::NDRange`.
template <class Foreign>
using RequireSizes = RequireSame<
    decltype(std::declval<const Foreign&>().get()[std::declval<const Foreign&>().dimensions()]),
    std::size_t>;

/// One of its sides, or `rest` past its dimensions.
template <class Foreign>
std::size_t side_of(const Foreign& sizes, std::size_t dimension, std::size_t rest) {
  return dimension < sizes.dimensions() ? sizes.get()[dimension] : rest;
}

[[noreturn]] void refuse_null_range();

}  // namespace detail

/// The work-items of a launch: a count, or `Range{width, height}.local(16, 16).offset(x, y)`.
/// Without `local`, the kernel's `reqd_work_group_size` applies, then a `--local-size` that divides
/// the range, then the driver's choice. An empty range launches nothing.
class Range {
  using Count = detail::Count;

 public:
  template <class Integer, detail::Require<std::is_convertible_v<Integer, Count>> = 0>
  Range(Integer x) : global_{Count{x}, 1, 1}, dimensions_{1} {}
  Range(Count x, Count y) : global_{x, y, 1}, dimensions_{2} {}
  Range(Count x, Count y, Count z) : global_{x, y, z}, dimensions_{3} {}

  template <class Foreign, detail::RequireSizes<Foreign> = 0>
  Range(const Foreign& sizes)
      : global_{detail::side_of(sizes, 0, 1), detail::side_of(sizes, 1, 1),
                detail::side_of(sizes, 2, 1)},
        dimensions_{static_cast<unsigned>(sizes.dimensions())} {
    if (dimensions_ == 0) {
      detail::refuse_null_range();
    }
  }

  [[nodiscard]] Range local(Count x, Count y = 1, Count z = 1) const {
    Range range = *this;
    range.local_ = {{x, y, z}};
    range.has_local_ = true;
    return range;
  }

  [[nodiscard]] Range offset(Count x, Count y = 0, Count z = 0) const {
    Range range = *this;
    range.offset_ = {{x, y, z}};
    return range;
  }

  /// `cl::NullRange` is no local size, and no offset.
  template <class Foreign, detail::RequireSizes<Foreign> = 0>
  [[nodiscard]] Range local(const Foreign& sizes) const {
    Range range = local(detail::side_of(sizes, 0, 1), detail::side_of(sizes, 1, 1),
                        detail::side_of(sizes, 2, 1));
    range.has_local_ = sizes.dimensions() != 0;
    return range;
  }

  template <class Foreign, detail::RequireSizes<Foreign> = 0>
  [[nodiscard]] Range offset(const Foreign& sizes) const {
    return offset(detail::side_of(sizes, 0, 0), detail::side_of(sizes, 1, 0),
                  detail::side_of(sizes, 2, 0));
  }

  /// Launches whole work-groups, and so perhaps more work-items than were asked for. The kernel has
  /// to check its bounds.
  [[nodiscard]] Range round_up() const {
    Range range = *this;
    range.rounds_up_ = true;
    return range;
  }

  unsigned dimensions() const noexcept { return dimensions_; }
  /// Each of these points to three values. `local_size()` is null unless `local` was called.
  const std::size_t* global_size() const noexcept { return global_; }
  const std::size_t* global_offset() const noexcept { return offset_.values; }
  const std::size_t* local_size() const noexcept { return has_local_ ? local_.values : nullptr; }
  bool rounds_up() const noexcept { return rounds_up_; }

 private:
  struct Triple {
    std::size_t values[3];
  };

  std::size_t global_[3];
  Triple local_{};
  Triple offset_{};
  unsigned dimensions_;
  bool has_local_ = false;
  bool rounds_up_ = false;
};

}  // namespace clpc

CLPC_END_HEADER
