#include "runtime/opencl/api.hpp"

// After api.hpp, which sets the OpenCL version.
#include <new>

#include "clpc/clpc.h"
#include "clpc/clpc.hpp"
#include "clpc/error.hpp"
#include "runtime/launch/program_state.hpp"
#include "runtime/objects/shapes.hpp"

struct clpc_program : clpc::Program {
  clpc_program(const clpc::Bundle& bundle, const char* interface_digest, cl_context context,
               cl_device_id device, const clpc::Options& options)
      : Program{bundle, interface_digest, context, device, options} {}
};

namespace {

using clpc::detail::Argument;

/// OpenCL promises 1024 bytes of arguments, which this many `int`s fill.
constexpr std::size_t arguments_on_stack = 256;

thread_local std::string last_error;

/// No exception may leave a C function.
template <class Action>
auto guarded(cl_int* status, Action action) noexcept -> decltype(action()) {
  cl_int ignored = CL_SUCCESS;
  cl_int& result = status != nullptr ? *status : ignored;
  result = CL_SUCCESS;
  try {
    try {
      return action();
    } catch (const clpc::Error& error) {
      result = error.status();
      last_error = error.what();
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      result = CL_INVALID_OPERATION;
      last_error = error.what();
    }
  } catch (const std::bad_alloc&) {
    result = CL_OUT_OF_HOST_MEMORY;
    last_error = "out of memory";  // Short enough to need none.
  }
  return {};
}

clpc_program& require(clpc_program* program) {
  if (program == nullptr) {
    throw clpc::Error{"the program is null", CL_INVALID_PROGRAM};
  }
  return *program;
}

clpc::Options parse(const char* options) {
  return clpc::Options{}.build_options(options != nullptr ? options : "");
}

clpc::Range convert(const clpc_range* given) {
  if (given == nullptr || given->dimensions < 1 || given->dimensions > 3) {
    throw clpc::Error{"a range has 1 to 3 dimensions", CL_INVALID_WORK_DIMENSION};
  }
  const std::size_t* size = given->global;
  clpc::Range range = given->dimensions == 1   ? clpc::Range{size[0]}
                      : given->dimensions == 2 ? clpc::Range{size[0], size[1]}
                                               : clpc::Range{size[0], size[1], size[2]};
  if (given->local[0] != 0) {
    const auto side = [&](int i) { return given->local[i] != 0 ? given->local[i] : 1; };
    range = range.local(side(0), side(1), side(2));
  }
  range = range.offset(given->offset[0], given->offset[1], given->offset[2]);
  return given->round_up != 0 ? range.round_up() : range;
}

clpc::Shape shape_of(std::size_t type) {
  for (const clpc::detail::ShapeInfo& shape : clpc::detail::shapes) {
    if (shape.type == type) {
      return static_cast<clpc::Shape>(&shape - clpc::detail::shapes);
    }
  }
  throw clpc::Error{"an image argument has no valid type", CL_INVALID_ARG_VALUE};
}

cl_mem memory_at(const void* value) {
  return *static_cast<const cl_mem*>(value);
}

Argument convert(const clpc_argument& given) {
  using Kind = Argument::Kind;
  const clpc::Access access = given.access == CL_MEM_READ_ONLY    ? clpc::Access::read_only
                              : given.access == CL_MEM_WRITE_ONLY ? clpc::Access::write_only
                                                                  : clpc::Access::read_write;
  if (given.kind == CLPC_LOCAL && given.size != 0) {
    return {Kind::local, clpc::detail::byte_size(given.count, given.size), nullptr};
  }
  if (given.kind == CLPC_SVM) {
    return {Kind::svm, 0, given.value};
  }
  if (given.value != nullptr) {
    switch (given.kind) {
      case CLPC_VALUE:
        return {Kind::bytes, given.size, given.value};
      case CLPC_BUFFER:
        return {Kind::foreign_buffer, 0, memory_at(given.value), access};
      case CLPC_IMAGE:
        return {Kind::foreign_image, 0, memory_at(given.value), access, shape_of(given.count)};
      case CLPC_PIPE:
        return {Kind::foreign_pipe, given.size, memory_at(given.value)};
      default:
        break;
    }
  }
  throw clpc::Error{"an argument is not filled in", CL_INVALID_ARG_VALUE};
}

}  // namespace

