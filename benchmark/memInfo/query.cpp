#include <fcntl.h>
#include <unistd.h>

#include <array>

#include <kex/mem_info.hpp>

#include "compare.hpp"

namespace {
thread_local std::vector<std::string>* opened = nullptr;
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names
extern "C" int __real_open(const char* path, int flags, mode_t mode);
extern "C" int __wrap_open(const char* path, int flags, mode_t mode) {
  if (opened != nullptr) opened->emplace_back(path);
  return __real_open(path, flags, mode);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace {

std::vector<std::string> files_of_a_query() {
  std::vector<std::string> paths;
  (void)kex::host_mem_info();  // the first query reads what is kept
  opened = &paths;
  (void)kex::host_mem_info();
  opened = nullptr;
  return paths;
}

void host_query(benchmark::State& state) {
  const std::vector<std::string> paths = files_of_a_query();
  std::array<char, 16384> buffer{};
  const auto bare = [&] {
    for (const std::string& path : paths) {
      const int file = open(path.c_str(), O_RDONLY);
      if (file < 0) continue;
      // The kernel hands out a table a page at a time; one read gets all of any other file.
      while (read(file, buffer.data(), buffer.size()) > 0 && path == "/proc/zoneinfo") {
      }
      close(file);
    }
  };
  const auto query = [] { benchmark::DoNotOptimize(kex::mem_info(kex::host).free); };
  const std::string peer = "open+read+close of " + std::to_string(paths.size()) + " files";
  kex::bench::compare(state, 0, {{"kex", query}, {peer, bare, 1 / 1.3}});
}

#ifdef KEX_HAS_GPU_RUNTIME
void device_query(benchmark::State& state) {
  const auto bare = [] {
    std::size_t free = 0;
    std::size_t total = 0;
    kex::detail::gpu::check(KEX_GPU(MemGetInfo)(&free, &total), "MemGetInfo");
  };
  const auto query = [] { benchmark::DoNotOptimize(kex::mem_info(kex::device).free); };
  kex::bench::compare(state, 0, {{"kex", query}, {"the runtime's MemGetInfo", bare, 1 / 1.2}});
}
#endif

}  // namespace

KEX_COMPARISONS() {
  kex::bench::add("mem_info/host", host_query);
#ifdef KEX_HAS_GPU_RUNTIME
  kex::bench::add("mem_info/device", device_query);
#endif
}
