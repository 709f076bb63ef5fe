// What a recording holds, what hits and misses it, and the commands around it.
#include "layer/recording.hpp"

#include "base/hash.hpp"

namespace clpc::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::SizeIs;
using testing::StartsWith;

class Recordings : public QuickRecordingTest {};

TEST_F(Recordings, WorkAfterTheyAndTheApplicationHaveMoved) {
  write("k.cl", R"(#ifdef __METAL_VERSION__
    #include <metal_stdlib>
    #endif
    #include QUOTE(FOLDER/lib.h)
    #ifdef OTHER
    #define NAME other
    #else
    #define NAME part_2
    #endif
    #define NAMED QUOTE(FOLDER/NAME.h)
    #include NAMED
    kernel void k(global int* out) { *out = LIB + PART + __LINE__; })");
  write("old/lib.h", "#pragma once\n#include \"beside.h\"\n#include <lib.h>\n");
  write("old/beside.h", "\xEF\xBB\xBF#define LIB 100\r\n");
  write("old/part_2.h", "#define PART 2000");
  write("old/other.h", "#define PART 3000");
  const auto at = [&](const std::string& folder) {
    return Words{
        "run", "k.cl",
        "-I " + path(folder) + " -D TEXT(x)=#x -D QUOTE(x)=TEXT(x) -D FOLDER=" + folder + "/.",
        "1"};
  };
  ASSERT_THAT(under({"record", "first é"}, application(at("old"))), Succeeds());
  fs::rename(path("first é"), path("kept"));
  fs::rename(path("old"), path("away"));
  ASSERT_THAT(precompile(), Succeeds());
  fs::rename(path("away"), path("new"));
  EXPECT_EQ(served(at("new")), "2112\n");
  write("new/beside.h", "#define LIB 400");
  EXPECT_EQ(missed(at("new")),
            "2412\nno program with this text and these included files is recorded");
}

TEST_F(Recordings, APathThatTheCodeCanSeeCounts) {
  write("k.cl", "#include QUOTE(FOLDER/k.h)\n#define VALUE sizeof(QUOTE(FOLDER))\n" +
                    std::string{value_kernel});
  write("a/k.h", "");
  write("bb/k.h", "");
  const std::string macros = "-DTEXT(x)=#x -DQUOTE(x)=TEXT(x) -DFOLDER=./";
  prepare({"run", "k.cl", macros + "a", "1"});
  EXPECT_THAT(missed({"run", "k.cl", macros + "bb", "1"}),
              StartsWith("5\nits text is recorded only"));
}

TEST_F(Recordings, PyOpenclsRandomConstantStillHits) {
  const std::string start = std::string{value_kernel} + "\n\n__constant int pyopencl_defeat_cache_";
  write("k.cl", start + std::string(32, 'a') + " = 0;");
  prepare(seven);
  write("k.cl", start + std::string(32, '5') + " = 0;");
  EXPECT_EQ(served(seven), "7\n");
}

TEST_F(Recordings, AnyOtherDriverOrDamagedFileIsAMiss) {
  ASSERT_THAT(record(seven), Succeeds());
  EXPECT_EQ(missed(seven), "7\nit is recorded, but not precompiled");
  ASSERT_THAT(precompile(), Succeeds());
  const std::pair<const char*, const char*> faults[] = {
      {"new version", "it is for the driver version"},
      {"other device", "it is for the device"},
      {"refuse binary", "CL_INVALID_BINARY"},
      {"empty program", "found no kernel 'k'"}};
  for (const auto& [fault, reason] : faults) {
    EXPECT_THAT(missed(seven, with_fault(fault, driver)),
                AllOf(StartsWith("7\n"), HasSubstr(reason)));
  }
  for (const std::string& file : {kept(".cl")[0], kept(".json")[0], kept(".clpb")[0]}) {
    const std::string whole = read(file);
    write(file,
          whole.substr(0, whole.size() / 2) + std::string(whole.size() - whole.size() / 2, 'x'));
    EXPECT_THAT(missed(seven), AllOf(StartsWith("7\n"), HasSubstr("damaged"))) << file;
    EXPECT_THAT(clpc({"check", "kept"}), FailsWith(1, "damaged")) << file;
    EXPECT_THAT(clpc({"inspect", "kept"}), FailsWith(2, "damaged")) << file;
    prepare(seven);
    EXPECT_EQ(served(seven), "7\n");
  }
}

