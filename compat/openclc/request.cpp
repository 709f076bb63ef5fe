#include "compat/openclc/request.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "tools/command_line/option_table.hpp"

namespace clpc::openclc {
namespace {

using base::setup_failure;
using Text = const std::string&;

template <Product Wanted>
void choose(Request& request, Text /*value*/) {
  if (request.product != Product::none && request.product != Wanted) {
    throw setup_failure("-emit-gcl and -emit-llvm need a command each");
  }
  request.product = Wanted;
}

void set_architecture(Request& request, Text name) {
  if (!base::has_word("i386 x86_64 arm64 gpu_32 gpu_64", name) || base::contains(name, " ")) {
    throw setup_failure("unknown architecture '" + name +
                        "'; use i386, x86_64, arm64, gpu_32 or gpu_64");
  }
  request.address_bits = name.ends_with("64") ? 64 : 32;
}

void check_language(Request& /*request*/, Text name) {
  if (name != "cl") {
    throw setup_failure("-x takes only 'cl', not '" + name + "'");
  }
}

void ignore(Request& /*request*/, Text /*value*/) {}

using tools::Form;
using AppleOption = tools::Option<Request>;

constexpr AppleOption options[] = {
    {"-emit-gcl", Form::flag, choose<Product::blocks>},
    {"-emit-llvm", Form::flag, choose<Product::bitcode>},
    {"-emit-llvm-bc", Form::flag, choose<Product::bitcode>},
    {"-arch", Form::separate, set_architecture},
    {"-triple", Form::separate,
     [](Request& all, Text triple) { set_architecture(all, triple.substr(0, triple.find('-'))); }},
    {"-x", Form::separate, check_language},
    {"-gcl-output-dir", Form::separate,
     [](Request& all, Text folder) { all.output_folder = folder; }},
    {"-cl-double-as-single", Form::flag, [](Request& all, Text) { all.double_as_single = true; }},
    {"-c", Form::flag, ignore},
    // The bundle is embedded, so nothing is looked up.
    {"-gcl-bc-dir", Form::separate, ignore},
    {"-gcl-bc-bundle-identifier", Form::separate, ignore},
    // Each driver decides for itself.
    {"-cl-auto-vectorize-enable", Form::flag, ignore},
    {"-cl-auto-vectorize-disable", Form::flag, ignore},
};

}  // namespace

const char* const help = R"(Compiles OpenCL kernels as Apple's openclc did.

  openclc [options] -emit-gcl FILE.cl...           FILE.cl.h and FILE.cl.c, for clpc-gcl
  openclc [options] -emit-llvm -arch ARCH FILE.cl -o OUTPUT      LLVM bitcode

Options:
  -emit-gcl                   Write a block for each kernel
  -emit-llvm                  Write LLVM bitcode, or its text with -S or to a .ll file
  -gcl-output-dir DIR         Where -emit-gcl writes (the current folder)
  -arch ARCH                  i386, x86_64, arm64, gpu_32 or gpu_64
  -triple TRIPLE              The same, as in gpu_64-applecl-darwin
  -emit-llvm-bc               The same as -emit-llvm
  -cl-double-as-single        Compute in float where the source says double

These are taken and have no effect:
  -x cl  -c  -gcl-bc-dir DIR  -gcl-bc-bundle-identifier NAME
  -cl-auto-vectorize-enable  -cl-auto-vectorize-disable

For -t, -D, -I, -cl-std= and the rest, see clpc --help.
)";

bool names_product(const std::string& word) {
  return word.starts_with("-emit-") &&
         std::ranges::count(options, word, &AppleOption::spelling) != 0;
}

Request parse_request(const std::vector<std::string>& words) {
  Request request;
  request.clpc_words = tools::take_options<Request>(options, words, request);
  return request;
}

}  // namespace clpc::openclc
