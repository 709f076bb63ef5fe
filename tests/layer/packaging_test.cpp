// From a machine with no GPU to a user's: posing, the cache, pruning, shipping and warming.
#include "layer/recording.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::IsEmpty;
using testing::SizeIs;
using testing::StartsWith;

class Packaging : public QuickRecordingTest {
 protected:
  test::Run record_as(const Words& devices, const Words& arguments) const {
    Words words{"record", "kept"};
    for (const std::string& device : devices) {
      words.insert(words.end(), {"--as", device});
    }
    return under(words, application(arguments));
  }

  test::Run shipped(const std::string& folder, const Words& arguments) const {
    Words command = application(arguments);
    command.insert(command.begin(), path(folder + "/run"));
    Variables refusing = variables;
    refusing["CLPC_STRICT"] = "1";
    return run(command, refusing);
  }
};

TEST_F(Packaging, EachPosedDeviceGetsItsOwnProgramsAndEqualOnesAreStoredOnce) {
  const test::Run result = record_as({"tgllp", "dg2"}, {"by-device"});
  EXPECT_THAT(result, Succeeds());
  EXPECT_EQ(result.out, "Intel(R) OpenCL HD Graphics 1 512\nIntel(R) OpenCL HD Graphics 1 1024\n");
  std::multiset<std::size_t> devices;
  for (const auto& program : programs()) {
    devices.insert(program["devices"].size());
    EXPECT_THAT(program["devices"][0].get<std::string>(),
                AllOf(StartsWith("Intel(R) Graphics"), EndsWith("posed")));
  }
  EXPECT_THAT(devices, ElementsAre(1, 1, 2));
  EXPECT_THAT(clpc({"precompile", "kept", "-t", "intel:tgllp"}),
              SucceedsSaying("1 program was never recorded for intel:tgllp"));
}

TEST_F(Packaging, AListingIsAllThatPosingNeeds) {
  write("lab.json", clpc({"devices", "--json"}, Driver::named("pocl").alone()).out);
  const test::Run posed = record_as({"lab.json"}, {"by-device"});
  EXPECT_THAT(posed.out, StartsWith("Portable Computing Language"));
  EXPECT_EQ(posed.out, run(application({"by-device"}), Driver::named("pocl").alone()).out);

  auto listing = nlohmann::json::parse(read("lab.json"));
  listing["platforms"][0]["devices"][0]["answers"].erase("CL_DEVICE_TYPE");
  write("lab.json", listing.dump());
  EXPECT_THAT(under({"record", "other", "--as", "lab.json"}, {"touch", "ran"}),
              FailsWith(2, "'lab.json': its 'answers' lack CL_DEVICE_TYPE"));
  EXPECT_THAT(under({"record", "other", "--as", "h1000"}, {"touch", "ran"}),
              FailsWith(2, "unknown device 'h1000'"));
  EXPECT_FALSE(fs::exists(path("ran")));
  EXPECT_THAT(clpc({"devices", "--known"}).out,
              AllOf(HasSubstr("intel:tgllp"), HasSubstr("nvidia:sm_90"), HasSubstr("Measured on")));
}

TEST_F(Packaging, AMissFillsTheCacheWhichStrictNeverUses) {
  variables["CLPC_CACHE_DIR"] = path("cache");
  write("lib/value.h", "#define VALUE 5");
  write("k.cl", "#include \"value.h\"\n" + std::string{value_kernel});
  const Words five{"run", "k.cl", "-Ilib", "1"};
  const auto cached = [&](const Words& arguments) {
    const std::string out = under({"replay", "--report", "report"}, application(arguments)).out;
    return out.substr(out.rfind('\n', out.size() - 2) + 1) +
           (report()["missed"] == 0 ? report()["hits"][0]["from"].get<std::string>() : "missed");
  };
  EXPECT_EQ(cached(five), "5\nmissed");
  EXPECT_EQ(cached(five), "5\ncache");
  fs::create_directory(path("kept"));
  EXPECT_THAT(under({"replay", "kept", "--strict"}, application(five)),
              FailsWith(1, "could not serve"));
  write("lib/value.h", "#define VALUE 6");
  EXPECT_EQ(cached(five), "6\nmissed");

  const Words linked{"headers", "k.cl", "", "#define VALUE 3"};
  write("once", "");
  EXPECT_EQ(cached(linked), "0 3\nmissed");
  variables.merge(with_fault("refuse source", driver));
  variables["OCL_ICD_VENDORS"] = with_fault("", driver)["OCL_ICD_VENDORS"];
  EXPECT_EQ(cached(linked), "0 3\ncache");
}