TEST_F(Recordings, FilesSavedWithOtherLineEndsStillServe) {
  prepare(seven);
  for (const std::string& file : {kept(".cl")[0], kept(".json")[0]}) {
    write(file, "\xEF\xBB\xBF" + base::join(base::split(read(file), "\n"), "\r\n"));
  }
  EXPECT_EQ(served(seven), "7\n");
  EXPECT_THAT(precompile(), SucceedsSaying("0 built, 1 up to date"));
}

TEST_F(Recordings, StrictFailsAMissAndCommandsGiveTheApplicationsStatus) {
  prepare(seven);
  const test::Run result =
      under({"replay", "kept", "--strict"}, application({"run", "k.cl", "-DVALUE=8", "1"}));
  EXPECT_THAT(result, FailsWith(1, "status -11"));
  EXPECT_THAT(result.out,
              HasSubstr("log: clpc: the recording cannot serve this build: its text is"));
  EXPECT_THAT(under({"replay", "kept"}, {"sh", "-c", "exit 42", "@absent", "-emit-llvm"}),
              FailsWith(42, "the layer never started"));
  EXPECT_THAT(under({"replay", "absent"}, {"true"}), FailsWith(2, "'absent' is not a folder"));
  EXPECT_THAT(clpc({"record", "kept", "true"}), FailsWith(2, "put -- before the command"));
  EXPECT_THAT(clpc({"precompile", "."}), FailsWith(2, "has no recorded program"));
}

TEST_F(Recordings, ProcessesAddAtOnceAndMayBeKilled) {
  const std::string each = "\"$0\" run-and-die k.cl -DVALUE=$(($1 % 2)) $1";
  under({"record", "kept"},
        {"sh", "-c", "seq 12 | xargs -P12 -n1 sh -c '" + each + "; true' \"$0\"",
         application({})[0]});
  const auto programs = nlohmann::json::parse(clpc({"inspect", "kept", "--json"}).out)["programs"];
  ASSERT_THAT(programs, SizeIs(2));
  EXPECT_THAT(programs[0]["ranges"], SizeIs(6));
  EXPECT_THAT(programs[1]["ranges"], SizeIs(6));
  EXPECT_EQ(record({"run-and-die", "k.cl", "-DVALUE=1"}).status, 137);
}

TEST_F(Recordings, OnlyWhatChangedIsBuiltAndAFailureStopsNoOther) {
  prepare(seven);
  ASSERT_THAT(record({"rebuild", "-DVALUE=1", "-DVALUE=2"}), Succeeds());
  EXPECT_THAT(precompile(),
              SucceedsSaying("3 programs for native: 2 built, 1 up to date, 0 failed"));
  for (const std::string& bundle : kept(".clpb")) {
    fs::remove(path(bundle));
  }
  write(kept(".json")[0], "edited");
  EXPECT_THAT(clpc_device({"add", "kept"}, variables),
              FailsWith(2, "2 built, 0 up to date, 1 failed"));
  EXPECT_THAT(kept(".clpb"), SizeIs(2));
}

TEST_F(Recordings, VariablesAloneDoItWithSeveralFolders) {
  Variables set = variables;
  set.insert({{"OPENCL_LAYERS", built("lib/libclpc-layer.so")}, {"CLPC_RECORD", "kept"}});
  ASSERT_THAT(run(application(seven), set), SucceedsSilently());
  use("pocl");  // Another driver than the recorded one.
  ASSERT_THAT(clpc_device({"add", "kept"}, variables), Succeeds());
  set = with_fault("refuse source");
  set.insert({{"OPENCL_LAYERS", built("lib/libclpc-layer.so")}, {"CLPC_REPLAY", "absent:kept"}});
  EXPECT_EQ(run(application(seven), set).out, "7\n");
}

