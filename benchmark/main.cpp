#include <Kokkos_Core.hpp>

#include "compare.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("Kokkos", std::to_string(KOKKOS_VERSION));
  benchmark::AddCustomContext("Default space", Kokkos::DefaultExecutionSpace::name());
  benchmark::AddCustomContext("Host threads",
                              std::to_string(Kokkos::DefaultHostExecutionSpace().concurrency()));
  kex::bench::TableReporter table;
  return benchmark::RunSpecifiedBenchmarks(&table) > 0 ? 0 : 1;
}
