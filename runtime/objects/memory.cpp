#include "runtime/objects/memory.hpp"

#include "clpc/buffer.hpp"
#include "clpc/error.hpp"
#include "runtime/objects/shapes.hpp"
#include "runtime/opencl/api.hpp"

namespace clpc::detail {
namespace {

std::string type_name(cl_mem_object_type type) {
  for (const ShapeInfo& shape : shapes) {
    if (shape.type == type) {
      return std::string{"an "} + shape.name;
    }
  }
  return type == CL_MEM_OBJECT_PIPE ? "a pipe" : "a buffer";
}

void check_type(cl_mem memory, cl_mem_object_type expected) {
  if (memory == nullptr) {
    throw Error{"it is null, where " + type_name(expected) + " is needed", CL_INVALID_MEM_OBJECT};
  }
  const auto type = query<cl_mem_object_type>(api().clGetMemObjectInfo, memory, CL_MEM_TYPE);
  if (type != expected) {
    throw Error{"it is " + type_name(type) + ", where " + type_name(expected) + " is needed",
                CL_INVALID_MEM_OBJECT};
  }
}

void check_access(cl_mem memory, Access access) {
  const auto flags = query<cl_mem_flags>(api().clGetMemObjectInfo, memory, CL_MEM_FLAGS);
  if (access != Access::read_only && (flags & CL_MEM_READ_ONLY) != 0) {
    throw Error{"it is CL_MEM_READ_ONLY, where writable memory is needed", CL_INVALID_MEM_OBJECT};
  }
  if (access != Access::write_only && (flags & CL_MEM_WRITE_ONLY) != 0) {
    throw Error{"it is CL_MEM_WRITE_ONLY, where readable memory is needed", CL_INVALID_MEM_OBJECT};
  }
}

}  // namespace

void check_buffer(cl_mem memory, std::optional<Access> access) {
  if (memory != nullptr) {
    check_type(memory, CL_MEM_OBJECT_BUFFER);
    if (access) {
      check_access(memory, *access);
    }
  }
}

void check_image(cl_mem memory, Shape shape, Access access) {
  check_type(memory, info_of(shape).type);
  check_access(memory, access);
}

void check_pipe(cl_mem memory, std::size_t packet_size) {
  check_type(memory, CL_MEM_OBJECT_PIPE);
  const auto size = query<cl_uint>(api().clGetPipeInfo, memory, CL_PIPE_PACKET_SIZE);
  if (size != packet_size) {
    throw Error{"its packets have " + std::to_string(size) + " bytes, and the kernel's have " +
                    std::to_string(packet_size),
                CL_INVALID_MEM_OBJECT};
  }
}

void check_context(cl_mem memory, cl_context expected) {
  if (memory != nullptr && context_of(memory) != expected) {
    throw Error{"the memory object belongs to another context than the queue", CL_INVALID_CONTEXT};
  }
}

void order_after_earlier_commands(cl_command_queue queue) {
  const auto properties =
      query<cl_command_queue_properties>(api().clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    check(api().clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr), "enqueue a barrier");
  }
}

}  // namespace clpc::detail
