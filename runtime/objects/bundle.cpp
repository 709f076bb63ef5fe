#include "clpc/bundle.hpp"

#include "runtime/objects/shared_state.hpp"

namespace clpc {

using detail::BundleState;

template <>
void detail::References<BundleState*>::retain(BundleState* native) noexcept {
  ++native->references;
}

template <>
void detail::References<BundleState*>::release(BundleState* native) noexcept {
  if (--native->references == 0) {
    delete native;
  }
}

Bundle::Bundle(BundleState* state) : state_{detail::Handle<BundleState*>::adopt(state)} {}

Bundle::Bundle(const void* data, std::size_t size)
    : Bundle{new BundleState{bundle::read_contents(
          bundle::Storage::borrowing({static_cast<const char*>(data), data != nullptr ? size : 0}),
          bundle::Purpose::loading)}} {}

Bundle Bundle::open(const std::string& path) {
  return Bundle{new BundleState{bundle::open_contents(path, bundle::Purpose::loading)}};
}

const std::string& Bundle::name() const noexcept {
  return state().contents.name;
}

}  // namespace clpc
