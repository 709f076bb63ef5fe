#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cache/store.hpp"
#include "command/commands.hpp"
#include "process/units.hpp"

namespace clpc::compiler {

void show_caches(const Arguments& arguments, std::ostream& out) {
  nlohmann::ordered_json report;
  std::string text;
  for (const char* name : {cache::compile_store, cache::machine_store}) {
    const cache::Store store = cache::Store::named(name);
    if (arguments.clear) {
      store.clear();
    }
    const cache::Usage usage = store.usage();
    report[name] = {{"folder", store.folder()},
                    {"entries", usage.entries},
                    {"bytes", usage.bytes},
                    {"limit", store.limit()}};
    text += !store.is_on() ? fmt::format("{}  off\n", name)
                           : fmt::format("{}  {} {}, {} of {}, in {}\n", name, usage.entries,
                                         usage.entries == 1 ? "entry" : "entries",
                                         process::bytes_text(usage.bytes),
                                         process::bytes_text(store.limit()), store.folder());
  }
  out << (arguments.json
              ? report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n"
              : text);
}

}  // namespace clpc::compiler
