// clpc's own cost: a clean rebuild from the compile cache, and how it grows with its work.
//
//   compiling cache FILE.cl... [-- OPTION...]     in one command, and in one for each file
//   compiling growth FILE.cl [-- OPTION...]       the file's kernels once, and ten times over
//   compiling targets FILE.cl... [-- OPTION...]   for six GPUs, and for two
//   compiling size FILE.cl... [-- OPTION...]      those six GPUs' bundles, compressed and not
#include <filesystem>

#include "../command_cost.hpp"
#include "../pairs.hpp"
#include "bundle/contents.hpp"

namespace clpc::bench {
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t runs = 3;

Words command_for(const std::string& file, const Words& options, const std::string& output) {
  Words command{CLPC, file, "-w", "-o", output};
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

/// Each command is as add_opencl_kernel() writes it, and the folder is emptied first.
Cost build_each(const Words& files, const Words& options, const std::string& folder) {
  std::filesystem::remove_all(folder);
  std::filesystem::create_directory(folder);
  Cost total;
  for (const std::string& file : files) {
    const std::string header = folder + "/" + std::filesystem::path{file}.stem().string() + ".hpp";
    Words command = command_for(file, options, header);
    command.insert(command.end(), {"--data", header + ".cpp", "-MD", "-MF", header + ".cpp.d",
                                   "-ffile-prefix-map=" + folder + "/="});
    const Cost cost = cost_of(command);
    total = {total.seconds + cost.seconds, total.processor_seconds + cost.processor_seconds,
             std::max(total.megabytes, cost.megabytes)};
  }
  return total;
}

Cost build_batch(const Words& files, const Words& options) {
  const process::ScratchFolder build;
  Words command{CLPC, "-w", "--out-dir", build.path(), "--emit", "hpp"};
  command.insert(command.end(), files.begin(), files.end());
  command.insert(command.end(), options.begin(), options.end());
  return cost_of(command);
}

void measure_cache(const std::string& label, const std::function<Cost()>& build) {
  std::vector<Cost> cold;
  std::vector<Cost> warm;
  for (std::size_t i = 0; i < runs; ++i) {
    const process::ScratchFolder cache;
    setenv("CLPC_CACHE_DIR", cache.path().c_str(), 1);
    cold.push_back(build());
    warm.push_back(build());
  }
  print(label + ", first build", median(cold));
  print(label + ", clean rebuild", median(warm));
  std::printf("  %.1f times faster, %.1f times by CPU\n",
              median(cold).seconds / median(warm).seconds,
              median(cold).processor_seconds / median(warm).processor_seconds);
}

constexpr const char* six_gpus =
    "nvidia:sm_75,nvidia:sm_80,nvidia:sm_90,amd:gfx906,amd:gfx90a,amd:gfx1030";

void measure_size(const Words& files, const Words& options) {
  const process::ScratchFolder folder;
  const auto megabytes_from = [&](const Words& inputs, const std::string& name, const Words& more) {
    Words command{CLPC, "-w", "-j", "2", "--out-dir", folder / name, "--emit", "clpb"};
    command.insert(command.end(), inputs.begin(), inputs.end());
    command.insert(command.end(), more.begin(), more.end());
    cost_of(command);
    double bytes = 0;
    for (const auto& bundle : std::filesystem::directory_iterator{folder / name}) {
      bytes += static_cast<double>(bundle.file_size());
    }
    return bytes / 1e6;
  };
  Words all{"-t", six_gpus};
  all.insert(all.end(), options.begin(), options.end());
  const double compressed = megabytes_from(files, "compressed", all);
  Words bundles;
  for (const auto& bundle : std::filesystem::directory_iterator{folder / "compressed"}) {
    bundles.push_back(bundle.path());
  }
  const double plain = megabytes_from(bundles, "plain", {"--no-compress"});
  std::printf("%.2f MB against %.2f MB with --no-compress: %.3f times the size\n", compressed,
              plain, compressed / plain);
}

void measure_targets(const Words& files, const Words& options) {
  const auto build_for = [&](const char* targets) {
    Words all{"--no-cache", "-j", "2", "-t", targets};
    all.insert(all.end(), options.begin(), options.end());
    return build_batch(files, all);
  };
  std::vector<Cost> two;
  std::vector<Cost> six;
  for (std::size_t i = 0; i < runs; ++i) {
    two.push_back(build_for("nvidia:sm_90,amd:gfx1030"));
    six.push_back(build_for(six_gpus));
  }
  print("one GPU of each vendor", median(two));
  print("three of each", median(six));
  std::printf("  %.2f times the time\n", median(six).seconds / median(two).seconds);
}

/// Linking keeps the copies' helpers apart, and macros their kernels.
void measure_growth(const std::string& file, const Words& options) {
  const process::ScratchFolder folder;
  setenv("CLPC_CACHE_DIR", "", 1);
  const Words once = command_for(file, options, folder / "k.clpb");
  cost_of(once);
  const bundle::Contents contents = bundle::open_contents(folder / "k.clpb");
  Words tenfold = command_for(file, options, folder / "ten.clpb");
  for (int copy = 1; copy < 10; ++copy) {
    std::string text;
    for (const bundle::Kernel& kernel : contents.variants[0].kernels) {
      text += "#define " + kernel.name + " " + kernel.name + "_copy" + std::to_string(copy) + "\n";
    }
    tenfold.push_back(folder / (std::to_string(copy) + ".cl"));
    base::write_file(tenfold.back(),
                     text + "#include \"" + std::filesystem::absolute(file).string() + "\"\n");
  }
  cost_of(tenfold);
  // A source image is the program as one file.
  const auto as_one_file = [&](const std::string& name) {
    const bundle::Contents built = bundle::open_contents(folder / (name + ".clpb"));
    base::write_file(folder / (name + ".cl"), built.variants[0].images.back().payload.copy());
    return command_for(folder / (name + ".cl"), options, folder / "one.clpb");
  };
  const std::pair<const char*, Words> cases[] = {{"once, in one file", as_one_file("k")},
                                                 {"ten times, in one file", as_one_file("ten")},
                                                 {"ten times, linked", tenfold}};
  std::vector<Cost> costs[std::size(cases)];
  for (std::size_t i = 0; i < runs * std::size(cases); ++i) {
    costs[i % std::size(cases)].push_back(cost_of(cases[i % std::size(cases)].second));
  }
  for (std::size_t i = 0; i < std::size(cases); ++i) {
    const Cost cost = median(costs[i]);
    print(cases[i].first, cost);
    std::printf("  %.1f times the CPU time, %.1f times the memory\n",
                cost.processor_seconds / median(costs[0]).processor_seconds,
                cost.megabytes / median(costs[0]).megabytes);
  }
}

void measure(const Words& words) {
  const auto dashes = std::find(words.begin(), words.end(), "--");
  const Words options{dashes == words.end() ? dashes : dashes + 1, words.end()};
  if (dashes - words.begin() >= 2 && words[0] == "cache") {
    const Words files{words.begin() + 1, dashes};
    measure_cache("one command", [&] { return build_batch(files, options); });
    const process::ScratchFolder build;
    measure_cache("one for each file", [&] { return build_each(files, options, build.path()); });
    measure_cache("that, in a new folder each time",
                  [&] { return build_each(files, options, process::ScratchFolder{}.path()); });
  } else if (dashes - words.begin() >= 2 && words[0] == "targets") {
    measure_targets({words.begin() + 1, dashes}, options);
  } else if (dashes - words.begin() >= 2 && words[0] == "size") {
    measure_size({words.begin() + 1, dashes}, options);
  } else if (dashes - words.begin() == 2 && words[0] == "growth") {
    measure_growth(words[1], options);
  } else {
    throw base::setup_failure(
        "usage: compiling cache|targets|size|growth FILE.cl... [-- OPTION...]");
  }
}

}  // namespace
}  // namespace clpc::bench

int main(int argc, char** argv) {
  return clpc::bench::run([&] { clpc::bench::measure({argv + 1, argv + argc}); });
}
