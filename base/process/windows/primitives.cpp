#include "base/process/primitives.hpp"

#include <algorithm>
#include <sstream>

#include "base/failure.hpp"
#include "base/paths.hpp"
#include "base/process/installed.hpp"
#include "base/process/windows/shared.hpp"
#include "base/text.hpp"

namespace clpc::process {
namespace {

namespace windows = base::windows;

HANDLE handle_of(ProcessId process) {
  return reinterpret_cast<HANDLE>(process);  // NOLINT(performance-no-int-to-ptr)
}

HANDLE inheritable(HANDLE handle) {
  SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return handle;
}

/// So that a C library reads it back as one word. Backslashes are special only before a quote.
std::string as_one_word(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos) {
    return word;
  }
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    text.append(letter == '"' ? backslashes + 1 : 0, '\\');
    text += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return text.append(backslashes, '\\') + '"';
}

/// Its members are killed when this process ends, but not the processes that they start.
HANDLE children() {
  static HANDLE group = [] {
    HANDLE made = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    SetInformationJobObject(made, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return made;
  }();
  return group;
}

ProcessId start(std::vector<std::string> command, HANDLE input, std::FILE* output) {
  const std::string program = command[0];
  command[0] = base::replaced(program, "/", "\\");
  std::transform(command.begin(), command.end(), command.begin(), as_one_word);
  std::wstring line = base::native_path(base::join(command, " "));
  STARTUPINFOW streams{};
  streams.cb = sizeof streams;
  streams.dwFlags = STARTF_USESTDHANDLES;
  streams.hStdInput = inheritable(input);
  streams.hStdOutput =
      inheritable(output != nullptr ? windows::handle_of(output) : GetStdHandle(STD_OUTPUT_HANDLE));
  streams.hStdError =
      output != nullptr ? streams.hStdOutput : inheritable(GetStdHandle(STD_ERROR_HANDLE));
  PROCESS_INFORMATION started{};
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED, nullptr,
                     nullptr, &streams, &started) == 0) {
    const std::string reason = windows::last_error();
    throw base::setup_failure("cannot run '" + program + "': " + reason);
  }
  AssignProcessToJobObject(children(), started.hProcess);
  ResumeThread(started.hThread);
  CloseHandle(started.hThread);
  return reinterpret_cast<ProcessId>(started.hProcess);
}

}  // namespace

std::string temporary_name() {
  static unsigned count = 0;
  return base::path_under(base::absolute_path(base::path_text(windows::text_from(
                              [](wchar_t* text, DWORD room) { return GetTempPathW(room, text); }))),
                          "clpc-" + std::to_string(GetCurrentProcessId()) + "-" +
                              std::to_string(GetTickCount64()) + "-" + std::to_string(count++));
}

base::File temporary_file_at(const std::string& path, const std::string& content) {
  base::File file =
      windows::as_stream(windows::open_shared(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE),
                         "w+b");
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fflush(file.get()) != 0) {
    const std::string reason = windows::last_error();
    throw base::setup_failure("cannot write the temporary file '" + path + "': " + reason);
  }
  return file;
}

base::File temporary_file() {
  return temporary_file_at(temporary_name(), "");
}

ProcessId start_program(const std::vector<std::string>& command, std::FILE* output) {
  return start(command, GetStdHandle(STD_INPUT_HANDLE), output);
}

ProcessId start_job(const Job& job, std::FILE* result, std::FILE* output) {
  const base::File message = temporary_file_at(temporary_name(), job.message);
  const auto handle = reinterpret_cast<std::uintptr_t>(inheritable(windows::handle_of(result)));
  return start({own_path(), job_option, std::to_string(handle)}, windows::handle_of(message.get()),
               output);
}

std::optional<Ending> wait_for(ProcessId process, bool blocks, bool /*is_job*/) {
  if (WaitForSingleObject(handle_of(process), blocks ? INFINITE : 0) == WAIT_TIMEOUT) {
    return std::nullopt;
  }
  DWORD code = 0;
  GetExitCodeProcess(windows::Handle{handle_of(process)}.get(), &code);
  std::ostringstream accident;
  // Exceptions have such numbers.
  if (code >> 28 == 0xC) {
    accident << "crashed (exception 0x" << std::hex << code << ")";
  }
  return Ending{static_cast<int>(code), accident.str()};
}

ProcessId await_any(const std::vector<ProcessId>& processes) {
  std::vector<HANDLE> handles(std::min<std::size_t>(processes.size(), MAXIMUM_WAIT_OBJECTS));
  std::transform(processes.data(), processes.data() + handles.size(), handles.begin(), handle_of);
  const DWORD index =
      WaitForMultipleObjects(static_cast<DWORD>(handles.size()), handles.data(), FALSE, INFINITE);
  return index < handles.size() ? processes[index] : 0;
}

void stop(ProcessId process) {
  TerminateProcess(handle_of(process), 1);
  wait_for(process, true, false);
}

}  // namespace clpc::process
