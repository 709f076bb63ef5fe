// Images on their way from a child process.
#pragma once

#include "bundle/contents.hpp"

namespace clpc::bundle {

std::string pack_images(const std::vector<Image>& images);
std::vector<Image> unpack_images(std::string_view bytes);

}  // namespace clpc::bundle