cl_program clpc_load(const void* bundle, size_t size, cl_context context, cl_device_id device,
                     const char* options, cl_int* status) {
  return guarded(status,
                 [&] { return clpc::load({bundle, size}, context, device, parse(options)); });
}

cl_program clpc_build(const char* folder, cl_context context, cl_device_id device,
                      const char* source, const char* options, cl_int* status) {
  return guarded(status, [&] {
    if (folder == nullptr || source == nullptr) {
      throw clpc::Error{"the folder or the source is null"};
    }
    return clpc::Recording{folder}.build(context, device, source,
                                         options != nullptr ? options : "");
  });
}

const char* clpc_last_error() {
  return last_error.c_str();
}

cl_device_id clpc_select_device(const char* selector, cl_int* status) {
  return guarded(
      status, [&] { return clpc::Device::select(selector != nullptr ? selector : "").native(); });
}

clpc_program* clpc_program_create(const void* bundle, size_t size, const char* interface_digest,
                                  cl_context context, cl_device_id device, const char* options,
                                  cl_int* status) {
  return guarded(status, [&] {
    return new clpc_program{{bundle, size}, interface_digest, context, device, parse(options)};
  });
}

clpc_program* clpc_program_create_in_background(const void* bundle, size_t size,
                                                const char* interface_digest, cl_context context,
                                                cl_device_id device, const char* options,
                                                cl_int* status) {
  return guarded(status, [&] {
    return new clpc_program{
        {bundle, size}, interface_digest, context, device, parse(options).in_background()};
  });
}

int clpc_program_is_ready(clpc_program* program) {
  return program == nullptr || program->is_ready() ? 1 : 0;
}

cl_int clpc_program_wait(clpc_program* program) {
  cl_int status = CL_SUCCESS;
  guarded(&status, [&] {
    require(program).wait();
    return true;
  });
  return status;
}

void clpc_program_release(clpc_program* program) {
  delete program;
}

cl_program clpc_program_native(clpc_program* program) {
  return guarded(nullptr, [&] { return require(program).native(); });
}

const char* clpc_program_image(clpc_program* program) {
  return guarded(nullptr, [&] { return require(program).image().c_str(); });
}

cl_kernel clpc_program_kernel(clpc_program* program, const char* name, cl_int* status) {
  return guarded(status, [&] { return require(program).kernel(name != nullptr ? name : ""); });
}

cl_int clpc_launch(clpc_program* program, size_t kernel, cl_command_queue queue,
                   const clpc_range* range, const clpc_argument* arguments, size_t count,
                   cl_event* event) {
  cl_int status = CL_SUCCESS;
  guarded(&status, [&] {
    const clpc::Range work = convert(range);
    // Raw room, so that a launch does not pay for initialising the slots that it leaves unused.
    alignas(Argument) unsigned char few[arguments_on_stack * sizeof(Argument)];
    std::vector<Argument> many(count > arguments_on_stack ? count : 0, {{}, 0, nullptr});
    Argument* converted = many.empty() ? reinterpret_cast<Argument*>(few) : many.data();
    for (std::size_t i = 0; i < count; ++i) {
      new (converted + i) Argument{convert(arguments[i])};
    }
    const clpc::WaitList after = event == nullptr && range->wait_count == 0
                                     ? clpc::WaitList{clpc::no_event}
                                     : clpc::WaitList{range->wait_list, range->wait_count};
    const clpc::Event done =
        require(program).state().launch(kernel, queue, work, converted, count, after);
    if (event != nullptr) {
      *event = clpc::detail::Handle<cl_event>::share(done.native()).release();
    }
    return true;
  });
  return status;
}
