#include <kex/mpi/detail/partition.hpp>

#include <algorithm>

#include <kex/detail/shape_text.hpp>

#include "census.hpp"

namespace kex::detail {
namespace {

/// "0:10", or "1:10:4" with a step.
std::string range_text(const mpi::Owned& owned) {
  const bool steps = owned.count > 1 && owned.step > 1;
  const std::int64_t last = owned.first + (owned.count - 1) * owned.step;
  std::string text = std::to_string(owned.first) + ':' + std::to_string(last + 1);
  return steps ? text + ':' + std::to_string(owned.step) : text;
}

std::string describe(const Partition& partition, const Census& census, const Collective& all) {
  std::string kinds;
  std::string ranges;
  for (std::size_t d = 0; d < partition.shape.size(); ++d) {
    const char* const separator = d > 0 ? ", " : "";
    const std::uint32_t bit = 1U << d;
    kinds.append(separator).append(census.cyclic & bit  ? "cyclic"
                                   : census.split & bit ? "block"
                                                        : "whole");
    if (!partition.owns_nothing) ranges.append(separator).append(range_text(partition.owned[d]));
  }
  return "global shape " + shape_text(partition.shape) + " as (" + kinds + "), of which rank " +
         std::to_string(all.rank()) + " of " + std::to_string(all.size()) + " owns " +
         (partition.owns_nothing ? "nothing" : '[' + ranges + ']');
}

void require_part(const char* call, std::int64_t extent, int part, int parts) {
  if (extent >= 0 && part >= 0 && part < parts) return;
  throw ShapeError(call + (": an extent of " + std::to_string(extent)) + " has no part " +
                   std::to_string(part) + " of " + std::to_string(parts) +
                   "; the arguments are (extent, part, parts)");
}

}  // namespace

Partition::Partition(MPI_Comm ranks, std::span<const std::int64_t> global_shape,
                     std::span<const mpi::Owned> own_indices) {
  Collective all("kex::mpi::Distribution", ranks);
  int process = 0;
  all.check(MPI_Comm_rank(MPI_COMM_WORLD, &process));
  Census own{};
  all.attempt([&] {
    own = census_of(all.rank(), process, global_shape, own_indices);
    shape.assign(global_shape.begin(), global_shape.end());
    owned.assign(own_indices.begin(), own_indices.end());
  });
  const auto add = [](const Census& a, const Census& b) { return merge(a, b); };
  const Census census = all.all_reduce(std::optional(own), add).value_or(own);
  require_partition(census);
  all.check(MPI_Comm_dup(ranks, &comm.handle));
  fingerprint = census.fingerprint;
  owns_nothing = own.entries == 0;
  description = describe(*this, census, all);
}

void refuse_partitions(const char* call, const std::string& first_label, const Partition& first,
                       const std::string& second_label, const Partition& second) {
  std::string message = call + (": \"" + second_label) + "\" has " + second.description +
                        ", but \"" + first_label + "\" has " + first.description;
  if (first.description == second.description) {
    int relation = MPI_UNEQUAL;
    MPI_Comm_compare(first.comm.handle, second.comm.handle, &relation);
    message +=
        relation == MPI_CONGRUENT ? "; they differ on other ranks" : "; their communicators differ";
  }
  throw ShapeError(message);
}

void require_fit(const char* call, const Partition& partition, const std::string& label,
                 std::span<const std::int64_t> extents) {
  const bool fits =
      partition.owns_nothing
          ? extents.size() == partition.owned.size() && std::ranges::count(extents, 0) > 0
          : std::ranges::equal(extents, partition.owned, {}, {}, &mpi::Owned::count);
  if (fits) return;
  std::vector<std::int64_t> counts(partition.owned.size());
  std::ranges::transform(partition.owned, counts.begin(), &mpi::Owned::count);
  throw ShapeError(call + (": the local array \"" + label) + "\" has shape " + shape_text(extents) +
                   ", but must have " + shape_text(counts) + " for " + partition.description +
                   "; of an array with a halo, pass the interior");
}

}  // namespace kex::detail

namespace kex::mpi {

Owned block(std::int64_t extent, int part, int parts) {
  detail::require_part("kex::mpi::block", extent, part, parts);
  const std::int64_t longer = extent % parts;
  return {extent / parts * part + std::min<std::int64_t>(part, longer),
          extent / parts + (part < longer ? 1 : 0)};
}

Owned cyclic(std::int64_t extent, int part, int parts) {
  detail::require_part("kex::mpi::cyclic", extent, part, parts);
  return {part, block(extent, part, parts).count, parts};
}

}  // namespace kex::mpi
