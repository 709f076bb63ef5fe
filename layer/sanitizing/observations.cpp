#include "layer/sanitizing/observations.hpp"

#include "layer/sanitizing/reports.hpp"

namespace clpc::layer::sanitizing {
namespace {

using sanitizer::Object;
using sanitizer::Record;
using sanitizer::Site;
using std::to_string;

std::string rival_text(std::uint64_t rival) {
  return rival == sanitizer::several_work_items
             ? "other work-items of the group"
             : "the work-item with the linear local id " + to_string(rival - 1);
}

void describe_access(sanitizer::Observation& observation, const Site& site, const Record& record,
                     const Object& object, const sanitizer::Extent& extent) {
  observation.parameter = object.name;
  observation.offset = record.offset;
  observation.size = site.fault == Fault::data_race ? site.size : record.detail;
  const std::string access =
      std::string{site.writes ? "a write" : "a read"} +
      (observation.size == 0
           ? ""
           : " of " + to_string(observation.size) + (observation.size == 1 ? " byte" : " bytes")) +
      " at offset " + to_string(record.offset);
  const std::string name = object.kind == Object::Kind::null ? "a null pointer"
                           : object.name.empty()             ? "a variable"
                                                             : "'" + object.name + "'";
  std::string& message = observation.message;
  if (site.fault == Fault::misaligned) {
    message = access + " of " + name + " needs an alignment of " + to_string(site.alignment);
  } else if (site.fault == Fault::data_race) {
    message = access + " of " + name + " races with " + rival_text(record.detail);
  } else if (site.fault == Fault::uninitialized) {
    message = access + " of " + name + " finds what nothing has written";
  } else if (site.fault == Fault::wrong_argument) {
    message = access + " goes to " + name + ", whose buffer is read-only";
  } else if (extent.size == 0) {
    message = access + " goes through " + name +
              (object.kind == Object::Kind::null ? "" : ", which is null");
  } else {
    message = access + " is outside " + name + ", which has " + to_string(extent.size) + " bytes";
  }
}

/// That has been reported, and its accesses follow from it.
bool was_released(const Kernel& kernel, const Object& object) {
  const auto memory = object.kind == Object::Kind::argument
                          ? kernel.arguments.at(object.parameter).memory
                          : nullptr;
  return memory && memory->is_released;
}

}  // namespace

bool report_observations(const Kernel& kernel, const sanitizer::Plan& plan,
                         const std::vector<sanitizer::Extent>& extents,
                         const std::vector<Record>& records) {
  bool has_written_unseen = false;
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (const Site& site = plan.sites[i];
        site.fault == Fault::unknown_pointer && records[i].count != 0) {
      report_gap(kernel.name, "the access at " + site.place.file + ":" +
                                  to_string(site.place.line) +
                                  ", whose pointer cannot be followed to a buffer or a variable");
      has_written_unseen |= site.writes;
    }
  }
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Site& site = plan.sites[i];
    const Record& record = records[i];
    if (record.count == 0 || site.fault == Fault::unknown_pointer ||
        record.object >= plan.objects.size() || was_released(kernel, plan.objects[record.object]) ||
        (site.fault == Fault::uninitialized && has_written_unseen)) {
      continue;
    }
    sanitizer::Observation observation{site.fault, site.place, kernel.name, ""};
    observation.work_item.assign(std::begin(record.work_item), std::end(record.work_item));
    observation.count = record.count;
    if (site.fault == Fault::divergent_barrier) {
      observation.message =
          "a work-item does not reach this barrier, at which others of its group wait";
    } else if (site.fault == Fault::division_by_zero) {
      observation.message = "an integer is divided by zero";
    } else {
      describe_access(observation, site, record, plan.objects[record.object],
                      extents[record.object]);
    }
    report_fault(observation);
  }
  return has_written_unseen;
}

}  // namespace clpc::layer::sanitizing
