#include <algorithm>
#include <utility>

#include "base/rounding.hpp"
#include "clpc/error.hpp"
#include "layer/sanitizing/launch.hpp"
#include "layer/sanitizing/observations.hpp"
#include "layer/sanitizing/race_tables.hpp"
#include "layer/sanitizing/reports.hpp"
#include "runtime/loading/contractions.hpp"
#include "runtime/loading/driver_options.hpp"
#include "runtime/recording/building.hpp"

namespace clpc::layer::sanitizing {
namespace {

using detail::check;
using sanitizer::Extent;
using sanitizer::Object;
using sanitizer::Record;

void load(Instrumented& code, const std::string& name, const Launch& launch) {
  const detail::LiveDevice& device = detail::LiveDevice::of(launch.device());
  bundle::Image image;
  image.kind = code.is_spirv ? bundle::ImageKind::spirv : bundle::ImageKind::machine_code;
  image.options = code.options;
  const std::string options = detail::driver_options(image, {}, device);
  const Handle<cl_program> program =
      code.is_spirv
          ? detail::build_unit({true, detail::with_contractions(code.code, device), ""}, options,
                               launch.context(), device.native())
          : detail::load_binaries(launch.context(), {device.native()}, {code.code}, options);
  const std::vector<Record> none(code.plan.sites.size() + 1);
  code.records = launch.create_buffer(none.size() * sizeof(Record), none.data());
  code.kernel = detail::create_kernel(program.get(), name);
}

class CheckedLaunch {
 public:
  CheckedLaunch(const Launch& launch, const Kernel& kernel, Instrumented& code)
      : launch_{launch},
        kernel_{kernel},
        code_{code},
        plan_{code.plan},
        header_{0, 0,
                plan_.samples_groups ? std::min(settings().sanitizer.groups, most_groups()) : 0},
        tables_{RaceTables::for_launch(launch, plan_.finds_races ? header_.slots : 0)} {
    for (const Object& object : plan_.objects) {
      extents_.push_back(extent_of(object));
    }
  }

  Handle<cl_event> run() {
    const std::string state = initial_state();
    if (state != std::exchange(code_.known_state, "")) {
      write_state(state);
    }
    set_arguments({code_.state.get(), code_.records.get(), tables_.buffer()});

    Handle<cl_event> event = launch_.run(code_.kernel.get());
    try {
      read(code_.state.get(), &header_, sizeof header_);
      if (header_.has_records == 0 && header_.slots == 0) {
        code_.known_state = state;
      }
      report_records();
    } catch (const Error& error) {
      report_gap(kernel_.name, std::string{"a launch that failed: "} + error.what());
    }
    if (header_.groups > header_.slots) {
      report_gap(kernel_.name, "races and unwritten local memory beyond " +
                                   std::to_string(header_.slots) +
                                   " work-groups of each launch; see --groups");
    }
    return event;
  }

 private:
  std::uint64_t most_groups() const {
    std::uint64_t groups = 1;
    for (cl_uint i = 0; i < launch_.dimensions; ++i) {
      const std::uint64_t side =
          launch_.local != nullptr ? std::max<std::uint64_t>(launch_.local[i], 1) : 1;
      groups *= std::max<std::uint64_t>(base::divided_up(launch_.global[i], side), 1);
    }
    return groups;
  }

  Extent extent_of(const Object& object) {
    if (object.kind == Object::Kind::local_variable) {
      return local_extent(object.size);
    }
    if (object.kind != Object::Kind::argument) {
      return {object.size};
    }
    const Argument& argument = kernel_.arguments.at(object.parameter);
    if (plan_.parameters.at(object.parameter).passing == sanitizer::Passing::local) {
      return local_extent(argument.size);
    }
    const std::shared_ptr<Storage> storage =
        argument.memory ? std::atomic_load(&argument.memory->storage) : nullptr;
    if (storage) {
      return buffer_extent(object.parameter, *argument.memory, storage);
    }
    cl_mem unknown = buffer_of(argument);
    const std::uint64_t size =
        unknown != nullptr
            ? detail::query<std::size_t>(next.clGetMemObjectInfo, unknown, CL_MEM_SIZE)
            : 0;
    return {size};
  }

  Extent local_extent(std::uint64_t size) {
    const std::uint64_t marks =
        sizeof header_ + plan_.objects.size() * sizeof(Extent) + header_.marks_per_slot;
    header_.marks_per_slot += size;
    return {size, 0, take_addresses(size), follows_marks() ? marks : sanitizer::untracked, 1};
  }

