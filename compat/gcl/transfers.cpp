// Copying and mapping memory.
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "internal.hpp"

namespace clpc::gcl {
namespace {

/// One side of a rectangular copy, with its pitches filled in.
struct Side {
  Side(const void* pointer, const std::size_t at[3], const std::size_t region[3],
       std::size_t row_pitch, std::size_t slice_pitch)
      : place{find_on_device(pointer)},
        row{row_pitch != 0 ? row_pitch : region[0]},
        slice{slice_pitch != 0 ? slice_pitch : row * region[1]},
        origin{at[0], at[1], at[2]} {
    if (row < region[0] || slice < row * region[1]) {
      throw std::runtime_error{"a pitch is smaller than the region"};
    }
    if (place) {
      place->require(start_of(region[1] - 1, region[2] - 1) + region[0]);
      origin[0] += place->offset;
    }
  }

  std::size_t start_of(std::size_t y, std::size_t z) const {
    return origin[0] + (origin[1] + y) * row + (origin[2] + z) * slice;
  }

  std::optional<DevicePlace> place;
  std::size_t row;
  std::size_t slice;
  std::size_t origin[3];
};

struct Mappings {
  std::mutex mutex;
  /// What undoes each. A driver gives one address twice if one place is mapped twice.
  std::multimap<void*, std::function<void()>> open;
};

void* remember(void* mapped, std::function<void()> unmap) {
  auto& mappings = lasting<Mappings>();
  const std::lock_guard lock{mappings.mutex};
  mappings.open.emplace(mapped, std::move(unmap));
  return mapped;
}

}  // namespace
}  // namespace clpc::gcl

using namespace clpc::gcl;

void gcl_memcpy(void* dst, const void* src, size_t size) {
  guarded(__func__, [&] {
    if (size == 0) {
      return;
    }
    const std::optional<DevicePlace> to = find_on_device(dst);
    const std::optional<DevicePlace> from = find_on_device(src);
    if (!to && !from) {
      std::memmove(dst, src, size);
      return;
    }
    for (const auto* place : {&to, &from}) {
      if (*place) {
        (*place)->require(size);
      }
    }
    cl_command_queue queue = current_queue().commands;
    if (to && from) {
      check(clEnqueueCopyBuffer(queue, from->buffer.get(), to->buffer.get(), from->offset,
                                to->offset, size, 0, nullptr, nullptr),
            "copy");
    } else if (to) {
      check(clEnqueueWriteBuffer(queue, to->buffer.get(), CL_TRUE, to->offset, size, src, 0,
                                 nullptr, nullptr),
            "write");
    } else {
      check(clEnqueueReadBuffer(queue, from->buffer.get(), CL_TRUE, from->offset, size, dst, 0,
                                nullptr, nullptr),
            "read");
    }
    check(clFinish(queue), "finish the copy");
  });
}

void gcl_memcpy_rect(void* dst, const void* src, const size_t dst_origin[3],
                     const size_t src_origin[3], const size_t region[3], size_t dst_row_pitch,
                     size_t dst_slice_pitch, size_t src_row_pitch, size_t src_slice_pitch) {
  guarded(__func__, [&] {
    if (region[0] == 0 || region[1] == 0 || region[2] == 0) {
      return;
    }
    const Side to{dst, dst_origin, region, dst_row_pitch, dst_slice_pitch};
    const Side from{src, src_origin, region, src_row_pitch, src_slice_pitch};
    if (!to.place && !from.place) {
      for (std::size_t z = 0; z < region[2]; ++z) {
        for (std::size_t y = 0; y < region[1]; ++y) {
          std::memmove(static_cast<char*>(dst) + to.start_of(y, z),
                       static_cast<const char*>(src) + from.start_of(y, z), region[0]);
        }
      }
      return;
    }
    cl_command_queue queue = current_queue().commands;
    if (to.place && from.place) {
      check(clEnqueueCopyBufferRect(queue, from.place->buffer.get(), to.place->buffer.get(),
                                    from.origin, to.origin, region, from.row, from.slice, to.row,
                                    to.slice, 0, nullptr, nullptr),
            "copy");
    } else if (to.place) {
      check(clEnqueueWriteBufferRect(queue, to.place->buffer.get(), CL_TRUE, to.origin, from.origin,
                                     region, to.row, to.slice, from.row, from.slice, src, 0,
                                     nullptr, nullptr),
            "write");
    } else {
      check(clEnqueueReadBufferRect(queue, from.place->buffer.get(), CL_TRUE, from.origin,
                                    to.origin, region, from.row, from.slice, to.row, to.slice, dst,
                                    0, nullptr, nullptr),
            "read");
    }
    check(clFinish(queue), "finish the copy");
  });
}

void* gcl_map_ptr(void* ptr, cl_map_flags map_flags, size_t size) {
  return guarded(__func__, [&] {
    DevicePlace place = require_on_device(ptr);
    place.require(size);
    cl_int status = CL_SUCCESS;
    void* mapped = clEnqueueMapBuffer(current_queue().commands, place.buffer.get(), CL_TRUE,
                                      map_flags, place.offset, size != 0 ? size : place.room, 0,
                                      nullptr, nullptr, &status);
    check(status, "map the memory");
    return remember(mapped, [mapped, buffer = std::shared_ptr<_cl_mem>{std::move(place.buffer)}] {
      cl_command_queue queue = current_queue().commands;
      check(clEnqueueUnmapMemObject(queue, buffer.get(), mapped, 0, nullptr, nullptr), "unmap");
      check(clFinish(queue), "finish unmapping");
    });
  });
}

// Through a copy, since the interface has no way to give the pitches of the driver's own mapping.
void* gcl_map_image(cl_image image, cl_map_flags map_flags, const size_t origin[3],
                    const size_t region[3]) {
  return guarded(__func__, [&] {
    const auto pixels = std::make_shared<std::vector<char>>(packed_size(image, region));
    gcl_copy_image_to_ptr(pixels->data(), image, origin, region);
    const bool writes = (map_flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
    return remember(pixels->data(), [pixels, writes, kept = std::shared_ptr<_cl_mem>{share(image)},
                                     at = std::vector(origin, origin + 3),
                                     sides = std::vector(region, region + 3)] {
      if (writes) {
        gcl_copy_ptr_to_image(kept.get(), pixels->data(), at.data(), sides.data());
      }
    });
  });
}

void gcl_unmap(void* mapped) {
  guarded(__func__, [&] {
    auto& mappings = lasting<Mappings>();
    std::unique_lock lock{mappings.mutex};
    const auto mapping = mappings.open.extract(mapped);
    lock.unlock();
    if (mapping.empty()) {
      throw std::runtime_error{"the pointer is not from gcl_map_ptr or gcl_map_image"};
    }
    mapping.mapped()();
  });
}
