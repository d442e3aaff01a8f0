#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

namespace kex::bench {

/// One way to do the job. `run` does it once and may return before the device has finished.
struct Contender {
  std::string name;
  std::function<void()> run;
  double target = 0;                ///< for a peer: the least that its time over Kex's should be
  std::function<void()> prepare{};  ///< if set, it comes before each run and is not timed
};

/// Registers a comparison. `body` sets up its data, then calls compare.
void add(const std::string& name, std::function<void(benchmark::State&)> body);

/// Times Kex, which comes first, and its peers in alternating batches, each ended by a fence, and
/// reports each one's median time per run. `bytes` is what one run reads and writes, or 0.
void compare(benchmark::State& state, double bytes, const std::vector<Contender>& contenders);

/// Prints one line per comparison, with each peer's time over Kex's and whether targets are met.
class TableReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;
};

}  // namespace kex::bench

/// Opens a block that runs at start-up, to call kex::bench::add. One per file.
#define KEX_COMPARISONS()                                               \
  static void add_comparisons();                                        \
  [[maybe_unused]] static const bool added = (add_comparisons(), true); \
  static void add_comparisons()
