#include "sanitizer/faults.hpp"

namespace clpc::sanitizer {

const std::vector<FaultKind>& fault_kinds() {
  static const std::vector<FaultKind> kinds{
      {Fault::out_of_bounds, "out-of-bounds",
       "An access is outside the buffer or variable that its pointer came from.",
       "test the index first, or make the buffer larger"},
      {Fault::misaligned, "misaligned", "An address is not a multiple of its type's alignment.",
       "use vload and vstore, which need only an element's alignment"},
      {Fault::wrong_argument, "wrong-argument", "An argument does not fit its parameter.",
       "correct the host's clSetKernelArg, or the buffer's flags"},
      {Fault::use_after_release, "use-after-release", "A launch has a buffer that was released.",
       "release the buffer after the launch is enqueued, or set the argument again"},
      {Fault::data_race, "data-race",
       "Two work-items of a group touch the same bytes with no barrier between, and one writes.",
       "put a barrier with that memory's fence between the two, or use an atomic function"},
      {Fault::divergent_barrier, "divergent-barrier",
       "Only some work-items of a group reach a barrier.",
       "let every work-item reach it: put the work under the condition, and the barrier outside"},
      {Fault::uninitialized, "uninitialized", "A kernel reads memory that nothing has written.",
       "write it first. Neither local memory nor a new buffer starts as zeros"},
      {Fault::division_by_zero, "division-by-zero", "An integer is divided by zero.",
       "test the divisor first"},
  };
  return kinds;
}

}  // namespace clpc::sanitizer
