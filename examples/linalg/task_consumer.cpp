// Four threads, each with its own stream, take 40 products: small ones on the host, large ones on
// the device.   kex_task_consumer [--storage mirrored|unified]

#include <algorithm>
#include <iostream>
#include <thread>

#include <kex/bytes.hpp>

#include "flag.hpp"
#include "tasks.hpp"

int main(int argc, char** argv) {
  using namespace example;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::optional<bool> mirrored = is_usual(argc, argv, "--storage", "mirrored", "unified");
  if (!mirrored) return 2;

  const std::vector<int> sizes = task_sizes();
  std::vector<Task> tasks;
  tasks.reserve(sizes.size());
  for (const int size : sizes) {
    tasks.emplace_back(size, *mirrored ? kex::Storage::mirrored : kex::Storage::unified).allocate();
  }

  const std::vector<Stream> streams = new_streams();
  std::atomic<std::size_t> next = 0;
  std::atomic<int> right = 0;
  std::vector<std::jthread> threads(streams.size());
  for (std::size_t t = 0; t < threads.size(); ++t) {
    threads[t] = std::jthread([&, t] { right += consume(tasks, next, streams[t]); });
  }
  threads.clear();

  const kex::Statistics moved = kex::statistics();
  std::cout << right << " of " << tasks.size() << " results are right; "
            << std::ranges::count_if(sizes, is_small) << " tasks ran on the host. "
            << kex::format_bytes(moved.bytes_to_device) << " were copied up and "
            << kex::format_bytes(moved.bytes_to_host) << " down.\n";
  return right == std::ssize(tasks) ? 0 : 1;
}
