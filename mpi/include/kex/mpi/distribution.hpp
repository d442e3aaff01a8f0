#pragma once

#include <algorithm>
#include <memory>

#include <kex/bounds.hpp>
#include <kex/mpi/detail/partition.hpp>

namespace kex::mpi {

/// How the entries of a global shape are spread over the ranks of a communicator. It is a shared,
/// immutable handle, which keeps a duplicate of the communicator and may outlive MPI_Finalize.
class Distribution {
 public:
  /// Collective. This rank owns the entries whose index in each dimension is among `owned`. Every
  /// rank throws ShapeError unless all give the same shape and each entry has exactly one owner.
  Distribution(MPI_Comm comm, std::span<const std::int64_t> shape, std::span<const Owned> owned)
      : partition_(std::make_shared<const detail::Partition>(comm, shape, owned)) {}

  /// The same from braces: `Distribution(comm, {rows, columns}, {{first, count}, {0, columns}})`.
  template <std::size_t Dimensions, std::size_t Given>
  Distribution(MPI_Comm comm, const Index (&shape)[Dimensions], const Owned (&owned)[Given])
      : Distribution(comm, values_of(shape), std::span<const Owned>(owned)) {
    static_assert(Dimensions == Given,
                  "kex::mpi::Distribution: give {first, count} or {first, count, step} for each "
                  "dimension of the shape");
  }

  // Moving copies, so that no handle is ever empty.
  Distribution(const Distribution&) = default;
  Distribution& operator=(const Distribution&) = default;

  std::span<const std::int64_t> shape() const { return partition_->shape; }
  /// This rank's indices in one dimension.
  const Owned& owned(int dimension) const { return partition_->owned.at(dimension); }
  /// Valid while a handle lives.
  MPI_Comm communicator() const { return partition_->comm.handle; }

  /// Whether the same processes, in the same order, own the same entries. All ranks get one answer,
  /// without a message.
  friend bool operator==(const Distribution& a, const Distribution& b) {
    return a.partition_->fingerprint == b.partition_->fingerprint;
  }

  /// For Kex's own use.
  const detail::Partition& partition() const { return *partition_; }

 private:
  template <std::size_t Dimensions>
  static std::array<std::int64_t, Dimensions> values_of(const Index (&shape)[Dimensions]) {
    std::array<std::int64_t, Dimensions> values{};
    std::ranges::transform(shape, values.begin(), &Index::value);
    return values;
  }

  std::shared_ptr<const detail::Partition> partition_;
};

}  // namespace kex::mpi
