#pragma once

#include <span>
#include <string>
#include <vector>

#include <kex/mpi/detail/collective.hpp>
#include <kex/mpi/owned.hpp>

namespace kex::detail {

/// What a rank knows of a Distribution: its own part, and a digest of the others'.
struct Partition {
  /// Collective. Throws ShapeError on every rank unless each entry has exactly one owner.
  Partition(MPI_Comm ranks, std::span<const std::int64_t> global_shape,
            std::span<const mpi::Owned> own_indices);

  /// The same on all ranks, and different for partitions that differ on any.
  std::uint64_t fingerprint = 0;
  bool owns_nothing = false;
  std::vector<std::int64_t> shape;
  std::vector<mpi::Owned> owned;
  std::string description;
  OwnedComm comm;
};

/// Throws ShapeError: two operands have partitions that differ.
[[noreturn]] void refuse_partitions(const char* call, const std::string& first_label,
                                    const Partition& first, const std::string& second_label,
                                    const Partition& second);

/// Throws ShapeError unless an array with these extents holds what this rank owns. Any array
/// without entries holds nothing.
void require_fit(const char* call, const Partition& partition, const std::string& label,
                 std::span<const std::int64_t> extents);

}  // namespace kex::detail
