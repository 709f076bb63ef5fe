#pragma once

#include "compiler/backend/target.hpp"
#include "sanitizer/messages.hpp"

namespace clpc::compiler::instrumenting {

/// A target whose one image has the kernel, instrumented, and whose `answers` are its packed
/// `sanitizer::Plan`. With no `inner` target to make code, the image only describes the kernel.
std::shared_ptr<const Target> make_target(std::shared_ptr<const Target> inner,
                                          sanitizer::Request request);

}  // namespace clpc::compiler::instrumenting
