// Listing what a bundle holds.
#include "runtime/c/shared.hpp"

#include <deque>

#include "interface/encoding.hpp"
#include "runtime/objects/shapes.hpp"

using clpc::c::guarded;

/// It has copies of all that it tells, so the bundle's bytes may go.
struct clpc_bundle {
  struct Variant {
    const char* name;
    std::vector<clpc_signature> kernels;
  };

  explicit clpc_bundle(const clpc::Bundle& bundle) {
    for (const clpc::Variant& variant : bundle.variants()) {
      const clpc::compiler::Interface read =
          clpc::compiler::read_interface(bundle.state().contents.variants[variants.size()]);
      variants.push_back({keep(variant.name()), {}});
      for (const clpc::compiler::Signature& kernel : read.kernels) {
        variants.back().kernels.push_back(keep(kernel));
      }
    }
  }

  std::vector<Variant> variants;

 private:
  const char* keep(std::string text) { return texts_.emplace_back(std::move(text)).c_str(); }

  clpc_signature keep(const clpc::compiler::Signature& kernel) {
    std::vector<clpc_parameter>& list = parameters_.emplace_back();
    for (const clpc::compiler::Parameter& parameter : kernel.parameters) {
      list.push_back({keep(parameter.name), static_cast<clpc_parameter_kind>(parameter.kind),
                      clpc::detail::flags_of(clpc::c::access_of(parameter)),
                      keep(describe(*parameter.type)), static_cast<size_t>(parameter.type->size)});
    }
    return {keep(kernel.name), keep(kernel.declaration()), list.size(), list.data()};
  }

  std::deque<std::string> texts_;
  std::deque<std::vector<clpc_parameter>> parameters_;
};

namespace {

template <class Item>
const Item& item_at(const std::vector<Item>& items, size_t index, const std::string& noun) {
  if (index >= items.size()) {
    throw clpc::Error{"the bundle has no " + noun + " " + std::to_string(index), CL_INVALID_VALUE};
  }
  return items[index];
}

const std::vector<clpc_bundle::Variant>& variants_of(const clpc_bundle* bundle) {
  if (bundle == nullptr) {
    throw clpc::Error{"the bundle is null", CL_INVALID_VALUE};
  }
  return bundle->variants;
}

const std::vector<clpc_signature>& kernels_of(const clpc_bundle* bundle, size_t variant) {
  return item_at(variants_of(bundle), variant, "variant").kernels;
}

}  // namespace

clpc_bundle* clpc_bundle_open(const void* bytes, size_t size, cl_int* status) {
  return guarded(status, [&] { return new clpc_bundle{clpc::Bundle{bytes, size}}; });
}

void clpc_bundle_release(clpc_bundle* bundle) {
  delete bundle;
}

size_t clpc_variant_count(const clpc_bundle* bundle) {
  return guarded(nullptr, [&] { return variants_of(bundle).size(); });
}

const char* clpc_variant_name(const clpc_bundle* bundle, size_t variant) {
  return guarded(nullptr, [&] { return item_at(variants_of(bundle), variant, "variant").name; });
}

size_t clpc_kernel_count(const clpc_bundle* bundle, size_t variant) {
  return guarded(nullptr, [&] { return kernels_of(bundle, variant).size(); });
}

cl_int clpc_find_kernel(const clpc_bundle* bundle, size_t variant, const char* name,
                        size_t* kernel) {
  cl_int status = CL_SUCCESS;
  const size_t index = guarded(&status, [&] {
    const std::string wanted = name != nullptr ? name : "";
    const std::vector<clpc_signature>& kernels = kernels_of(bundle, variant);
    for (size_t i = 0; i < kernels.size(); ++i) {
      if (kernels[i].name == wanted) {
        return i;
      }
    }
    throw clpc::Error{"the bundle has no kernel '" + wanted + "'", CL_INVALID_KERNEL_NAME};
  });
  if (kernel != nullptr) {
    *kernel = index;
  }
  return status;
}

const clpc_signature* clpc_kernel_signature(const clpc_bundle* bundle, size_t variant,
                                            size_t kernel) {
  return guarded(nullptr, [&] { return &item_at(kernels_of(bundle, variant), kernel, "kernel"); });
}
