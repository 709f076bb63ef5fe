#pragma once

#include <cstddef>
#include <initializer_list>

#include "clpc/handle.hpp"

CLPC_BEGIN_HEADER

namespace clpc {

/// As a launcher's last argument, spares the driver the event, which can be most of a launch's
/// cost. The `Event` that comes back throws if it is waited for, timed or put into a wait list.
inline constexpr struct NoEvent {
} no_event;

/// The completion of a launch. A default event counts as complete.
class Event {
 public:
  Event() = default;
  /// Wraps an event of yours, which stays yours to release.
  explicit Event(cl_event native) noexcept : handle_{detail::Handle<cl_event>::share(native)} {}
  explicit Event(detail::Handle<cl_event> handle) noexcept : handle_{std::move(handle)} {}
  explicit Event(NoEvent /*tag*/) noexcept : was_declined_{true} {}

  /// Blocks until the command is done, and throws if it failed.
  void wait() const;

  /// Waits, then gives the time that the command ran on the device. Needs a queue with profiling,
  /// which those that clpc creates have.
  double seconds() const;

  cl_event native() const noexcept { return handle_.get(); }

  /// To opencl.hpp's or Boost.Compute's event, which gets a reference of its own.
  template <class Foreign, detail::RequireForeign<cl_event, Foreign> = 0,
            detail::Require<std::is_constructible_v<Foreign, cl_event, bool>> = 0>
  operator Foreign() const {
    cl_event event = awaitable();
    return event != nullptr ? Foreign(event, true) : Foreign();
  }

 private:
  friend class WaitList;

  /// Null if there is nothing to wait for. Throws if there is, but no event for it.
  cl_event awaitable() const;

  detail::Handle<cl_event> handle_;
  bool was_declined_ = false;
};

/// A launcher's last, optional parameter: the events to wait for. Takes one event, `{a, b}`, or an
/// indexable container, of clpc's, raw or another library's events. It only refers to them.
class WaitList {
  struct Item : detail::Borrowed<cl_event> {
    using Borrowed::Borrowed;
    Item(const Event& event) : Borrowed{event.awaitable()} {}
  };

 public:
  WaitList() = default;
  WaitList(NoEvent /*tag*/) noexcept : wants_event_{false} {}

  template <class One, detail::Require<std::is_convertible_v<const One&, Item>> = 0>
  WaitList(const One& event)
      : items_{static_cast<const void*>(&event)},
        size_{1},
        at_{[](const void* item, std::size_t /*index*/) {
          return Item{*static_cast<const One*>(item)}.native();
        }} {}

  WaitList(const std::initializer_list<Item>& events)
      : items_{events.begin()}, size_{events.size()}, at_{[](const void* items, std::size_t index) {
          return static_cast<const Item*>(items)[index].native();
        }} {}

  template <class Many, class = decltype(Item{std::declval<const Many&>()[0]}),
            class = decltype(std::declval<const Many&>().size())>
  WaitList(const Many& events)
      : items_{&events}, size_{events.size()}, at_{[](const void* items, std::size_t index) {
          return Item{(*static_cast<const Many*>(items))[index]}.native();
        }} {}

  WaitList(const cl_event* events, std::size_t size)
      : items_{static_cast<const void*>(events)},
        size_{size},
        at_{[](const void* items, std::size_t index) {
          return static_cast<const cl_event*>(items)[index];
        }} {}

  std::size_t size() const noexcept { return size_; }
  cl_event operator[](std::size_t index) const { return at_(items_, index); }
  bool wants_event() const noexcept { return wants_event_; }

 private:
  const void* items_ = nullptr;
  std::size_t size_ = 0;
  cl_event (*at_)(const void*, std::size_t) = nullptr;
  bool wants_event_ = true;
};

}  // namespace clpc

CLPC_END_HEADER
