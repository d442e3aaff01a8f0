// Runs in the guest of .ci/lanes/guest, under a limit that `scenarios` has set.
//
//   probe LIMIT [OPTION...]   a child allocates and touches all of `free`, which LIMIT must set
//     tight                   the child then goes on until it dies; `free` must be 90% of that
//     bind=N, prefer=N        its NUMA policy
//     rss=SIZE                its RLIMIT_RSS
//     most=SIZE, least=SIZE   bounds on `free`
//     notes=N                 how many notes the report must have (default: none)
//   probe hold SIZE           holds SIZE until it is killed, and prints a line once it does
//   probe dentries COUNT      fills the kernel's cache of names in the current folder
//   probe nodes               prints each NUMA node's marks

#include <linux/mempolicy.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>

#include <kex/bytes.hpp>
#include <kex/host_mem_info.hpp>

namespace {

using Options = std::map<std::string, std::string>;

/// Outlives the child, which the kernel kills.
struct Progress {
  std::size_t free;
  std::size_t touched;
  bool expected;
};

void require(bool holds, const std::string& what) {
  if (!holds) throw kex::Error(what);
}

bool take(std::size_t bytes, volatile std::size_t& touched) {
  auto* const block = static_cast<volatile char*>(std::malloc(bytes));
  if (block == nullptr) return false;
  for (std::size_t offset = 0; offset < bytes; offset += 4096) {
    block[offset] = 1;
    touched = touched + 4096;
  }
  return true;
}

void apply(const Options& options) {
  for (const auto& [name, mode] : {std::pair{"bind", MPOL_BIND}, {"prefer", MPOL_PREFERRED}}) {
    if (!options.contains(name)) continue;
    const unsigned long mask = 1UL << std::stoi(options.at(name));
    require(syscall(SYS_set_mempolicy, mode, &mask, 64) == 0, "set_mempolicy failed");
  }
  if (options.contains("rss")) {
    const rlimit limit{kex::parse_bytes(options.at("rss")), RLIM_INFINITY};
    require(setrlimit(RLIMIT_RSS, &limit) == 0, "setrlimit failed");
  }
}

[[noreturn]] void fill(std::string_view limit, const Options& options,
                       volatile Progress& progress) {
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  apply(options);
  const kex::MemInfo info = kex::host_mem_info();
  progress.free = info.free;
  const std::size_t notes = options.contains("notes") ? std::stoul(options.at("notes")) : 0;
  progress.expected = kex::name_of(info.limited_by) == limit && info.notes.size() == notes;
  if (!progress.expected) std::cout << info << '\n' << std::flush;
  if (take(info.free, progress.touched) && options.contains("tight")) {
    while (take(1 << 20, progress.touched)) {
    }
  }
  _exit(0);
}

void check(std::string_view limit, const Options& options) {
  void* const page =
      mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(page != MAP_FAILED, "mmap failed");
  auto& progress = *new (page) Progress{};
  (void)kex::host_mem_info();  // what Kex keeps from this must not mislead the child
  const pid_t child = fork();
  require(child >= 0, "fork failed");
  if (child == 0) fill(limit, options, progress);
  int status = 0;
  waitpid(child, &status, 0);

  const auto [free, touched, expected] = progress;
  const bool tight = options.contains("tight");
  std::cout << "free " << kex::format_bytes(free);
  if (tight && touched > 0) std::cout << ", " << free * 100 / touched << "% of the most";
  std::cout << '\n' << std::flush;
  require(expected, "another limit binds, or a fallback was taken");
  require(free > 0, "nothing is free");
  require(touched >= free && (tight || status == 0), "died at " + kex::format_bytes(touched));
  require(!tight || free * 10 >= touched * 9, "too low");
  require(!options.contains("most") || free <= kex::parse_bytes(options.at("most")), "too high");
  require(!options.contains("least") || free >= kex::parse_bytes(options.at("least")), "too low");
}

void hold(std::size_t bytes) {
  std::size_t touched = 0;
  require(take(bytes, touched), "the memory to hold was refused");
  std::cout << "ready" << '\n' << std::flush;
  pause();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.at(0) == "hold") {
    hold(kex::parse_bytes(words.at(1)));
  } else if (words[0] == "dentries") {
    // Each failed look-up leaves an entry, and a long name takes a block of its own.
    const std::string stem(200, 'x');
    for (int i = std::stoi(words.at(1)); i > 0; --i) {
      require(access((std::to_string(i) + stem).c_str(), F_OK) != 0, "the folder is not empty");
    }
  } else if (words[0] == "nodes") {
    for (const kex::NumaNode& node : kex::numa_nodes()) {
      std::cout << node.index << (node.usable ? "u" : "") << (node.local ? "l" : "") << ';';
    }
  } else {
    Options options;
    for (std::size_t i = 1; i < words.size(); ++i) {
      const std::size_t equals = words[i].find('=');
      options[words[i].substr(0, equals)] = words[i].substr(equals + 1);
    }
    check(words[0], options);
  }
  return 0;
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
