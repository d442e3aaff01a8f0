#include <getopt.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <kex/mem_info.hpp>

#include "render.hpp"

namespace {

using kex::tool::Snapshot;
using kex::tool::SpaceReport;

constexpr const char* usage = R"(usage: kex-meminfo [--json] [--watch SECONDS]

Shows how much memory a process started here may take in each Kokkos space, every
limit on it, and which one binds. Run it as the job runs: srun --mem=4G kex-meminfo

  --json            print one line of JSON per report, with sizes in bytes
  --watch SECONDS   report again at this interval, such as 2 or 0.5, until stopped
  -h, --help        print this

The exit status is 0, 1 if some space's memory is unknown, or 2 for bad arguments.
)";

struct Options {
  bool json = false;
  double interval = 0;
};

[[noreturn]] void refuse(const std::string& reason) {
  if (!reason.empty()) std::fprintf(stderr, "kex-meminfo: %s\n", reason.c_str());
  std::fputs("Try 'kex-meminfo --help'.\n", stderr);
  std::exit(2);
}

double parse_seconds(const char* text) {
  char* end = nullptr;
  const double seconds = std::strtod(text, &end);
  const std::string_view unit = end;
  if (!(seconds >= 1e-3 && seconds <= 86400) || !(unit.empty() || unit == "s")) {
    refuse(std::string("--watch needs seconds, from 0.001 to 86400, not '") + text + '\'');
  }
  return seconds;
}

Options parse(int argc, char** argv) {
  constexpr std::array<option, 4> known{{{"json", no_argument, nullptr, 'j'},
                                         {"watch", required_argument, nullptr, 'w'},
                                         {"help", no_argument, nullptr, 'h'},
                                         {}}};
  Options options;
  for (int code = 0; (code = getopt_long(argc, argv, "h", known.data(), nullptr)) != -1;) {
    switch (code) {
      case 'j':
        options.json = true;
        break;
      case 'w':
        options.interval = parse_seconds(optarg);
        break;
      case 'h':
        std::fputs(usage, stdout);
        std::exit(0);
      default:
        refuse("");  // getopt_long has said why
    }
  }
  if (optind < argc) refuse(std::string("unexpected argument '") + argv[optind] + '\'');
  return options;
}

template <class Query>
SpaceReport report(const std::string& name, Query query) {
  try {
    return {name, query(), {}};
  } catch (const kex::Error& error) {
    return {name, std::nullopt, error.what()};
  }
}

#ifdef KEX_HAS_GPU_RUNTIME
/// Starts Kokkos on first use. Where there is no GPU it throws, as Kokkos would abort.
template <class Space>
kex::MemInfo gpu_mem_info() {
  if (!Kokkos::is_initialized()) {
    int count = 0;
    kex::detail::gpu::check(KEX_GPU(GetDeviceCount)(&count), "looking for a GPU");
    Kokkos::initialize(
        Kokkos::InitializationSettings().set_num_threads(1).set_disable_warnings(true));
  }
  return kex::mem_info<Space>();
}

template <class... Spaces>
void add_gpu_spaces(Snapshot& snapshot) {
  (snapshot.spaces.push_back(report(std::string(Spaces::name()) + "Space", gpu_mem_info<Spaces>)),
   ...);
}
#endif

Snapshot take_snapshot() {
  Snapshot snapshot;
  std::array<char, 256> name{};
  snapshot.hostname = gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "this machine";
  if (const char* const rank = std::getenv("SLURM_PROCID")) snapshot.rank = rank;
#ifdef KEX_HAS_GPU_RUNTIME
  add_gpu_spaces<kex::detail::gpu::Exec::memory_space, Kokkos::SharedSpace,
                 Kokkos::SharedHostPinnedSpace>(snapshot);
#endif
  // Asked last, since a GPU's context takes host memory too.
  snapshot.spaces.insert(snapshot.spaces.begin(), report("HostSpace", kex::host_mem_info));
  try {
    snapshot.nodes = kex::numa_nodes();
  } catch (const kex::Error& error) {
    snapshot.nodes_error = error.what();
  }
  return snapshot;
}

int run(const Options& options) {
  const bool redraw = options.interval > 0 && !options.json && isatty(STDOUT_FILENO) != 0;
  while (true) {
    const Snapshot snapshot = take_snapshot();
    std::string text = redraw ? "\033[H\033[2J" : "";
    text += options.json ? as_json(snapshot) : as_table(snapshot);
    if (options.interval > 0 && !options.json) text += '\n';
    // In one piece, so that the reports of a step's tasks do not mix.
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
      std::perror("kex-meminfo: cannot write the report");
      return 1;
    }
    if (options.interval == 0) {
      return std::ranges::all_of(snapshot.spaces, &SpaceReport::known) ? 0 : 1;
    }
    std::this_thread::sleep_for(std::chrono::duration<double>(options.interval));
  }
}

}  // namespace

int main(int argc, char** argv) {
  const int status = run(parse(argc, argv));
  if (Kokkos::is_initialized()) Kokkos::finalize();
  return status;
}
