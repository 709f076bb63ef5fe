#include "compiler/simulation/traces.hpp"

#include <llvm/IR/Module.h>

#include "base/text.hpp"
#include "compiler/instrumenting/origins.hpp"
#include "compiler/simulation/work_item.hpp"

namespace clpc::compiler::simulation {
namespace {

using bundle::WorkSize;

/// Whether the kernel calls one of the functions for that dimension.
bool asks(const Code& code, const char* functions, std::size_t axis) {
  return llvm::any_of(code.builtins, [&](const auto& entry) {
    const auto* given = llvm::dyn_cast<llvm::ConstantInt>(entry.first->getOperand(0));
    return base::has_word(functions, entry.second) && given != nullptr && given->equalsInt(axis);
  });
}

/// Neighbours and the ends, which is where indexes meet. If the size is not known, only one
/// dimension has several, and it has a last only for a kernel that asks for its size.
std::vector<WorkSize> choose_work_items(const Code& code, WorkSize& size) {
  constexpr std::size_t usual_side = 64;
  const std::size_t long_axis = asks(code, "get_local_id", 0)   ? 0
                                : asks(code, "get_local_id", 1) ? 1
                                : asks(code, "get_local_id", 2) ? 2
                                                                : 0;
  std::vector<WorkSize> ids{{0, 0, 0}};
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    const bool has_last = size[axis] != 0 || asks(code, "get_local_size", axis);
    if (size[axis] == 0) {
      size[axis] = axis == long_axis ? usual_side : 1;
    }
    std::set<std::size_t> places{1};
    if (has_last) {
      places.insert(size[axis] - 1);
    }
    for (const WorkSize& earlier : std::vector{ids}) {
      for (const std::size_t place : places) {
        if (place != 0 && place < size[axis] && asks(code, "get_local_id get_global_id", axis)) {
          ids.push_back(earlier);
          ids.back()[axis] = place;
        }
      }
    }
  }
  return ids;
}

std::string name_of(const Step& step) {
  return "'" + instrumenting::declared_name(*step.address.object) + "'";
}

std::string id_text(const WorkSize& id) {
  return id[1] == 0 && id[2] == 0 ? std::to_string(id[0])
                                  : "(" + std::to_string(id[0]) + ", " + std::to_string(id[1]) +
                                        ", " + std::to_string(id[2]) + ")";
}

/// 0 unless it is a variable.
std::uint64_t size_of(const llvm::Value* object, const llvm::DataLayout& layout) {
  if (const auto* own = llvm::dyn_cast_or_null<llvm::AllocaInst>(object)) {
    return layout.getTypeAllocSize(own->getAllocatedType());
  }
  const auto* shared = llvm::dyn_cast_or_null<llvm::GlobalVariable>(object);
  return shared != nullptr ? layout.getTypeAllocSize(shared->getValueType()).getFixedValue() : 0;
}

void check_bounds(const std::vector<Step>& steps, const WorkSize& id, const WorkSize& size,
                  std::vector<Suspicion>& found) {
  for (const Step& step : steps) {
    const std::uint64_t room =
        size_of(step.address.object, step.access->instruction->getDataLayout());
    const std::optional<std::int64_t> offset = step.address.number();
    if (step.doubt == Doubt::none && step.address.varies && offset && room != 0 &&
        (*offset < 0 || static_cast<std::uint64_t>(*offset) + step.access->fixed_size() > room)) {
      found.push_back(
          {"array-bounds", step.access->instruction,
           (size[0] != 0 ? "in a work-group of " + bundle::size_text(size) + ", " : "") +
               "work-item " + id_text(id) + (step.access->writes ? " writes" : " reads") +
               " at byte " + std::to_string(*offset) + " of " + name_of(step) + ", which has " +
               std::to_string(room)});
    }
  }
}

/// What each work-item does to one address between two barriers.
struct Visit {
  const Step* first_read = nullptr;
  const Step* write = nullptr;
  bool reads_before_writing = false;
};
using Address = std::tuple<std::size_t, const llvm::Value*, std::size_t>;
using Visits = std::map<std::size_t, Visit>;

void add_visits(const std::vector<Step>& steps, std::size_t item,
                llvm::MapVector<Address, Visits>& all) {
  for (const Step& step : steps) {
    const llvm::Value* object = step.address.object;
    const bool is_shared =
        object != nullptr && object->getType()->isPointerTy() &&
        llvm::is_contained({instrumenting::global_space, instrumenting::local_space},
                           object->getType()->getPointerAddressSpace());
    const bool is_atomic =
        step.access->is_atomic && !llvm::isa<llvm::LoadInst>(step.access->instruction);
    if (is_shared && !is_atomic && step.doubt != Doubt::of_presence) {
      Visit& visit = all[{step.phase, object, step.address.symbol}][item];
      if (step.access->writes) {
        visit.reads_before_writing |= visit.write == nullptr && visit.first_read != nullptr;
        visit.write = &step;
      } else if (visit.first_read == nullptr) {
        visit.first_read = &step;
      }
    }
  }
}

bool is_shared_write(const Visits& visits, std::size_t items) {
  const Visit& first = visits.begin()->second;
  const auto writes_there = [&](const auto& each) {
    return each.second.write != nullptr && each.second.write->access == first.write->access;
  };
  const auto differs = [&](const auto& each) {
    return each.second.write->value.symbol != first.write->value.symbol ||
           each.second.reads_before_writing;
  };
  return visits.size() == items && first.write != nullptr && llvm::all_of(visits, writes_there) &&
         llvm::any_of(visits, differs);
}

void check_sharing(const Visits& visits, const std::vector<WorkSize>& ids,
                   std::vector<Suspicion>& found) {
  if (is_shared_write(visits, ids.size())) {
    const Visit& visit = visits.begin()->second;
    found.push_back(
        {"shared-write", visit.write->access->instruction,
         "every work-item of a group " +
             std::string{visit.reads_before_writing ? "changes" : "writes its own value to"} +
             " the same element of " + name_of(*visit.write)});
    return;
  }
  for (const auto& [reader, read] : visits) {
    for (const auto& [writer, written] : visits) {
      if (reader != writer && read.write == nullptr && written.write != nullptr &&
          written.write->address.object->getType()->getPointerAddressSpace() ==
              instrumenting::local_space) {
        found.push_back({"missing-barrier", read.first_read->access->instruction,
                         "work-item " + id_text(ids[reader]) + " reads an element of " +
                             name_of(*written.write) + " that work-item " + id_text(ids[writer]) +
                             " writes, with no barrier between",
                         written.write->access->instruction, "that write is here"});
        return;
      }
    }
  }
}

}  // namespace

