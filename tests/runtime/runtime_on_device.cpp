// The cache, threads, traces and old bundles, on each real driver.
#include <nlohmann/json.hpp>

#include "runtime/host/host.hpp"
#include "runtime/loading/load.hpp"
#include "support/on_device.hpp"

namespace clpc::test {
namespace {

using testing::ElementsAre;

bool has_own_cache() {
  return Driver::current().name != "intel" && Driver::current().name != "oclgrind";
}

/// Without its threads' caches, glibc notices a write to freed memory.
const Variables::value_type strict_heap{"GLIBC_TUNABLES", "glibc.malloc.tcache_count=0"};

using Runtime = HostTest;

TEST_F(Runtime, SecondRunStartsFromTheCacheUnlessTheDriverHasItsOwn) {
  compile();
  const Words command{"load", "put.clpb", "", "-DFACTOR=2"};
  const std::string built = "source 7\nsource 14\n";
  EXPECT_EQ(host(command).out, built);
  EXPECT_EQ(host(command).out, has_own_cache() ? built : "cache 7\ncache 14\n");
  EXPECT_EQ(cache_files().size(), has_own_cache() ? 0 : 2);
}

TEST_F(Runtime, BackgroundLoadKeepsItsErrorForTheFirstUse) {
  EXPECT_EQ(host({"background", "-DFACTOR=2", "-DFACTOR=nonsense", ""}).out,
            "source 14\nerror -11\nsource 7\n");
}

TEST_F(Runtime, GlobalsExitCleanly) {
  const test::Run result = host({"globals"});
  EXPECT_THAT(result, SucceedsSilently());
  EXPECT_EQ(result.out, "source 7\n");
  EXPECT_THAT(host({"statics"}, {strict_heap}), SucceedsSilently());
  EXPECT_THAT(host({"exit-while-loading"}), SucceedsSilently());
}

TEST_F(Runtime, TraceHasLoadsAndLaunchesWithDeviceTimes) {
  compile();
  ASSERT_THAT(host({"load", "put.clpb", "", ""}, {{"CLPC_TRACE", "my trace.json"}, strict_heap}),
              SucceedsSilently());
  std::map<std::string, std::vector<nlohmann::json>> spans;
  for (const nlohmann::json& event : nlohmann::json::parse(read("my trace.json"))) {
    if (event["ph"] == "X") {
      EXPECT_EQ(event["name"], "put");
      EXPECT_GT(event["dur"], 0) << event;
      spans[event["cat"]].push_back(event);
    }
  }
  for (const char* category : {"load", "launch", "kernel"}) {
    ASSERT_EQ(spans[category].size(), 2) << category;
  }
  EXPECT_EQ(spans["load"][0]["args"]["image"], "source");
  EXPECT_EQ(spans["kernel"][0]["args"]["global"], "1");
  EXPECT_NE(spans["kernel"][0]["tid"], spans["launch"][0]["tid"]);
  EXPECT_GE(spans["kernel"][0]["ts"], spans["launch"][0]["ts"]);
  EXPECT_LT(spans["kernel"][0]["ts"], spans["load"][1]["ts"]);
  EXPECT_THAT(host({"load", "put.clpb", ""}, {{"CLPC_TRACE", "no/folder"}, {"CLPC_LOG", "1"}}),
              SucceedsSaying("cannot trace to 'no/folder'"));
}

class Loading : public DeviceTest {
 protected:
  struct WatchedFile : bundle::Storage {
    std::shared_ptr<const Storage> whole;
    mutable std::vector<std::uint64_t> offsets;

