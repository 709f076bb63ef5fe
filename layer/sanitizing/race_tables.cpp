#include "layer/sanitizing/race_tables.hpp"

#include "sanitizer/device_memory.hpp"

namespace clpc::layer::sanitizing {

RaceTables& RaceTables::for_launch(const Launch& launch, std::uint64_t slots) {
  static RaceTables& tables = *new RaceTables;
  if (tables.context_ != launch.context() || tables.slots_ < slots ||
      tables.next_address_ > sanitizer::address_limit / 2) {
    const std::uint64_t size = std::max<std::uint64_t>(slots * sanitizer::race_tables_size, 8);
    tables = {};
    tables.buffer_ = launch.create_buffer(size);
    launch.clear(tables.buffer(), size);
    tables.context_ = launch.context();
    tables.slots_ = slots;
  }
  return tables;
}

std::uint64_t RaceTables::take_addresses(std::uint64_t count) {
  const std::uint64_t end = next_address_ + count;
  return end <= sanitizer::address_limit ? std::exchange(next_address_, end) : sanitizer::untracked;
}

}  // namespace clpc::layer::sanitizing
