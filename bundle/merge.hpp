#pragma once

#include "bundle/contents.hpp"

namespace clpc::bundle {

/// Adds an image in loading order. It replaces one of the same name and conditions.
void add_image(Variant& variant, Image image);

/// Adds the images of `other`. Throws, and says how they differ, unless both are the same program.
void merge_into(Contents& contents, const Contents& other);

}  // namespace clpc::bundle
