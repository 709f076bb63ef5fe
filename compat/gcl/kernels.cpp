#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "internal.hpp"

// After the library's header, which sets the OpenCL version.
#include <clpc/clpc.h>

namespace clpc::gcl {
namespace {

/// A program's `state`. It is loaded on each device when it is first used there.
struct Loaded {
  std::mutex mutex;
  std::map<cl_device_id, clpc_program*> on_device;
};

struct Block {
  clpc_gcl_program* program;
  const char* kernel;
};

struct Registry {
  std::mutex mutex;
  std::map<const void*, Block> blocks;
  std::map<sampler_t, cl_sampler> samplers;
};

clpc_program* load(clpc_gcl_program& program, const DeviceQueue& queue) {
  std::unique_lock registry_lock{lasting<Registry>().mutex};
  if (program.state == nullptr) {
    program.state = new Loaded;
  }
  auto& state = *static_cast<Loaded*>(program.state);
  registry_lock.unlock();

  const std::lock_guard lock{state.mutex};
  clpc_program*& loaded = state.on_device[queue.device];
  if (loaded == nullptr) {
    std::size_t size = 0;
    const void* bundle = program.bundle(&size);
    loaded = clpc_program_create(bundle, size, program.interface_digest, queue.context,
                                 queue.device, nullptr, nullptr);
  }
  if (loaded == nullptr) {
    throw std::runtime_error{clpc_last_error()};
  }
  return loaded;
}

/// A new one, which no launch has set arguments on.
cl_kernel create_kernel(const void* address, const DeviceQueue& queue) {
  auto& registry = lasting<Registry>();
  std::unique_lock lock{registry.mutex};
  const auto found = registry.blocks.find(address);
  if (found == registry.blocks.end()) {
    throw std::runtime_error{"the block is not a kernel's"};
  }
  const Block block = found->second;
  lock.unlock();
  cl_int status = CL_SUCCESS;
  cl_kernel kernel =
      clCreateKernel(clpc_program_native(load(*block.program, queue)), block.kernel, &status);
  check(status, "create the kernel");
  return kernel;
}

/// Gives a place that stays valid.
const cl_sampler* sampler_for(sampler_t flags, cl_context context) {
  constexpr cl_addressing_mode modes[] = {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE,
                                          CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                          CL_ADDRESS_MIRRORED_REPEAT};
  const sampler_t mode = flags / CLK_ADDRESS_CLAMP_TO_EDGE;
  if (mode >= std::size(modes) ||
      flags % CLK_ADDRESS_CLAMP_TO_EDGE > (CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_LINEAR)) {
    throw std::runtime_error{"a sampler is made of CLK_ flags"};
  }
  auto& registry = lasting<Registry>();
  const std::lock_guard lock{registry.mutex};
  cl_sampler& sampler = registry.samplers[flags];
  if (sampler == nullptr) {
    cl_int status = CL_SUCCESS;
    sampler = clCreateSampler(
        context, (flags & CLK_NORMALIZED_COORDS_TRUE) != 0 ? CL_TRUE : CL_FALSE, modes[mode],
        (flags & CLK_FILTER_LINEAR) != 0 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    check(status, "create the sampler");
  }
  return &sampler;
}

/// What an argument refers to while it is launched.
struct Held {
  Memory owner;
  cl_mem handle = nullptr;
};

clpc_argument convert(const clpc_gcl_argument& given, Held& held, cl_context context) {
  switch (given.kind) {
    case CLPC_GCL_POINTER:
      if (given.value != nullptr) {
        held.owner = require_on_device(given.value).as_buffer();
        held.handle = held.owner.get();
      }
      // As a plain value, since these programs give read-only memory to pointers that lack `const`.
      return {CLPC_VALUE, static_cast<const void*>(&held.handle), sizeof(cl_mem), 0, 0};
    case CLPC_GCL_LOCAL:
      return {CLPC_LOCAL, nullptr, 1, given.size, 0};
    case CLPC_GCL_SAMPLER:
      return {CLPC_VALUE, static_cast<const void*>(sampler_for(given.size, context)),
              sizeof(cl_sampler), 0, 0};
    case CLPC_GCL_IMAGE:
      held.handle = static_cast<cl_mem>(const_cast<void*>(given.value));
      return {CLPC_IMAGE, static_cast<const void*>(&held.handle), 0, given.size, given.access};
    default:
      return {CLPC_VALUE, given.value, given.size, 0, 0};
  }
}

clpc_range convert(const cl_ndrange* given) {
  if (given == nullptr || given->work_dim < 1 || given->work_dim > 3) {
    throw std::runtime_error{"a range has 1 to 3 dimensions"};
  }
  clpc_range range = clpc_range_1d(1);
  range.dimensions = static_cast<cl_uint>(given->work_dim);
  std::copy_n(given->global_work_offset, given->work_dim, range.offset);
  std::copy_n(given->global_work_size, given->work_dim, range.global);
  if (std::count(given->local_work_size, given->local_work_size + given->work_dim, 0) == 0) {
    std::copy_n(given->local_work_size, given->work_dim, range.local);
  }
  return range;
}

}  // namespace
}  // namespace clpc::gcl

using namespace clpc::gcl;

void clpc_gcl_register(const void* block, clpc_gcl_program* program, const char* kernel) {
  guarded(kernel, [&] {
    auto& registry = lasting<Registry>();
    const std::lock_guard lock{registry.mutex};
    registry.blocks[block] = {program, kernel};
  });
}

void clpc_gcl_launch(clpc_gcl_program* program, size_t index, const char* kernel,
                     const cl_ndrange* range, const clpc_gcl_argument* arguments, size_t count) {
  guarded(kernel, [&] {
    const DeviceQueue& queue = current_queue();
    const clpc_range work = convert(range);
    std::vector<Held> held(count);
    std::vector<clpc_argument> converted(count);
    for (std::size_t i = 0; i < count; ++i) {
      try {
        converted[i] = convert(arguments[i], held[i], queue.context);
      } catch (const std::runtime_error& error) {
        throw std::runtime_error{std::string{"argument '"} + arguments[i].name +
                                 "': " + error.what()};
      }
    }
    cl_event event = nullptr;
    if (clpc_launch(load(*program, queue), index, queue.commands, &work, converted.data(), count,
                    &event) != CL_SUCCESS) {
      throw std::runtime_error{clpc_last_error()};
    }
    // Callers count on the work being done when their block ends, and nothing tells of that end.
    const cl_int status = clWaitForEvents(1, &event);
    clReleaseEvent(event);
    check(status, "finish the kernel");
  });
}

cl_kernel gcl_create_kernel_from_block(void* kernel_block) {
  return guarded(__func__, [&] { return create_kernel(kernel_block, current_queue()); });
}

void gcl_get_kernel_block_workgroup_info(void* kernel_block, cl_kernel_work_group_info name,
                                         size_t size, void* value, size_t* size_ret) {
  guarded(__func__, [&] {
    const DeviceQueue& queue = current_queue();
    cl_kernel kernel = create_kernel(kernel_block, queue);
    const cl_int status =
        clGetKernelWorkGroupInfo(kernel, queue.device, name, size, value, size_ret);
    clReleaseKernel(kernel);
    check(status, "query the kernel");
  });
}