TEST_F(Recordings, LayerStandsInForTheLoaderAndSurvivesBeingClosed) {
  const Words reopening{built("tests/layer/reopening")};
  ASSERT_THAT(under({"record", "kept", "--stand-in"}, reopening),
              SucceedsSaying("recorded 1 program"));
  prepare(seven);
  for (const char* way : {"--strict", "--stand-in"}) {
    const Variables refusing = with_fault("refuse source", driver);
    EXPECT_EQ(under({"replay", "kept", way}, reopening, refusing).out, "0 0 ") << way;
    const test::Run linked = under({"replay", "kept", way}, application(seven), refusing);
    EXPECT_EQ(linked.out, "7\n") << way;
    EXPECT_THAT(linked.err, Not(HasSubstr("version information")));
  }
  // A loader that has no layers, as far as its bytes tell.
  ASSERT_THAT(run({"sh", "-c",
                   "mkdir old && sed s/OPENCL_LAYERS/OPENCL_NOTHIN/ /usr/lib/$(cc "
                   "-print-multiarch)/libOpenCL.so.1 >old/libOpenCL.so.1"}),
              Succeeds());
  variables["LD_LIBRARY_PATH"] = path("old");
  EXPECT_EQ(served(seven), "7\n");
}

TEST_F(Recordings, StandInWinsOverAProgramsOwnSearchPath) {
  ASSERT_THAT(run({"sh", "-c",
                   "mkdir own && cp /usr/lib/$(cc -print-multiarch)/libOpenCL.so.1 own && "
                   "cc \"$0\" -o program -ldl -Wl,--disable-new-dtags,-rpath,$PWD/own",
                   checked_in("tests/layer/application/reopening.c")}),
              Succeeds());
  EXPECT_THAT(under({"record", "kept", "--stand-in"}, {"./program"}),
              SucceedsSaying("recorded 1 program"));
}

TEST_F(Recordings, LayerLinksNoLlvmAndExportsOnlyOpencl) {
  const std::string layer = built("lib/libclpc-layer.so");
  EXPECT_THAT(run({"ldd", layer}).out, AllOf(Not(HasSubstr("LLVM")), Not(HasSubstr("stdc++"))));
  const Words names = base::split(run({"nm", "-Dj", "--defined-only", layer}).out, "\n");
  EXPECT_THAT(names, AllOf(testing::Contains(StartsWith("clInitLayerWithProperties")),
                           testing::Contains("clGetKernelSuggestedLocalWorkSize@@OPENCL_3.1"),
                           testing::Each(testing::MatchesRegex("(cl[A-Z]|OPENCL_|CLPC_LAYER).*"))));
}

TEST_F(Recordings, ThreadsAndSeveralDevicesAreServed) {
  use("pocl");
  prepare({"threads"});
  EXPECT_EQ(served({"threads"}), "5 10 5 10 ");
  variables["POCL_DEVICES"] = "pthread basic";
  variables["POCL_KERNEL_CACHE"] = "0";
  const std::string plain = run(application({"devices"}), variables).out;
  EXPECT_THAT(plain, testing::EndsWith("values 1 1 2\n"));
  fs::remove_all(path("kept"));
  prepare({"devices"});
  EXPECT_EQ(served({"devices"}), plain);
}

TEST_F(Recordings, PoclCompilesNothingAtARecordedLaunch) {
  for (const std::string name : {"pocl", "pocl7"}) {
    REQUIRE_DRIVER(name);
    use(name);
    write("k.cl", std::string{value_kernel} + "kernel void unused(void) {}");
    const auto compiled_after = [&](const Words& sizes) {
      fs::remove_all(path("pocl"));
      variables["POCL_CACHE_DIR"] = path("pocl");
      Words arguments{"run", "k.cl", "-DVALUE=7"};
      arguments.insert(arguments.end(), sizes.begin(), sizes.end());
      served(arguments);
      const Words all = files();
      return std::count_if(all.begin(), all.end(),
                           [](const std::string& file) { return base::ends_with(file, ".so"); });
    };
    prepare({"run", "k.cl", "-DVALUE=7", "600"});
    prepare({"run", "k.cl", "-DVALUE=7", "100000"});
    // Each kernel's general form, and the two that were launched.
    EXPECT_EQ(compiled_after({}), 4) << name;
    EXPECT_EQ(compiled_after({"600", "100000"}), 4) << name;
    EXPECT_THAT(report()["unprepared_launches"], testing::IsEmpty());
    EXPECT_EQ(compiled_after({"17"}), 5) << name;
    EXPECT_THAT(report()["unprepared_launches"], testing::ElementsAre("k 17"));
    variables["POCL_MAX_PTHREAD_COUNT"] = variables["POCL_CPU_MAX_CU_COUNT"] = "37";
    compiled_after({"600"});
    EXPECT_THAT(report()["unprepared_launches"], testing::ElementsAre("k 600"));
  }
}

