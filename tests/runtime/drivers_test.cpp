// clpc and its runtime in front of drivers that are missing, broken or unwilling.
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "devices/tools/ptxas.hpp"
#include "stand_ins/faults.hpp"

namespace clpc::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;

class Drivers : public CommandTest {
 protected:
  void SetUp() override { write("fill.cl", fill_kernel); }

  test::Run build_native(const Variables& variables = {}, Words options = {}) const {
    options.insert(options.end(), {"fill.cl", "-t", "native", "-o", "fill.clpb"});
    return clpc(options, variables);
  }

  Variables with_vendors(const Words& libraries) const {
    std::filesystem::create_directory(path("vendors"));
    for (std::size_t i = 0; i < libraries.size(); ++i) {
      write("vendors/" + std::to_string(i) + ".icd", libraries[i] + "\n");
    }
    return {{"OCL_ICD_VENDORS", path("vendors")}};
  }

  const std::string pocl = base::trimmed(base::read_file(built("tests/vendors/pocl/pocl.icd")));
  const std::string broken = built("tests/libbroken_driver.so");
};

TEST_F(Drivers, ListingHasWhatUsersNeed) {
  const json platform = json::parse(clpc({"devices", "--json"}).out)["platforms"][0];
  const json& device = platform["devices"][0];
  EXPECT_EQ(platform["name"], "Portable Computing Language");
  EXPECT_EQ(device["type"], "cpu");
  EXPECT_EQ(device["available"], true);
  for (const char* key :
       {"compute_units", "clock_mhz", "global_memory", "local_memory", "max_allocation"}) {
    EXPECT_GT(device[key], 0) << key;
  }
  EXPECT_THAT(clpc({"fill.cl", "-t", device["target"], "-o", "fill.bin"}), SucceedsSilently());
  EXPECT_THAT(clpc({"devices"}).out,
              testing::AllOf(HasSubstr(device["name"]), HasSubstr("largest allocation")));
  EXPECT_THAT(clpc({"devices", "--device", "gpu"}),
              FailsWith(2, "no OpenCL device matches 'gpu'. This machine has:"));
}

TEST_F(Drivers, WithNoneItSaysWhatToInstall) {
  const Variables none = with_vendors({});
  EXPECT_THAT(clpc({"devices"}, none), FailsWith(2, "pocl-opencl-icd"));
  EXPECT_THAT(build_native(none), FailsWith(2, "no OpenCL driver was found"));
  EXPECT_THAT(build_native({{"CLPC_OPENCL_LIBRARY", "libnone.so"}}),
              FailsWith(2, "cannot load the OpenCL library"));
  EXPECT_THAT(run({built("kernels/square")}, none), FailsWith(1, "no OpenCL device was found"));
  EXPECT_THAT(files(), ElementsAre("fill.cl"));
  EXPECT_THAT(clpc({"fill.cl", "-o", "fill.clpb"}, none), SucceedsSilently());
}

TEST_F(Drivers, APixelPhonesLibraryGivesItsEntryPointsThroughAFunction) {
  EXPECT_THAT(
      run({built("kernels/square")}, {{"CLPC_OPENCL_LIBRARY", built("tests/libpixel_library.so")}}),
      Succeeds());
}

TEST_F(Drivers, AKernelsLimitMayBeAboveTheDevicesAsOnAmds) {
  EXPECT_THAT(run({built("kernels/reduce")}, with_fault("modest groups")), Succeeds());
}

TEST_F(Drivers, OneThatCannotStartIsAWarningWhileAnotherWorks) {
  EXPECT_THAT(build_native(with_vendors({broken})),
              FailsWith(2, "0.icd' cannot start: it crashed"));
  Variables variables = with_vendors({broken, "libgone.so", pocl});
  const test::Run result = build_native(variables);
  EXPECT_THAT(result, SucceedsSaying("0.icd' cannot start: it crashed"));
  EXPECT_THAT(result, SucceedsSaying("1.icd' cannot start: libgone.so: cannot open"));
  EXPECT_THAT(clpc_device({"load", "fill.clpb"}).out, HasSubstr("loaded native:binary"));
  variables["CLPC_TEST_FAULT"] = "hang";
  EXPECT_THAT(clpc({"devices", "--timeout", "3"}, variables),
              SucceedsSaying("it did not finish in 3 s"));
}

TEST_F(Drivers, CrashOrHangWhileBuildingIsAnError) {
  EXPECT_THAT(
      build_native(with_fault("crash in build")),
      FailsWith(1, "cannot build 'fill.cl' for native: while building 'fill', the driver of"));
  EXPECT_THAT(build_native(with_fault("hang in build"), {"--timeout", "3"}),
              FailsWith(1, "did not finish in 3 s"));
  EXPECT_THAT(files(), ElementsAre("fill.cl"));
}

TEST_F(Drivers, TheirLogsReachTheUser) {
  const std::string only_there = "\n#ifdef POCL_DEVICE_ADDRESS_BITS\n";
  write("fill.cl", only_there + "#error the driver objects\n#endif\n" + fill_kernel);
  EXPECT_THAT(build_native().err, testing::ContainsRegex("fill.cl:3.*the driver objects"));
  EXPECT_EQ(build_native().status, 1);
  EXPECT_THAT(files(), ElementsAre("fill.cl"));
  write("fill.cl", only_there + "#warning the driver frowns\n#endif\n" + fill_kernel);
  EXPECT_THAT(build_native(), SucceedsSaying("the driver frowns"));
}

