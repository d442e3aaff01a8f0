#pragma once

#include <Kokkos_Core.hpp>
#include <string>
#include <string_view>

#include <kex/detail/host/threads.hpp>
#include <kex/detail/queue.hpp>

namespace kex::detail {

/// It refers to its arguments and must not outlive them.
template <class Exec>
class ThreadsOf final : public HostThreads {
 public:
  ThreadsOf(const Exec& exec, std::string_view label)
      : HostThreads(exec.concurrency()), exec_(exec), label_(label) {}

  void fence() const override { exec_.fence("kex::wait"); }

 private:
  void parallel_for(int shares, ShareFunction body) const override {
    using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>;
    Kokkos::parallel_for(std::string(label_), Policy(exec_, 0, shares, Kokkos::ChunkSize(1)), body);
    if constexpr (!is_synchronous<Exec>) fence();
  }

  bool is_watched_by_tool() const override { return Kokkos::Tools::profileLibraryLoaded(); }

  const Exec& exec_;
  std::string_view label_;
};

}  // namespace kex::detail