TEST_F(Recordings, RecordedGpuGetsItsCodeUnderItsOwnMacros) {
  write("k.cl",
        "#if cl_nv_of_the_future && !cl_nv_copy_opts\n#define VALUE 12345\n#else\n#define VALUE "
        "54321\n#endif\n" +
            std::string{value_kernel});
  ASSERT_THAT(record({"run", "k.cl", "-cl-mad-enable", "1"}), Succeeds());
  const Words command{"precompile", "kept", "-t", "recorded"};
  EXPECT_THAT(clpc(command), FailsWith(2, "on no GPU that has a target"));
  EXPECT_THAT(clpc({"precompile", "kept", "-t", "spirv"}), FailsWith(2, "holds machine code"));
  auto notes = nlohmann::json::parse(read(kept(".json")[0]));
  notes["devices"][0]["description"]["answers"].update(
      {{"CL_PLATFORM_NAME", "NVIDIA CUDA"},
       {"CL_DEVICE_TYPE", nlohmann::json::array({4})},
       {"CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", 8},
       {"CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", 6},
       {"CL_DEVICE_EXTENSIONS", "cl_khr_fp64 cl_nv_copy_opts cl_nv_of_the_future"}});
  write(kept(".json")[0], notes.dump());
  ASSERT_THAT(clpc(command, without_cuda), SucceedsSaying("1 built"));
  EXPECT_THAT(clpc({"inspect", kept(".clpb")[0], "--disassemble", "nvidia:sm_86"}).out,
              HasSubstr("12345"));
  EXPECT_THAT(clpc(command, without_cuda), SucceedsSaying("1 up to date"));
  EXPECT_EQ(missed({"run", "k.cl", "-cl-mad-enable", "1"}),
            "54321\nnvidia:sm_86:ptx: it is for NVIDIA's driver");

  // PTX from the GPU's own driver is loaded before clpc's.
  const auto record_ptx = [&](const std::string& comment) {
    const std::string ptx = ".version 7.1\n.target sm_86\n// " + comment + "\n";
    write("kept/files/" + base::digest(ptx) + ".ptx", ptx);
    notes["devices"][0]["ptx"] = base::digest(ptx) + ".ptx";
    write(kept(".json")[0], notes.dump());
  };
  const Words recompile{"precompile", "kept", "-t", "recorded", "--recompile"};
  for (const char* next : {"from the driver", "from the driver's next release"}) {
    record_ptx("from the driver");
    ASSERT_THAT(clpc(command, without_cuda), SucceedsSaying("1 built"));
    EXPECT_THAT(read(kept(".clpb")[0]), HasSubstr("from the driver"));
    record_ptx(next);
    ASSERT_THAT(clpc(recompile, without_cuda), SucceedsSaying("1 built"));
    EXPECT_THAT(clpc({"inspect", kept(".clpb")[0], "--disassemble", "nvidia:sm_86"}).out,
                AllOf(HasSubstr("12345"), Not(HasSubstr("from the driver"))));
    EXPECT_THAT(clpc(recompile, without_cuda), SucceedsSaying("1 up to date"));
  }

  notes["format"] = 3;
  write(kept(".json")[0], notes.dump());
  EXPECT_THAT(record({"run", "k.cl", "-cl-mad-enable"}),
              FailsWith(2, "format 3, which needs a newer clpc"));
}

TEST_F(Recordings, CheckFindsWhatAnotherDeviceWouldRefuse) {
  write("k.cl",
        "kernel void k(global int* out) {\nlocal int big[SIZE]; big[*out & 1] = 1; *out = *big; }");
  ASSERT_THAT(record({"run", "k.cl", "-DSIZE=5000"}), Succeeds());
  ASSERT_THAT(record({"link", ""}), Succeeds());
  EXPECT_THAT(clpc({"check", "kept"}), Succeeds());
  write("small.json", R"({"base": "desktop", "local_memory": 1024})");
  EXPECT_THAT(clpc({"check", "kept", "--profile", "small.json"}), FailsWith(1, "local memory"));
  EXPECT_THAT(clpc({"precompile", "kept", "-t", "amd:gfx1030"}), SucceedsSaying("2 built"));
}

}  // namespace
}  // namespace clpc::test