  Extent buffer_extent(cl_uint parameter, const Memory& memory,
                       const std::shared_ptr<Storage>& storage) {
    Extent extent{memory.size, memory.is_read_only ? 1U : 0U};
    const auto [start, is_new] = addresses_.try_emplace(storage);
    if (is_new) {
      start->second = take_addresses(storage->size());
    }
    extent.address = start->second == sanitizer::untracked
                         ? start->second
                         : start->second + memory.offset / plan_.race_unit;
    if (!follows_marks() || may_have_unknown_writes()) {
      storage->note_unknown_write();
    }
    try {
      const Handle<cl_mem>& marks = marks_[parameter] = storage->marks(launch_.queue);
      extent.marks = marks.get() != nullptr ? memory.offset : sanitizer::untracked;
    } catch (const Error& error) {
      storage->note_unknown_write();
      report_gap(kernel_.name,
                 "unwritten bytes of " + parameter_text(plan_, parameter) + ": " + error.what());
    }
    return extent;
  }

  bool follows_marks() const { return is_checked(Fault::uninitialized) && !plan_.writes_unseen; }

  std::uint64_t take_addresses(std::uint64_t size) {
    return plan_.finds_races ? tables_.take_addresses(size) : sanitizer::untracked;
  }

  /// Null for one that was released.
  static cl_mem buffer_of(const Argument& argument) {
    cl_mem handle = nullptr;
    if (argument.bytes && !(argument.memory && argument.memory->is_released)) {
      argument.bytes->copy(reinterpret_cast<char*>(&handle), sizeof(cl_mem));
    }
    return handle;
  }

  std::string initial_state() const {
    std::string state{reinterpret_cast<const char*>(&header_), sizeof header_};
    state.append(reinterpret_cast<const char*>(extents_.data()), extents_.size() * sizeof(Extent));
    return state.append(header_.slots * header_.marks_per_slot, '\0');
  }

  void write_state(const std::string& state) {
    if (state.size() > code_.state_size) {
      code_.state = launch_.create_buffer(state.size());
      code_.state_size = state.size();
    }
    check(next.clEnqueueWriteBuffer(launch_.queue, code_.state.get(), CL_TRUE, 0, state.size(),
                                    state.data(), 0, nullptr, nullptr),
          "tell it the sizes of its buffers");
  }

  void set_arguments(std::vector<cl_mem> added) {
    cl_uint index = 0;
    const auto set = [&](std::size_t size, const void* value) {
      check(next.clSetKernelArg(code_.kernel.get(), index++, size, value), "set an argument");
    };
    const auto set_buffer = [&](cl_mem buffer) {
      set(sizeof(cl_mem), static_cast<const void*>(&buffer));
    };
    for (const sanitizer::Parameter& parameter : plan_.parameters) {
      const Argument& argument = kernel_.arguments.at(index);
      if (parameter.passing == sanitizer::Passing::buffer) {
        set_buffer(buffer_of(argument));
      } else if (parameter.passing == sanitizer::Passing::value) {
        // The driver may have taken another size.
        set(parameter.size,
            (argument.bytes.value_or("") + std::string(parameter.size, '\0')).data());
      } else {
        set(argument.size, argument.value());
      }
    }
    for (const unsigned parameter : plan_.marked_parameters) {
      added.push_back(marks_[parameter].get());
    }
    std::for_each(added.begin(), added.end(), set_buffer);
  }

  void read(cl_mem buffer, void* to, std::size_t size) const {
    check(
        next.clEnqueueReadBuffer(launch_.queue, buffer, CL_TRUE, 0, size, to, 0, nullptr, nullptr),
        "read its findings");
  }

  void report_records() {
    if (header_.has_records == 0) {
      return;
    }
    std::vector<Record> records(plan_.sites.size());
    read(code_.records.get(), records.data(), records.size() * sizeof(Record));
    launch_.clear(code_.records.get(), records.size() * sizeof(Record));
    if (report_observations(kernel_, plan_, extents_, records)) {
      for (const auto& [storage, address] : addresses_) {
        storage->note_unknown_write();
      }
    }
  }

  const Launch& launch_;
  const Kernel& kernel_;
  Instrumented& code_;
  const sanitizer::Plan& plan_;
  sanitizer::Header header_;
  RaceTables& tables_;
  std::vector<Extent> extents_;
  std::map<std::shared_ptr<Storage>, std::uint64_t> addresses_;
  /// By parameter.
  std::map<cl_uint, Handle<cl_mem>> marks_;
};

}  // namespace

Handle<cl_event> run_instrumented(const Launch& launch, const Kernel& kernel, Instrumented& code) {
  try {
    if (code.kernel.get() == nullptr) {
      load(code, kernel.name, launch);
    }
  } catch (const Error& error) {
    code.obstacle = error.what();
    throw;
  }
  for (const std::string& gap : code.plan.gaps) {
    report_gap(kernel.name, gap);
  }
  if (may_have_unknown_writes() && is_checked(Fault::uninitialized)) {
    report_gap(kernel.name,
               "unwritten bytes of buffers, since the application has command buffers");
  }
  return CheckedLaunch{launch, kernel, code}.run();
}

}  // namespace clpc::layer::sanitizing
