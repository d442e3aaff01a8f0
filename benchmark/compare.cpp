#include "compare.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <iomanip>
#include <sstream>

namespace kex::bench {
namespace {

constexpr int rounds = 9;
constexpr double batch_seconds = 3e-3;

double seconds_per_run(const Contender& contender, long runs) {
  const long in_a_row = contender.prepare ? 1 : runs;
  double seconds = 0;
  for (long done = 0; done < runs; done += in_a_row) {
    if (contender.prepare) {
      contender.prepare();
      Kokkos::fence();
    }
    const Kokkos::Timer timer;
    for (long run = 0; run < in_a_row; ++run) contender.run();
    Kokkos::fence();
    seconds += timer.seconds();
  }
  return seconds / static_cast<double>(runs);
}

/// Warms the contender up and finds how many runs fill a batch.
long batch_size(const Contender& contender) {
  seconds_per_run(contender, 1);
  long runs = 1;
  while (seconds_per_run(contender, runs) * static_cast<double>(runs) < batch_seconds) runs *= 2;
  return runs;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

std::string duration(double seconds) {
  std::ostringstream text;
  text << std::setprecision(4);
  if (seconds < 1e-6) {
    text << seconds * 1e9 << " ns";
  } else if (seconds < 1e-3) {
    text << seconds * 1e6 << " us";
  } else {
    text << seconds * 1e3 << " ms";
  }
  return text.str();
}

}  // namespace

void add(const std::string& name, std::function<void(benchmark::State&)> body) {
  benchmark::RegisterBenchmark(name.c_str(), std::move(body))->Iterations(rounds)->UseManualTime();
}

void compare(benchmark::State& state, double bytes, const std::vector<Contender>& contenders) {
  std::vector<long> batches(contenders.size());
  std::ranges::transform(contenders, batches.begin(), batch_size);
  std::vector<std::vector<double>> times(contenders.size());
  while (state.KeepRunning()) {
    for (std::size_t c = 0; c < contenders.size(); ++c) {
      times[c].push_back(seconds_per_run(contenders[c], batches[c]));
    }
    state.SetIterationTime(times[0].back());
  }

  const double own = median(times[0]);
  std::ostringstream line;
  line << std::setw(9) << duration(own) << std::fixed;
  if (bytes > 0) {
    state.counters["bytes"] = bytes;
    line << std::setprecision(1) << std::setw(8) << bytes / own * 1e-9 << " GB/s";
  }
  line << std::setprecision(3);
  for (std::size_t c = 0; c < contenders.size(); ++c) {
    const auto& [name, run, target, prepare] = contenders[c];
    const double time = median(times[c]);
    state.counters[name] = time;
    if (c > 0) line << " | " << time / own << "x " << name;
    if (target > 0) line << (time / own >= target ? " [meets " : " [MISSES ") << target << ']';
  }
  state.SetLabel(line.str());
}

bool TableReporter::ReportContext(const Context& context) {
  PrintBasicContext(&GetOutputStream(), context);
  GetOutputStream() << "Kex's median time and rate | each peer's time over Kex's [the target]\n";
  return true;
}

void TableReporter::ReportRuns(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    GetOutputStream() << std::left << std::setw(48) << run.run_name.function_name << ' '
                      << run.report_label << '\n'
                      << std::flush;
  }
}

}  // namespace kex::bench
