// Usage: first_result [--peers [SECONDS] | --bare [SECONDS]]
// The time from creating each sample's program to its first checked result, from machine code and
// from source. With --peers, also through PyOpenCL and Boost.Compute with their caches warm, and by
// the driver's calls alone, which --bare does by itself. Those comparisons can be close, so each
// gets SECONDS (20) of rounds.
#include <filesystem>
#include <map>

#include "../pairs.hpp"
#include "clpc/device.hpp"
#include "runtime/objects/shared_state.hpp"
#include "with_clpc.hpp"

namespace clpc::bench {
namespace {

using Words = std::vector<std::string>;

/// Runs a contender, which prints its seconds. All are programs of their own, since a process that
/// was only forked has other pages mapped than a new one.
double seconds_of(const Words& command) {
  const std::string output = output_of(command);
  const std::string label = "seconds ";
  return std::stod(output.substr(output.rfind(label) + label.size()));
}

/// How many times faster than from source a start must be.
double goal_on(const std::string& platform) {
  if (platform == "NVIDIA CUDA") {
    return 10;
  }
  return platform == "Portable Computing Language" ? 100 : 50;
}

/// One sample, with this machine's native images.
class Contest {
 public:
  Contest(std::string sample, std::filesystem::path self)
      : sample_{std::move(sample)}, self_{std::move(self)} {
    base::write_file(bundle_, write_contents(bundle_of(sample_).state().contents));
    process::run_program(
        {std::string{CLPC} + "-device", "add", bundle_, "-o", bundle_, "--quiet-start"})
        .take(std::cerr, "clpc-device");
    base::write_file(binary_, bundle::open_contents(bundle_).variants[0].images[0].payload.copy());
  }

  /// With no goal, it prints a sentence in the place of a row.
  void against_source(std::optional<double> goal) const {
    std::map<std::string, std::vector<double>> whole;
    const auto from = [&](const std::string& image) {
      return [&, image] {
        const process::ScratchFolder empty;
        keep_caches_in(empty.path());
        double seconds = 0;
        whole[image].push_back(seconds_for([&] { seconds = seconds_of(with_clpc(image)); }));
        return seconds;
      };
    };
    const Comparison times = compare(goal ? 31 : 5, from("source"), from("native"));
    if (!goal) {
      std::printf(
          "%-7s gives its first result in %.1f ms from machine code, and in %.0f ms from source\n",
          sample_.c_str(), times.baseline * 1e3, times.subject * 1e3);
      return;
    }
    print_row(sample_ + ": to the first result", "from source",
              text("%.0f× faster: %.2f ms and %.0f ms (whole process %.0f ms and %.0f ms)",
                   times.ratio, times.baseline * 1e3, times.subject * 1e3,
                   median(whole["native"]) * 1e3, median(whole["source"]) * 1e3),
              text("%.0f×", *goal), times.ratio >= *goal);
  }

  /// `driver_has_cache` adds rows for which that cache is empty.
  void against_peers(double seconds, bool driver_has_cache) const {
    const std::string source = SOURCE_FOLDER "/kernels/" + sample_ + "/" + sample_ + ".cl";
    const Words boost{beside("with_boost"), sample_, source};
    const Words python{beside("with_pyopencl.py"), sample_, source};
    if (driver_has_cache) {
      against_peer("Boost.Compute", boost, false, 0);
      against_peer("PyOpenCL", python, false, 0);
    }
    against_peer("Boost.Compute", boost, true, seconds);
    against_peer("PyOpenCL", python, true, 0);
    against_bare_calls(seconds);
  }

  void against_bare_calls(double seconds) const {
    const Comparison bare = race({beside("with_boost"), sample_, binary_}, true, seconds);
    print_row(
        sample_ + ": the driver's cache warm", "the driver's calls alone",
        text("%.2f×: %.2f ms and %.2f ms", 1 / bare.ratio, bare.baseline * 1e3, bare.subject * 1e3),
        "1.05×", 1 / bare.ratio <= 1.05);
  }

 private:
  std::string beside(const char* name) const { return self_.parent_path() / name; }

  Words with_clpc(const std::string& image) const {
    return {self_, "--once", sample_, bundle_, image};
  }

  /// The rival is the subject. Each side has caches of its own.
  Comparison race(const Words& rival, bool driver_is_warm, double seconds) const {
    const process::ScratchFolder rivals_caches;
    const process::ScratchFolder own_caches;
    const auto timed = [&](const Words& command, const process::ScratchFolder& caches, bool warm) {
      return [&caches, command, warm] {
        const process::ScratchFolder empty;
        keep_caches_in(caches.path());
        keep_drivers_cache_in(warm ? caches.path() : empty.path());
        return seconds_of(command);
      };
    };
    const auto rounds_of = [&](int rounds, bool warm) {
      return compare(rounds, timed(rival, rivals_caches, warm),
                     timed(with_clpc("native"), own_caches, warm));
    };
    // Twice, since a peer's second run, from its own cache, leaves more in the driver's.
    rounds_of(2, true);
    const double one_round = seconds_for([&] { rounds_of(1, true); });
    return rounds_of(std::max(5, static_cast<int>(seconds / one_round)), driver_is_warm);
  }

  void against_peer(const std::string& name, const Words& peer, bool driver_is_warm,
                    double seconds) const {
    const Comparison times = race(peer, driver_is_warm, seconds);
    print_row(sample_ + ": the driver's cache " + (driver_is_warm ? "warm" : "empty"),
              name + ", its cache warm",
              text("%.2f× faster: %.2f ms and %.2f ms", times.ratio, times.baseline * 1e3,
                   times.subject * 1e3),
              "faster", times.ratio > 1);
  }

  std::string sample_;
  std::filesystem::path self_;
  process::ScratchFolder folder_;
  std::string bundle_ = folder_ / "sample.clpb";
  std::string binary_ = folder_ / "sample.bin";
};

void measure(const Words& words) {
  if (words.size() == 5 && words[1] == "--once") {
    std::printf("seconds %.9f\n", time_with_clpc(words[2], base::read_file(words[3]), words[4]));
    return;
  }
  const std::string platform = run_cold([] { return Device::select().platform_name(); });
  std::printf("On %s (%s):\n", run_cold([] { return Device::select().name(); }).c_str(),
              platform.c_str());
  for (const char* sample : sample_names) {
    const process::ScratchFolder caches;
    keep_caches_in(caches.path());
    const Contest contest{sample, words[0]};
    const double seconds = words.size() > 2 ? std::stod(words[2]) : 20;
    if (words.size() > 1 && words[1] == "--bare") {
      contest.against_bare_calls(seconds);
      continue;
    }
    const bool is_plain = words.size() > 1 && words[1] == "--plain";
    contest.against_source(is_plain ? std::nullopt : std::optional{goal_on(platform)});
    if (words.size() > 1 && words[1] == "--peers") {
      contest.against_peers(seconds, platform != "Intel(R) OpenCL");
    }
  }
}

}  // namespace
}  // namespace clpc::bench

int main(int argc, char** argv) {
  return clpc::bench::run([&] { clpc::bench::measure({argv, argv + argc}); });
}
