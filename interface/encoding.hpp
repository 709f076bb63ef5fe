// An interface inside a bundle.
#pragma once

#include "interface/interface.hpp"

namespace clpc::compiler {

/// Sets the variant's kernels, interface digest and types.
void store_interface(const Interface& interface, bundle::Variant& variant);

/// Throws if what is stored is not a valid interface.
Interface read_interface(const bundle::Variant& variant);

}  // namespace clpc::compiler