TEST_F(Packaging, AMissNamesItsKernelsAndWhatDiffers) {
  prepare(seven);
  prepare({"rebuild", "-DVALUE=1"});
  const test::Run result =
      under({"replay", "kept"}, application({"run", "k.cl", "-DVALUE=8", "1"}));
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("  k: its text is"),
                    HasSubstr("but this build has '-DVALUE=8' in the place of '-DVALUE=7'")));
  write("k.cl", "// New.\n" + std::string{value_kernel});
  missed(seven);
  EXPECT_THAT(report()["misses"][0]["difference"].get<std::string>(),
              StartsWith("line 1 of this build's source is '// New.', and was 'kernel void k("));
  served({"rebuild", "-DVALUE=1"});
  EXPECT_THAT(report()["hits"][0]["kernels"], testing::UnorderedElementsAre("k", "another"));
  EXPECT_TRUE(report()["hits"][0]["seconds_saved"].is_number());
}

TEST_F(Packaging, PruneDropsOnlyWhatIsSurelyUnused) {
  ASSERT_THAT(record({"link", ""}), Succeeds());
  prepare(seven);
  ASSERT_THAT(record_as({"tgllp"}, {"run", "k.cl", "-DVALUE=8"}), Succeeds());
  const Words before = kept("");
  EXPECT_THAT(under({"prune", "kept"}, {"true"}), FailsWith(2, "the command built no program"));
  EXPECT_THAT(under({"prune", "kept"}, application({"run", "k.cl", "-DVALUE=oops"})),
              FailsWith(1, "the command failed"));
  EXPECT_EQ(kept(""), before);

  EXPECT_THAT(under({"prune", "kept"}, application(seven)),
              SucceedsSaying("dropped 1 program, and kept 2"));
  EXPECT_THAT(kept(".cl"), SizeIs(1));
  EXPECT_THAT(kept(".unit"), IsEmpty());
  EXPECT_THAT(under({"prune", "kept", "--as", "tgllp"}, application(seven)),
              SucceedsSaying("dropped 1 program, and kept 1"));
  EXPECT_EQ(served(seven), "7\n");
}

TEST_F(Packaging, AShippedFolderMovesHasNoSourceAndStaysAsItIs) {
  ASSERT_THAT(record({"link", ""}), Succeeds());
  EXPECT_THAT(clpc({"ship", "kept", "-o", "out"}), FailsWith(2, "has no precompiled program"));
  prepare(seven);
  ASSERT_THAT(clpc({"ship", "kept", "-o", "out"}), Succeeds());
  ASSERT_THAT(clpc({"ship", "kept", "-o", "out/"}), SucceedsSaying("shipped 2 programs"));
  EXPECT_THAT(clpc({"ship", "kept", "-o", "."}), FailsWith(2, "'clpc ship' did not make it"));
  fs::remove_all(path("kept"));
  fs::rename(path("out"), path("a place: é"));
  const Words before = files();
  EXPECT_THAT(before, testing::Each(Not(testing::MatchesRegex(".*/.*[.](cl|json)"))));
  EXPECT_EQ(shipped("a place: é", seven).out, "7\n");
  EXPECT_THAT(shipped("a place: é", {"link", ""}).out, EndsWith("value 23\n"));
  EXPECT_THAT(shipped("a place: é", {"run", "k.cl", "-DVALUE=8"}), FailsWith(1, "cannot serve"));
  EXPECT_EQ(files(), before);

  // A loader that has no layers, as far as its bytes tell.
  ASSERT_THAT(run({"sh", "-c",
                   "mkdir old && sed s/OPENCL_LAYERS/OPENCL_NOTHIN/ /usr/lib/$(cc "
                   "-print-multiarch)/libOpenCL.so.1 >old/libOpenCL.so.1"}),
              Succeeds());
  variables["LD_LIBRARY_PATH"] = path("old");
  EXPECT_EQ(shipped("a place: é", seven).out, "7\n");
  EXPECT_THAT(shipped("a place: é", {"run", "k.cl", "-DVALUE=8"}), FailsWith(1, "cannot serve"));
}