TEST_F(Drivers, RuntimeMovesOnWhenAnImageFails) {
  const std::pair<const char*, const char*> faults[] = {
      {"refuse binary", "the driver refused it: CL_INVALID_BINARY"},
      {"fail binary build", "the driver could not build it"},
      {"empty program", "the driver built it, but could not create the kernel 'square'"},
      {"new version", "it is for the driver version"},
      {"narrow vectors", "it is for the vector widths"},
  };
  for (const auto& [fault, reason] : faults) {
    const test::Run result = run({built("kernels/square")}, with_fault(fault));
    EXPECT_THAT(result, SucceedsSaying(std::string{"passed over native:binary: "} + reason));
    EXPECT_THAT(result.out, HasSubstr("1000 of 1000 squares are right, from source"));
  }
}

TEST_F(Drivers, NativeImageFollowsOnlyTheVariablesThatChangeItsCode) {
  ASSERT_THAT(build_native(), Succeeds());
  const auto image_under = [&](const Variables& variables) {
    return json::parse(clpc_device({"load", "fill.clpb", "--json"}, variables).out)["image"];
  };
  EXPECT_EQ(image_under({{"POCL_EXTRA_BUILD_FLAGS", "-DX"}}), "source");
  EXPECT_EQ(image_under({{"POCL_MAX_PTHREAD_COUNT", "1"}, {"AMD_OCL_BUILD_OPTIONS", "-DX"}}),
            "native:binary");
}

TEST_F(Drivers, NeverSeeADamagedImage) {
  ASSERT_THAT(build_native(), Succeeds());
  const json image = json::parse(clpc({"inspect", "fill.clpb", "--json"}).out)["images"][0];
  ASSERT_EQ(image["name"], "native:binary");
  std::string bytes = read("fill.clpb");
  bytes[image["offset"].get<std::size_t>() + 100] ^= 1;
  write("fill.clpb", bytes);

  const json report =
      json::parse(clpc_device({"load", "fill.clpb", "--json"}, with_fault("crash on binary")).out);
  EXPECT_EQ(report["image"], "source");
  EXPECT_EQ(report["kernels"], json({"fill"}));
  EXPECT_THAT(report["skipped"][0]["reason"], HasSubstr("checksum"));
  EXPECT_THAT(clpc_device({"load", "fill.clpb"}, {{"CLPC_IMAGE", "native"}}),
              FailsWith(1, "source: CLPC_IMAGE asks for 'native'"));
  EXPECT_THAT(clpc({"inspect", "fill.clpb"}),
              FailsWith(2, "native:binary in 'fill.clpb' is damaged"));
  EXPECT_THAT(clpc({"fill.clpb", "-o", "fill.hpp"}), FailsWith(2, "damaged"));
}

TEST_F(Drivers, AreAskedForEachPropertyOnce) {
  Variables variables = with_fault("show queries");
  variables.erase("CLPC_LOG");
  const Words queries = base::split(run({built("kernels/reduce")}, variables).err, "\n");
  EXPECT_GT(queries.size(), 5);
  EXPECT_EQ(std::set(queries.begin(), queries.end()).size(), queries.size());
}

TEST_F(Drivers, BundlesFromSeveralMachinesMerge) {
  REQUIRE_DRIVER("oclgrind");
  const Variables oclgrind = Driver::named("oclgrind").alone();
  write("elsewhere/fill.cl", fill_kernel);
  ASSERT_THAT(build_native(), Succeeds());
  ASSERT_THAT(clpc({path("elsewhere/fill.cl"), "-o", "other.clpb"}), Succeeds());
  ASSERT_THAT(clpc_device({"add", "other.clpb", "-o", "other.clpb"}, oclgrind), SucceedsSilently());
  ASSERT_THAT(clpc({"merge", "fill.clpb", "other.clpb", "other.clpb", "-o", "all.clpb"}),
              SucceedsSilently());
  EXPECT_EQ(json::parse(clpc({"inspect", "all.clpb", "--json"}).out)["images"].size(), 5);
  EXPECT_THAT(clpc_device({"load", "all.clpb"}).out, HasSubstr("loaded native:binary"));
  EXPECT_THAT(clpc_device({"load", "all.clpb"}, oclgrind).out, HasSubstr("loaded native:binary"));
  EXPECT_THAT(clpc({"all.clpb", "-o", "all.bin"}), FailsWith(2, "has 2 images"));

  ASSERT_THAT(clpc({"fill.cl", "-DOTHER", "-o", "changed.clpb"}), Succeeds());
  EXPECT_THAT(clpc({"merge", "fill.clpb", "changed.clpb", "-o", "bad.clpb"}),
              FailsWith(2, "different sources or options"));
  EXPECT_THAT(files(), Not(testing::Contains("bad.clpb")));
}

TEST(NvidiasPtx, GetsAnExternalPrintf) {
  const std::string declaration = ".func  (.param .b32 result) vprintf\n(\n)\n;\n";
  const std::string repaired = ".version 9.0\n.extern " + declaration;
  EXPECT_EQ(devices::prepared_for_ptxas(".version 9.0\n" + declaration + '\0'), repaired);
  EXPECT_EQ(devices::prepared_for_ptxas(repaired), repaired);
}

TEST_F(Drivers, ProgramRunsUnderOclgrindsOwnEntryPoints) {
  REQUIRE_DRIVER("oclgrind");
  const test::Run result = run({"oclgrind", "--data-races", built("kernels/square")});
  EXPECT_THAT(result, SucceedsSilently());
  EXPECT_THAT(result.out, HasSubstr("right, from source on Oclgrind"));
}

}  // namespace
}  // namespace clpc::test