    std::uint64_t size() const override { return whole->size(); }
    std::string_view read(std::uint64_t offset, std::uint64_t size,
                          std::string& scratch) const override {
      offsets.push_back(offset);
      return whole->read(offset, size, scratch);
    }
  };
};

TEST_F(Loading, ReadsOnlyTheHeaderTheIndexAndOneImage) {
  const auto file = std::make_shared<WatchedFile>();
  file->whole = bundle::Storage::file(checked_in("tests/bundle/format_1/scale.clpb"));
  const bundle::Variant variant = bundle::read_contents(file).variants[0];
  detail::load_best(
      "scale", {variant, {}, queue.context(), detail::LiveDevice::of(queue.device().native())});
  const bundle::Image& image = variant.images.at(2);
  EXPECT_THAT(file->offsets, ElementsAre(0, 32, image.payload.offset));
}

/// A launcher remembers its last range and scalars.
TEST_F(Loading, EachLaunchGetsItsOwnRangeAndArguments) {
  const AnyProgram program{compile(R"(kernel void k(global int* out, int value) {
    atomic_add(out, value * (1 + 10 * get_local_size(0) + 1000 * get_global_offset(0) + 10000 * (get_work_dim() - 1)));
  })"),
                           queue};
  const auto sum = [&](const Range& range, const auto& value) {
    const Buffer<int> out{queue, std::vector{0}};
    program.run("k", range, out, value);
    return out.read(queue)[0];
  };
  const Range two = Range{2}.local(2);
  EXPECT_EQ(sum(two, 0), 0);
  EXPECT_EQ(sum(two, 1), 42);
  EXPECT_EQ(sum(two, 1), 42);
  EXPECT_THAT(error_of([&] { sum(two, Value<int>{1LL << 40}); }), HasSubstr("does not fit"));
  EXPECT_EQ(sum(two.offset(1), 1), 2042);
  EXPECT_EQ(sum(Range{2, 1}.local(2), 1), 20042);
  EXPECT_EQ(sum(Range{3}.local(2).round_up(), 2), 168);
  EXPECT_THAT(error_of([&] { sum(Range{3}.local(2), 1); }), HasSubstr("does not divide"));
  EXPECT_EQ(sum(two, 1), 42);
  EXPECT_EQ(sum(two.local(1), 1), 22);
  EXPECT_EQ(sum(0, 1), 0);
}

class Threads : public HostTest, public testing::WithParamInterface<std::string> {};

TEST_P(Threads, EightLaunchTenThousandTimesEach) {
  EXPECT_EQ(host({"threads", "10000"}).out, "10000 10000 10000 10000 10000 10000 10000 10000 ");
}

// Oclgrind runs commands in the thread that waits for them, with no lock.
ON_IMAGES(Threads, Driver::current().name == "oclgrind" ? "none" : "source");

class FormatOne : public ImageTest {};

TEST_P(FormatOne, StillRuns) {
  const auto program =
      load<AnyProgram>(Bundle::open(checked_in("tests/bundle/format_1/scale.clpb")));
  const Buffer<int> values{queue, std::vector{1, 2, 3, 4}};
  EXPECT_GT(program.run("scale", 4, values, 10).seconds(), 0);
  EXPECT_THAT(values.read(queue), ElementsAre(215, 225, 235, 245));
}

ON_IMAGES(FormatOne, "native spirv source");

class SavedFiles : public DeviceTest {
 protected:
  /// With a BOM, CRLF, a Latin-1 comment and no final newline.
  void save(const std::string& name, const Words& lines) const {
    std::string text = "\xEF\xBB\xBF/* caf\xE9 */ ";
    for (const std::string& line : lines) {
      text += line + (&line != &lines.back() ? "\r\n" : " // d\xE9j\xE0");
    }
    write(name, text);
  }

  void TearDown() override { setenv("CLPC_CACHE_DIR", "", 1); }
};

TEST_F(SavedFiles, GiveTheSameResultsFromEveryImage) {
  save("mes modèles/größe.h", {"#pragma once", "#define SUM(a, b) \\", "  ((a) + \\", "   (b))",
                               "constant int header_line = __LINE__;"});
  save("été 2024/mon noyau.cl",
       {"#include \"größe.h\"", "#include <größe.h>", "constant char text[] = TEXT;",
        "constant char split[] = \"a\\", "b\";", "kernel void k(global int* out) {",
        "  out[0] = SUM(header_line, 10 * __LINE__);",
        "  out[1] = 100 * sizeof text + sizeof split;", "  out[2] = text[3];", "  out[3] = LETTER;",
        "}"});
  ASSERT_THAT(
      clpc({"été 2024/mon noyau.cl", "-I", "mes modèles", R"(-DTEXT="a  \"b\" 'c'")",
            "-DLETTER=' ' + 1", "-w", "-t",
            Driver::current().name == "nvidia" ? "native," CLPC_TEST_NVIDIA : "native,spirv", "-o",
            "été 2024/sortie é.clpb"}),
      Succeeds());
  const Bundle bundle = Bundle::open(path("été 2024/sortie é.clpb"));
  const auto results = [&](const Options& options) {
    const Buffer<int> out{queue, 4};
    AnyProgram{bundle, queue, options}.run("k", 1, out);
    return out.read(queue);
  };
  for (const std::string& image : Driver::current().images()) {
    EXPECT_THAT(results(Options{}.image(image)), ElementsAre(75, 1103, '"', '!')) << image;
  }
  setenv("CLPC_CACHE_DIR", path("mémoire cache").c_str(), 1);
  Options defined =
      Options{}.define("TEXT", R"("x y' \\")").build_options(R"(-D "LETTER='\"' + 1")");
  EXPECT_THAT(results(defined), ElementsAre(75, 703, '\'', '#'));
  EXPECT_THAT(results(defined.image(has_own_cache() ? "" : "cache")),
              ElementsAre(75, 703, '\'', '#'));
}

}  // namespace
}  // namespace clpc::test
