#include "runtime/c/shared.hpp"

#include <cstring>

#include "interface/encoding.hpp"
#include "runtime/objects/shapes.hpp"

using clpc::c::guarded;
using clpc::c::require;

const clpc::compiler::Interface& clpc_program::signatures() {
  std::call_once(has_signatures_, [&] {
    signatures_ = clpc::compiler::read_interface(
        state().bundle().state().contents.variants[state().variant_index()]);
  });
  return signatures_;
}

namespace {

using clpc::detail::Argument;

/// OpenCL promises 1024 bytes of arguments, which this many `int`s fill.
constexpr std::size_t arguments_on_stack = 256;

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
      case CLPC_SAMPLER:
        return {Kind::sampler, 0, *static_cast<const cl_sampler*>(given.value)};
      default:
        break;
    }
  }
  throw clpc::Error{"an argument is not filled in", CL_INVALID_ARG_VALUE};
}

class PackedArguments {
 public:
  PackedArguments(const void* bytes, std::size_t size)
      : rest_{static_cast<const char*>(bytes), size} {}

  Argument take(const clpc::compiler::Parameter& parameter) {
    using clpc::compiler::ParameterKind;
    using Kind = Argument::Kind;
    const clpc::Access access = clpc::c::access_of(parameter);
    const auto size = static_cast<std::size_t>(parameter.type->size);
    switch (parameter.kind) {
      case ParameterKind::value:
        return {Kind::bytes, size, take_bytes(size)};
      case ParameterKind::global_pointer:
      case ParameterKind::constant_pointer: {
        const void* memory = take_as<void*>();
        return {take_as<char>() != 0 ? Kind::svm : Kind::foreign_buffer, 0, memory, access};
      }
      case ParameterKind::local_pointer:
        return {Kind::local, take_as<std::size_t>(), nullptr};
      case ParameterKind::image:
        return {Kind::foreign_image, 0, take_as<void*>(), access,
                shape_named(parameter.type->name)};
      case ParameterKind::pipe:
        return {Kind::foreign_pipe, size, take_as<void*>()};
      case ParameterKind::sampler:
        return {Kind::sampler, 0, take_as<void*>()};
      default:
        return {Kind::held, sizeof(void*), take_as<void*>()};
    }
  }

  void require_end() const {
    if (!rest_.empty()) {
      refuse();
    }
  }

 private:
  [[noreturn]] static void refuse() {
    throw clpc::Error{"the packed arguments do not have the size that the kernel's take",
                      CL_INVALID_ARG_SIZE};
  }

  static clpc::Shape shape_named(const std::string& name) {
    for (const clpc::detail::ShapeInfo& shape : clpc::detail::shapes) {
      if (shape.name == name + "_t") {
        return static_cast<clpc::Shape>(&shape - clpc::detail::shapes);
      }
    }
    throw clpc::Error{"this runtime does not know '" + name + "_t'", CL_INVALID_ARG_VALUE};
  }

  const char* take_bytes(std::size_t count) {
    if (count > rest_.size()) {
      refuse();
    }
    rest_.remove_prefix(count);
    return rest_.data() - count;
  }

  template <class T>
  T take_as() {
    T value{};
    std::memcpy(static_cast<void*>(&value), take_bytes(sizeof value), sizeof value);
    return value;
  }

  std::string_view rest_;
};

}  // namespace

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

cl_event clpc_launch_packed(clpc_program* program, size_t kernel, cl_command_queue queue,
                            const clpc_range* range, const void* arguments, size_t size,
                            cl_int* status) {
  return guarded(status, [&] {
    const auto& kernels = require(program).signatures().kernels;
    if (kernel >= kernels.size()) {
      throw clpc::Error{"the program has no kernel " + std::to_string(kernel), CL_INVALID_KERNEL};
    }
    PackedArguments packed{arguments, size};
    std::vector<Argument> converted;
    converted.reserve(kernels[kernel].parameters.size());
    for (const clpc::compiler::Parameter& parameter : kernels[kernel].parameters) {
      converted.push_back(packed.take(parameter));
    }
    packed.require_end();
    const clpc::Range work = convert(range);
    const clpc::Event done =
        program->state().launch(kernel, queue, work, converted.data(), converted.size(),
                                {range->wait_list, range->wait_count});
    return clpc::detail::Handle<cl_event>::share(done.native()).release();
  });
}
