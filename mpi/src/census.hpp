#pragma once

// What the ranks' parts of a distribution add up to, in a fixed number of bytes however many they
// are. Plain values in, plain values out.

#include <array>
#include <span>

#include <kex/detail/operand.hpp>
#include <kex/mpi/owned.hpp>

namespace kex::detail {

struct Census {
  /// The global shape that a rank has given.
  struct Claim {
    std::array<std::int64_t, max_rank> extents;
    int dimensions;
    int rank;

    std::span<const std::int64_t> shape() const { return std::span(extents).first(dimensions); }
  };

  Claim first;
  Claim dissent;          ///< one that differs from the first, if any does
  std::uint64_t entries;  ///< stops at 2^63
  /// With a variable for each dimension, an entry is the monomial whose exponents are its indices.
  /// This is the sum of the owned ones at a fixed point, modulo a prime.
  std::uint64_t cover;
  std::uint64_t fingerprint;
  std::uint32_t split;   ///< a bit for each dimension that some rank owns only in part
  std::uint32_t cyclic;  ///< a bit for each dimension in which some rank has a step
};

/// The census of one rank alone. `process` tells it from the same rank of another communicator.
/// Throws ShapeError if the shape is not one, or the indices leave it.
Census census_of(int rank, int process, std::span<const std::int64_t> shape,
                 std::span<const mpi::Owned> owned);

Census merge(const Census& earlier, const Census& later);

/// Throws ShapeError unless all ranks gave one shape, and each of its entries has one owner.
void require_partition(const Census& census);

}  // namespace kex::detail
