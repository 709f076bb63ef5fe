// Images as text, through each vendor's disassembler.
#pragma once

#include "bundle/contents.hpp"

namespace clpc::compiler {

/// These throw, and say what to install, if the tool is missing.
std::string show_text(const std::string& bytes);
std::string show_spirv(const std::string& bytes);
std::string show_cubin(const std::string& bytes);
std::string show_code_object(const std::string& bytes);
std::string show_zebin(const std::string& bytes);

}  // namespace clpc::compiler
