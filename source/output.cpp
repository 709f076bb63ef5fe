#include "source/output.hpp"

#include "base/failure.hpp"
#include "source/image_text.hpp"
#include "source/reading.hpp"

namespace clpc::source {

void Output::write(std::string_view part) {
  write_place(part);
  placeless_text += part;
}

void Output::write_place(std::string_view part) {
  if (text.size() + part.size() > max_source_size) {
    throw base::kernel_failure("'" + subject_ +
                               "' with its includes is larger than the limit of 64 MiB");
  }
  text += part;
}

void Output::mark(const Numbering& numbering, long line) {
  std::string number = std::to_string(line + *numbering.shifts.begin());
  if (numbering.shifts.size() > 1) {
    // `#line` takes a macro, but does no arithmetic.
    number = "__clpc_line";
    for (const long shift : numbering.shifts) {
      write_place("#if " + numbering.shift_macro() + " == " + std::to_string(shift) + "\n" +
                  define_directive(number, std::to_string(line + shift)) + "#endif\n");
    }
  }
  write_place("#line " + number + " " +
              (numbering.names.size() > 1 ? numbering.name_macro() : *numbering.names.begin()) +
              "\n");
}

void Output::write_error(const std::string& message) {
  write("#error " + directive_string(message) + "\n");
}

}  // namespace clpc::source
