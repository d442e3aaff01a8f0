#pragma once

#include <span>

#include <kex/detail/host/driver.hpp>

namespace kex::detail {

/// Runs a kernel on tiles of any strides. Arrays that its contiguous loop cannot take as they are
/// pass through a buffer in the first-level cache, where that is faster than its strided loop.
class Stager {
 public:
  /// `sizes` has the element size of each of the kernel's arrays.
  Stager(const HostKernel& kernel, std::span<const std::int64_t> sizes, bool beyond_cache)
      : kernel_(kernel), sizes_(sizes), beyond_cache_(beyond_cache) {}

  void run(const Cursor* tile, std::int64_t columns, std::int64_t rows);

 private:
  void run_contiguous(const Cursor* tile, std::int64_t columns, std::int64_t rows) const;
  /// Returns false, having done nothing, if the entries are too large for the buffer.
  bool run_staged(const Cursor* tile, std::int64_t columns, std::int64_t rows, bool join_rows);
  bool needs_buffer(std::size_t a, const Cursor& cursor, std::int64_t columns,
                    bool join_rows) const;

  static constexpr std::int64_t buffer_bytes = 16384;
  const HostKernel& kernel_;
  std::span<const std::int64_t> sizes_;
  bool beyond_cache_;
  alignas(64) std::byte buffer_[buffer_bytes];
};

}  // namespace kex::detail