TEST_F(Packaging, WarmingSkipsWhatIsServedAndDropsWhatIsGone) {
  prepare(seven);
  const Words eight{"run", "k.cl", "-DVALUE=8", "1"};
  ASSERT_THAT(record(eight), Succeeds());
  ASSERT_THAT(clpc({"ship", "kept", "-o", "out", "--with-source"}), Succeeds());
  const Words warm{path("out/warm"), "warmed"};
  EXPECT_THAT(run(warm, variables), SucceedsSaying("1 built, 1 up to date"));
  variables["CLPC_REPLAY"] = path("warmed");
  EXPECT_EQ(shipped("out", eight).out, "8\n");

  variables = with_fault("new version", driver);
  EXPECT_THAT(run(warm, variables).err, AllOf(HasSubstr("dropped 1 image"), HasSubstr("2 built")));
  variables["CLPC_REPLAY"] = path("warmed");
  EXPECT_EQ(shipped("out", seven).out, "7\n");
}

/// With no GPU, Intel's own driver builds and loads programs for any model, and runs nothing.
class OnIntelsGpuDriver : public Packaging, public testing::WithParamInterface<std::string> {
 protected:
  void use_model(const std::string& model) {
    write("vendors/intel.icd", base::read_file("/etc/OpenCL/vendors/intel.icd"));
    variables = {{"OCL_ICD_VENDORS", path("vendors")},
                 {"NEOReadDebugKeys", "1"},
                 {"SetCommandStreamReceiver", "1"},
                 {"AUBDumpCaptureFileName", path("commands.aub")},
                 {"ProductFamilyOverride", model}};
    if (model == "dg2") {
      variables["HardwareInfoOverride"] = "1x6x16";
    }
  }

  nlohmann::json replayed(const Words& arguments) const {
    under({"replay", "kept", "--strict", "--report", "report"}, application(arguments));
    return report();
  }
};

TEST_P(OnIntelsGpuDriver, WhatWasRecordedAsItIsServed) {
  write("k.cl",
        "__attribute__((intel_reqd_sub_group_size(16))) kernel void k(global int* out) {\n"
        "  *out = intel_sub_group_shuffle(*out, 1);\n}");
  const Words shuffle{"run", "k.cl", "-cl-intel-greater-than-4GB-buffer-required", "16"};
  EXPECT_THAT(record_as({GetParam()}, shuffle), SucceedsSaying("k: the driver could not build it"));
  ASSERT_THAT(record_as({GetParam()}, {"by-device"}), Succeeds());
  ASSERT_THAT(clpc({"precompile", "kept", "-t", "recorded"}), SucceedsSaying("3 built"));
  use_model(GetParam());
  EXPECT_EQ(replayed(shuffle)["served"], 1) << report();
  EXPECT_EQ(replayed({"by-device"})["served"], 2) << report();
  use_model(GetParam() == "skl" ? "tgllp" : "skl");
  EXPECT_EQ(replayed(shuffle)["served"], 0);
}

TEST_P(OnIntelsGpuDriver, ItIsGivenSpirvBeforeTheSourceEvenIfOlderThanItLists) {
  use_model(GetParam());
  ASSERT_THAT(clpc({"k.cl", "-DVALUE=1", "-t", "spirv:1.0", "-o", "k.clpb"}), Succeeds());
  EXPECT_THAT(clpc_device({"load", "k.clpb"}, variables).out, HasSubstr("loaded spirv:1.0"));
}

TEST_P(OnIntelsGpuDriver, AVariantThatWasLeftOutNamesWhatTheModelLacks) {
  write("k.cl", "kernel void k(global T* x) { *x += 1; }");
  const std::string target = GetParam() == "dg2" ? "intel:acm-g10" : "intel:" + GetParam();
  ASSERT_THAT(
      clpc({"k.cl", "--variant", "T=float,double", "-t", target + ",spirv", "-o", "k.clpb"}),
      Succeeds());
  use_model(GetParam());
  EXPECT_THAT(clpc_device({"load", "k.clpb", "--all-variants"}, variables), Succeeds());
  EXPECT_THAT(clpc_device({"add", "k.clpb", "--in-place"}, variables), Succeeds());
  const test::Run wide = clpc_device({"load", "k.clpb", "-DT=double"}, variables);
  if (GetParam() == "skl") {
    EXPECT_THAT(wide, Succeeds());
  } else {
    EXPECT_THAT(wide.err, testing::EndsWith("': it needs cl_khr_fp64, which the device lacks\n"));
  }
}

INSTANTIATE_TEST_SUITE_P(Slowly, OnIntelsGpuDriver, testing::Values("skl", "tgllp", "dg2"));

}  // namespace
}  // namespace clpc::test
