#include "layer/hooks/objects.hpp"

#include <mutex>
#include <unordered_map>

namespace clpc::layer {
namespace {

struct Tables {
  std::mutex mutex;
  std::unordered_map<cl_program, KnownProgram> programs;
  std::unordered_map<cl_kernel, KnownKernel> kernels;
};

Tables& tables() {
  static Tables& all = *new Tables;
  return all;
}

template <class Table, class Key>
std::optional<typename Table::mapped_type> copy_from(const Table& table, Key key) {
  const std::lock_guard lock{tables().mutex};
  const auto found = table.find(key);
  return found != table.end() ? std::optional{found->second} : std::nullopt;
}

/// Before the driver's release, after which another thread could be given the same handle.
void drop_hold(cl_program program, std::size_t kernels) {
  decltype(Tables::programs)::node_type released_after_the_lock;
  const std::lock_guard lock{tables().mutex};
  if (const auto found = tables().programs.find(program); found != tables().programs.end()) {
    found->second.kernels -= kernels;
    if (--found->second.holds == 0) {
      released_after_the_lock = tables().programs.extract(found);
    }
  }
}

/// Gives what was known of it, if that was its last reference.
std::optional<KnownKernel> drop_reference(cl_kernel kernel) {
  const std::lock_guard lock{tables().mutex};
  const auto found = tables().kernels.find(kernel);
  if (found == tables().kernels.end() || --found->second.references != 0) {
    return std::nullopt;
  }
  return std::move(tables().kernels.extract(found).mapped());
}

cl_int retain_program(cl_program program) {
  update(program, [](KnownProgram& known) { ++known.holds; });
  return next.clRetainProgram(program);
}

cl_int release_program(cl_program program) {
  drop_hold(program, 0);
  return next.clReleaseProgram(program);
}

cl_int retain_kernel(cl_kernel kernel) {
  {
    const std::lock_guard lock{tables().mutex};
    if (const auto found = tables().kernels.find(kernel); found != tables().kernels.end()) {
      ++found->second.references;
    }
  }
  return next.clRetainKernel(kernel);
}

cl_int release_kernel(cl_kernel kernel) {
  std::optional<KnownKernel> ended = drop_reference(kernel);
  if (!ended) {
    return next.clReleaseKernel(kernel);
  }
  const bool held_program = std::exchange(ended->served, nullptr) != nullptr;
  drop_hold(ended->program, 1);
  const cl_int status = next.clReleaseKernel(kernel);
  if (held_program) {
    next.clReleaseProgram(ended->program);
  }
  return status;
}

}  // namespace

const Served::Part* Served::part_for(cl_device_id device) const {
  for (const Part& part : parts) {
    if (part.code.device == device) {
      return &part;
    }
  }
  return nullptr;
}

void add_program(cl_program program, KnownProgram known) {
  if (program != nullptr) {
    const std::lock_guard lock{tables().mutex};
    tables().programs.insert_or_assign(program, std::move(known));
  }
}

void add_kernel(cl_kernel kernel, KnownKernel known) {
  if (kernel == nullptr) {
    return;
  }
  if (known.served) {
    next.clRetainProgram(known.program);
  }
  update(known.program, [](KnownProgram& program) {
    ++program.holds;
    ++program.kernels;
  });
  const std::lock_guard lock{tables().mutex};
  tables().kernels.insert_or_assign(kernel, std::move(known));
}

std::optional<KnownProgram> look_up(cl_program program) {
  return copy_from(tables().programs, program);
}

std::optional<KnownKernel> look_up(cl_kernel kernel) {
  return copy_from(tables().kernels, kernel);
}

std::vector<Handle<cl_program>> served_programs() {
  std::vector<Handle<cl_program>> programs;
  const std::lock_guard lock{tables().mutex};
  for (const auto& [program, known] : tables().programs) {
    if (known.served) {
      programs.push_back(Handle<cl_program>::share(program));
    }
  }
  return programs;
}

void update(cl_program program, const std::function<void(KnownProgram&)>& change) {
  std::shared_ptr<const Served> released_after_the_lock;
  const std::lock_guard lock{tables().mutex};
  if (const auto found = tables().programs.find(program); found != tables().programs.end()) {
    released_after_the_lock = found->second.served;
    change(found->second);
  }
}

void hook_lifetimes(cl_icd_dispatch& table) {
  table.clRetainProgram = retain_program;
  table.clReleaseProgram = release_program;
  table.clRetainKernel = retain_kernel;
  table.clReleaseKernel = release_kernel;
}

}  // namespace clpc::layer
