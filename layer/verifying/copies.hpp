// Copies of a launch's buffers and images, which a kernel may write without the application seeing.
#pragma once

#include <map>

#include "layer/hooks/objects.hpp"
#include "layer/verifying/values.hpp"

namespace clpc::layer::verifying {

/// Its functions throw if the driver refuses anything.
class Copies {
 public:
  /// `limit` is the most bytes that they may come to.
  Copies(cl_context context, cl_command_queue queue, std::uint64_t limit)
      : context_{context}, queue_{queue}, room_{limit} {}

  /// Objects that share memory get copies that do.
  cl_mem copy_of(cl_mem original);

  /// Gives each copy its original's contents.
  void restore() const;

  void read(cl_mem copy, std::string& bytes) const;

 private:
  Handle<cl_mem> make_copy(cl_mem original);

  cl_context context_;
  cl_command_queue queue_;
  std::uint64_t room_;
  std::map<cl_mem, Handle<cl_mem>> copies_;
  /// Those that have memory of their own.
  std::vector<cl_mem> originals_;
};

/// Nothing for a buffer.
std::optional<Elements> pixels_of(cl_mem memory);

}  // namespace clpc::layer::verifying
