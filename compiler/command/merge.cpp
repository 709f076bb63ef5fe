#include "format/merge.hpp"

#include "clpc/error.hpp"
#include "command/commands.hpp"
#include "process/scratch.hpp"
#include "system/files.hpp"

namespace clpc::compiler {

void merge(const Arguments& arguments) {
  process::check_writable(arguments.output);
  format::Contents contents = format::open_contents(arguments.inputs[0]);
  for (std::size_t i = 1; i < arguments.inputs.size(); ++i) {
    const format::Contents other = format::open_contents(arguments.inputs[i]);
    try {
      merge_into(contents, other);
    } catch (const Error& error) {
      throw process::setup_failure("cannot merge '" + arguments.inputs[0] + "' and '" +
                                   arguments.inputs[i] + "': " + error.what());
    }
  }
  detail::write_file(arguments.output, write_contents(contents));
}

}  // namespace clpc::compiler
