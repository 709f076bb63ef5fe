#include "layer/sanitizing/memories.hpp"

#include "base/text.hpp"
#include "layer/sanitizing/registry.hpp"

namespace clpc::layer::sanitizing {
namespace {

struct Memories {
  Registry<cl_mem, Memory> live;
  Registry<cl_mem, Memory> released;
  std::atomic<bool> some_are_unknown{false};
  std::atomic<bool> some_writes_are_unknown{false};
};

Memories& memories() {
  static Memories& all = *new Memories;
  return all;
}

template <class T>
T about(cl_mem handle, cl_mem_info property) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T can be a handle.
  next.clGetMemObjectInfo(handle, property, sizeof value, static_cast<void*>(&value), nullptr);
  return value;
}

cl_mem add_memory(cl_mem handle, bool is_written) {
  if (handle == nullptr) {
    return nullptr;
  }
  const auto flags = about<cl_mem_flags>(handle, CL_MEM_FLAGS);
  const std::shared_ptr<Memory> parent =
      find_memory(about<cl_mem>(handle, CL_MEM_ASSOCIATED_MEMOBJECT));
  const std::shared_ptr<Storage> shared = parent ? std::atomic_load(&parent->storage) : nullptr;
  auto memory = std::make_shared<Memory>();
  memory->handle = handle;
  memory->type = about<cl_mem_object_type>(handle, CL_MEM_TYPE);
  memory->is_read_only = (flags & CL_MEM_READ_ONLY) != 0;
  if (memory->type == CL_MEM_OBJECT_BUFFER) {
    memory->size = about<std::size_t>(handle, CL_MEM_SIZE);
    memory->offset = shared ? about<std::size_t>(handle, CL_MEM_OFFSET) : 0;
    is_written |= (flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0;
    memory->storage = shared ? shared : std::make_shared<Storage>(handle, memory->size, is_written);
  } else if (shared) {
    shared->note_unknown_write();  // What is written through the image is not followed.
  }
  return memories().live.add(handle, std::move(memory));
}

/// Makes a function that creates a memory object note it.
template <auto function, bool is_written, class... Parameters>
void hook_creator(cl_icd_dispatch& table, cl_mem(CL_API_CALL* /*type*/)(Parameters...)) {
  table.*function = [](Parameters... arguments) {
    return add_memory((next.*function)(arguments...), is_written);
  };
}

template <bool is_written, auto... functions>
void hook_creators(cl_icd_dispatch& table) {
  (hook_creator<functions, is_written>(table, next.*functions), ...);
}

cl_int retain_memory(cl_mem handle) {
  const cl_int status = next.clRetainMemObject(handle);
  if (memories().live.find(handle)) {
    memories().live.retain(handle);
  } else if (status == CL_SUCCESS) {
    add_memory(handle, true);  // Something else has kept it alive.
  }
  return status;
}

cl_int release_memory(cl_mem handle) {
  if (const std::shared_ptr<Memory> memory = memories().live.release(handle)) {
    memory->is_released = true;
    std::atomic_store(&memory->storage, {});
    memories().released.add(handle, memory);
  }
  return next.clReleaseMemObject(handle);
}

void note_write(cl_mem handle, std::uint64_t offset, std::uint64_t size) {
  const std::shared_ptr<Memory> memory = memories().live.find(handle);
  if (const auto storage = memory ? std::atomic_load(&memory->storage) : nullptr;
      storage && offset < memory->size) {
    storage->note_write(memory->offset + offset, std::min(size, memory->size - offset));
  }
}

void note_box(cl_int status, cl_mem handle, const size_t* origin, const size_t* region, size_t row,
              size_t slice) {
  if (status != CL_SUCCESS) {
    return;
  }
  if (row == 0) {
    row = region[0];
  }
  if (slice == 0) {
    slice = row * region[1];
  }
  for (size_t z = 0; z < region[2]; ++z) {
    for (size_t y = 0; y < region[1]; ++y) {
      note_write(handle, (origin[2] + z) * slice + (origin[1] + y) * row + origin[0], region[0]);
    }
  }
}

/// A copy counts as a write, whatever it copies.
void hook_writes(cl_icd_dispatch& table) {
  table.clEnqueueWriteBuffer = [](auto queue, cl_mem to, auto blocks, size_t offset, size_t size,
                                  auto... rest) {
    note_write(to, offset, size);
    return next.clEnqueueWriteBuffer(queue, to, blocks, offset, size, rest...);
  };
  table.clEnqueueFillBuffer = [](auto queue, cl_mem to, auto pattern, auto unit, size_t offset,
                                 size_t size, auto... rest) {
    note_write(to, offset, size);
    return next.clEnqueueFillBuffer(queue, to, pattern, unit, offset, size, rest...);
  };
  table.clEnqueueCopyBuffer = [](auto queue, auto from, cl_mem to, auto start, size_t offset,
                                 size_t size, auto... rest) {
    note_write(to, offset, size);
    return next.clEnqueueCopyBuffer(queue, from, to, start, offset, size, rest...);
  };
  table.clEnqueueCopyImageToBuffer = [](auto queue, auto from, cl_mem to, auto origin, auto region,
                                        size_t offset, auto... rest) {
    note_write(to, offset, SIZE_MAX);
    return next.clEnqueueCopyImageToBuffer(queue, from, to, origin, region, offset, rest...);
  };
  table.clEnqueueMapBuffer = [](auto queue, cl_mem to, auto blocks, cl_map_flags flags,
                                size_t offset, size_t size, auto... rest) {
    note_write(to, offset, flags != CL_MAP_READ ? size : 0);
    return next.clEnqueueMapBuffer(queue, to, blocks, flags, offset, size, rest...);
  };
  table.clEnqueueWriteBufferRect = [](auto queue, cl_mem to, auto blocks, auto origin,
                                      auto host_origin, auto region, auto row, auto slice,
                                      auto... rest) {
    const cl_int status = next.clEnqueueWriteBufferRect(queue, to, blocks, origin, host_origin,
                                                        region, row, slice, rest...);
    note_box(status, to, origin, region, row, slice);
    return status;
  };
  table.clEnqueueCopyBufferRect = [](auto queue, auto from, cl_mem to, auto start, auto origin,
                                     auto region, auto own_row, auto own_slice, auto row,
                                     auto slice, auto... rest) {
    const cl_int status = next.clEnqueueCopyBufferRect(queue, from, to, start, origin, region,
                                                       own_row, own_slice, row, slice, rest...);
    note_box(status, to, origin, region, row, slice);
    return status;
  };
  table.clEnqueueNativeKernel = [](auto queue, auto function, auto data, auto size, cl_uint count,
                                   const cl_mem* list, auto... rest) {
    for (cl_uint i = 0; list != nullptr && i < count; ++i) {
      note_write(list[i], 0, SIZE_MAX);
    }
    return next.clEnqueueNativeKernel(queue, function, data, size, count, list, rest...);
  };
}

}  // namespace

void Storage::note_write(std::uint64_t offset, std::uint64_t size) {
  const std::lock_guard lock{mutex_};
  if (is_all_written_ || size == 0) {
    return;
  }
  if (!writes_.empty() && offset >= writes_.back().first && offset <= writes_.back().second) {
    writes_.back().second = std::max(writes_.back().second, offset + size);
  } else {
    writes_.emplace_back(offset, offset + size);
  }
  if (writes_.back().second - writes_.back().first == size_) {
    is_all_written_ = true;
    writes_.clear();
    marks_ = {};
  }
}

Handle<cl_mem> Storage::marks(cl_command_queue queue) {
  const std::lock_guard lock{mutex_};
  const auto fill = [&](cl_mem marks, cl_uchar mark, std::uint64_t from, std::uint64_t to) {
    detail::check(
        next.clEnqueueFillBuffer(queue, marks, &mark, 1, from, to - from, 0, nullptr, nullptr),
        "mark its bytes");
  };
  if (marks_.get() == nullptr && !is_all_written_) {
    cl_int status = CL_SUCCESS;
    auto marks = Handle<cl_mem>::adopt(next.clCreateBuffer(
        detail::query<cl_context>(next.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), 0, size_,
        nullptr, &status));
    detail::check(status, "find room for its marks");
    fill(marks.get(), 0, 0, size_);
    detail::check(next.clFinish(queue), "find room for its marks");
    marks_ = std::move(marks);
  }
  for (const auto& [from, to] : std::exchange(writes_, {})) {
    fill(marks_.get(), 1, from, to);
  }
  return marks_;
}

std::shared_ptr<Memory> find_memory(cl_mem handle) {
  const std::shared_ptr<Memory> live = memories().live.find(handle);
  return live || may_have_unknown_memories() ? live : memories().released.find(handle);
}

void allow_for_extension(const std::string& function) {
  const auto has = [&](const char* part) { return base::contains(function, part); };
  if (has("clImport") || has("clCreateFrom") || has("clCreateImage") || has("clCreateBuffer")) {
    memories().some_are_unknown = true;
  }
  if (has("clCommand")) {
    memories().some_writes_are_unknown = true;
  }
}

bool may_have_unknown_memories() {
  return memories().some_are_unknown;
}

bool may_have_unknown_writes() {
  return memories().some_writes_are_unknown;
}

void hook_memories(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  hook_creators<false, &Table::clCreateBuffer, &Table::clCreateSubBuffer>(table);
  hook_creators<true, &Table::clCreateImage, &Table::clCreateImage2D, &Table::clCreateImage3D,
                &Table::clCreateImageWithProperties, &Table::clCreatePipe,
                &Table::clCreateFromGLBuffer, &Table::clCreateFromGLTexture,
                &Table::clCreateFromGLTexture2D, &Table::clCreateFromGLTexture3D,
                &Table::clCreateFromGLRenderbuffer, &Table::clCreateFromEGLImageKHR>(table);
  // A property can give it memory from elsewhere.
  table.clCreateBufferWithProperties = [](cl_context context, const cl_mem_properties* properties,
                                          auto... rest) {
    return add_memory(next.clCreateBufferWithProperties(context, properties, rest...),
                      properties != nullptr && *properties != 0);
  };
  table.clRetainMemObject = retain_memory;
  table.clReleaseMemObject = release_memory;
  hook_writes(table);
}

}  // namespace clpc::layer::sanitizing
