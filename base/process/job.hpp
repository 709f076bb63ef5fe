// What a child process is to do.
#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <tuple>
#include <vector>

#include "base/packing.hpp"

namespace clpc::process {

struct Job {
  /// What it writes to the stream joins the outcome's output.
  using Work = std::function<std::string(std::ostream& log)>;

  Work work;
  /// From these bytes, another process of this program can make the same work.
  std::string message;
};

/// Takes the packed inputs.
using JobFunction = std::string (*)(std::string_view inputs, std::ostream& log);

/// Gives the function's number, which is the same in every process of this program.
std::size_t enlist(JobFunction function);

Job job_from(std::string message);

namespace jobs {

template <class... Inputs>
std::string call(std::string (*function)(std::ostream&, const Inputs&...), std::string_view bytes,
                 std::ostream& log) {
  std::tuple<Inputs...> inputs;
  std::apply([&](Inputs&... each) { (base::packing::read(bytes, each), ...); }, inputs);
  return std::apply([&](const Inputs&... each) { return function(log, each...); }, inputs);
}

template <class... Inputs>
std::string pack_for(std::string (* /*function*/)(std::ostream&, const Inputs&...),
                     const std::common_type_t<Inputs>&... inputs) {
  return base::pack(inputs...);
}

template <auto function>
inline const std::size_t number =
    enlist([](std::string_view bytes, std::ostream& log) { return call(function, bytes, log); });

}  // namespace jobs

/// Calls `function(log, inputs...)` with copies of the inputs, which `base::pack` must take. Those
/// and the environment are all that it may rely on, since on Windows its process is a new one.
template <auto function, class... Inputs>
Job job(const Inputs&... inputs) {
  return job_from(base::pack(jobs::number<function>) + jobs::pack_for(function, inputs...));
}

/// For the compiler, whose work needs what this process has in memory: the files as it read them,
/// and LLVM's modules. Windows has no such function, so a program that calls it cannot link there.
Job forked(Job::Work work);

}  // namespace clpc::process
