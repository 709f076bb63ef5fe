#include "base/process/start.hpp"

#include <fcntl.h>
#include <io.h>

#include "base/paths.hpp"
#include "base/process/primitives.hpp"
#include "base/process/windows/shared.hpp"

// After <windows.h>.
#include <shellapi.h>

namespace clpc::process {
namespace {

void be_child(const std::string& handle) {
  // A crash is for the parent to report, not for a dialog.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  _setmode(_fileno(stdin), _O_BINARY);
  const base::File result = base::windows::as_stream(
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      base::windows::Handle{reinterpret_cast<HANDLE>(std::stoull(handle))}, "wb");
  // Nothing is unloaded, since drivers are known to crash at that.
  TerminateProcess(GetCurrentProcess(), do_job(job_from(contents_of(stdin)), result.get()));
}

}  // namespace

std::vector<std::string> prepare(int /*argc*/, char** /*argv*/) {
  // A child's output would have its line ends changed twice.
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int i = 0; i < count; ++i) {
    words.push_back(base::path_text(wide[i]));
  }
  LocalFree(static_cast<void*>(wide));
  if (words.size() == 3 && words[1] == job_option) {
    be_child(words[2]);
  }
  return words;
}

unsigned file_mode_mask() {
  return 0;
}

}  // namespace clpc::process
