#pragma once

// Matrix-vector products of mixed sizes, which threads take from one list.

#include <atomic>
#include <random>
#include <vector>

#include <kex/linalg.hpp>

namespace example {

using Stream = Kokkos::DefaultExecutionSpace;

inline constexpr int thread_count = 4;

inline std::vector<int> task_sizes() {
  std::mt19937 engine(2);
  std::vector<int> sizes(40);
  for (int& size : sizes) size = std::uniform_int_distribution(64, 1000)(engine);
  return sizes;
}

inline bool is_small(int size) { return size < 100; }

/// Fills a matrix, by rows, and a vector with integers, so that their product is exact.
inline void fill(int size, double* a, double* x) {
  for (int i = 0; i < size; ++i) {
    x[i] = i % 5 + 1;
    for (int j = 0; j < size; ++j) *a++ = (i + size) % 7 + j % 3;
  }
}

inline bool is_their_product(int size, const double* y) {
  int sum = 0, weighted = 0;
  for (int j = 0; j < size; ++j) {
    sum += j % 5 + 1;
    weighted += j % 3 * (j % 5 + 1);
  }
  for (int i = 0; i < size; ++i) {
    if (y[i] != (i + size) % 7 * sum + weighted) return false;
  }
  return true;
}

struct Task {
  Task(int n, kex::Storage storage)
      : size(n),
        a({.storage = storage}, "a", n, n),
        x({.storage = storage}, "x", n),
        y({.storage = storage}, "y", n) {
    const auto [matrix, vector] = kex::acquire(kex::host, kex::overwrite(a), kex::overwrite(x));
    fill(size, matrix.data(), vector.data());
  }

  /// Optional: it takes allocating and pinning off the threads' hands.
  void allocate() const {
    y.allocate(kex::host);
    if (is_small(size)) return;
    a.allocate(kex::device);
    x.allocate(kex::device);
    y.allocate(kex::device);
  }

  void start(const Stream& stream) const {
    const kex::AnySpace where = is_small(size) ? kex::AnySpace(kex::host) : stream;
    kex::linalg::gemv(where, "N", 1.0, a, x, 0.0, y);
  }

  /// Waits for this task alone.
  bool is_right() const {
    const auto result = y.read(kex::host);
    return is_their_product(size, result.data());
  }

  int size;
  kex::ManagedArray<double**, Kokkos::LayoutRight> a;
  kex::ManagedArray<double*> x, y;
};

/// One thread's work: it starts tasks while there are any, and then counts its right results.
template <class AnyTask>
int consume(const std::vector<AnyTask>& tasks, std::atomic<std::size_t>& next,
            const Stream& stream) {
  std::vector<const AnyTask*> taken;
  for (std::size_t i = next++; i < tasks.size(); i = next++) {
    taken.emplace_back(&tasks[i])->start(stream);
  }
  int right = 0;
  for (const AnyTask* task : taken) right += task->is_right();
  return right;
}

inline std::vector<Stream> new_streams() {
  std::vector<Stream> streams(thread_count);
  for (Stream& stream : streams) {
    stream = Kokkos::Experimental::partition_space(Stream(), std::vector{1})[0];
  }
  return streams;
}

}  // namespace example
