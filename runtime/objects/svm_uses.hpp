// Unlike a buffer, shared virtual memory is not kept alive by the commands that use it. This
// follows the launches that use each `SvmBuffer` on other queues than its own.
#pragma once

#include <optional>
#include <vector>

#include "runtime/opencl/api.hpp"

namespace clpc::detail {

void follow_svm(const void* start, std::size_t size, cl_command_queue own);

/// The pointer can be anywhere in an allocation, or in none that is followed.
void note_svm_use(const void* pointer, cl_command_queue queue, const Handle<cl_event>& launch);

/// Gives the launches that may not have ended. Nothing if the memory is a parent process's.
std::optional<std::vector<Handle<cl_event>>> stop_following_svm(const void* start);

}  // namespace clpc::detail
