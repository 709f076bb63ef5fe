// Programs that were compiled before. Trouble with the cache is a miss.
//
// Nothing here guesses what a compilation depends on. It reads the user's files only through a
// snapshot, and learns of the machine only through base/process/installed.hpp, and both keep a
// list. One entry holds those lists. A second, whose key has all that was found, holds the program.
// So a look-up asks the same questions again, and needs no compiler.
#pragma once

#include "base/store/store.hpp"
#include "compiler/options/built_program.hpp"
#include "compiler/options/input.hpp"

namespace clpc::compiler {

struct CachedProgram {
  BuiltProgram program;
  /// What setting up the targets printed, and then what compiling did.
  std::string warnings_of_targets;
  std::string messages;
  /// The installed drivers' files, for a depfile.
  std::vector<std::string> tools;
};

/// The entries for one request.
class CompileCache {
 public:
  /// `request` has the compiler's identity and its options, other than the inputs' own.
  CompileCache(const std::string& request, const std::vector<Input>& inputs);

  std::optional<CachedProgram> find() const;

  /// For a program that was compiled from the inputs. Gives the reason if it could not be stored.
  std::string keep(const CachedProgram& cached) const;

 private:
  struct Questions;
  std::string key_with_answers(const Questions& questions, source::Snapshot& files) const;

  Input input_;
  std::string key_;
  base::Store store_ = base::Store::named(base::compile_store);
};

}  // namespace clpc::compiler