void compare_work_items(llvm::Function& kernel, const std::vector<WorkSize>& sizes,
                        std::vector<Suspicion>& found) {
  instrumenting::narrow_vector_accesses(kernel);
  const Code code{kernel};
  // Which work-items share a sub-group, and so may be in step, is up to the device.
  const bool has_sub_groups = llvm::any_of(
      code.builtins, [](const auto& each) { return base::contains(each.second, "sub_group"); });
  for (const WorkSize& given : sizes) {
    WorkSize size = given;
    const std::vector<WorkSize> ids = choose_work_items(code, size);
    std::vector<std::vector<Step>> traces(ids.size());
    llvm::MapVector<Address, Visits> visits;
    for (std::size_t item = 0; item < ids.size() && ids.size() > 1; ++item) {
      traces[item] = run_work_item(code, ids[item], size);
      // Every group has a first work-item.
      if (size == given ||
          (item == 0 && !asks(code, "get_local_size", 0) && !asks(code, "get_local_size", 1))) {
        check_bounds(traces[item], ids[item], size == given ? size : WorkSize{}, found);
      }
      add_visits(traces[item], item, visits);
    }
    for (const auto& [address, each] : visits) {
      if (each.size() > 1 && !has_sub_groups) {
        check_sharing(each, ids, found);
      }
    }
  }
}

}  // namespace clpc::compiler::simulation
