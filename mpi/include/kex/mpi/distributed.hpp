#pragma once

#include <tuple>

#include <kex/mpi/distribution.hpp>
#include <kex/operands.hpp>

namespace kex {
namespace detail {

template <Array A>
void require_fit(const char* call, const mpi::Distribution& distribution, const A& local) {
  std::array<std::int64_t, ArrayTraits<A>::rank> extents{};
  for (std::size_t r = 0; r != extents.size(); ++r) {
    extents[r] = static_cast<std::int64_t>(local.extent(static_cast<int>(r)));
  }
  require_fit(call, distribution.partition(), local.label(), extents);
}

}  // namespace detail

namespace mpi {

/// A global array: a distribution, and the View or managed array that holds this rank's part.
template <Array A>
class Distributed {
 public:
  /// Sends no message. Throws ShapeError, on this rank, unless the extents of `local` are the
  /// counts that the rank owns. A rank that owns nothing may pass any array without entries.
  Distributed(const Distribution& distribution, const A& local)
      : distribution_(distribution), local_(local) {
    detail::require_fit("kex::mpi::distributed", distribution_, local_);
  }

  const Distribution& distribution() const { return distribution_; }
  const A& local() const { return local_; }

 private:
  Distribution distribution_;
  A local_;
};

template <Array A>
Distributed<A> distributed(const Distribution& distribution, const A& local) {
  return {distribution, local};
}

template <Array... A>
struct DistributedOutputs {
  std::tuple<Distributed<A>...> arrays;
};

}  // namespace mpi

/// Several distributed outputs of one entrywise call.
template <Array First, Array... Other>
mpi::DistributedOutputs<First, Other...> outputs(const mpi::Distributed<First>& first,
                                                 const mpi::Distributed<Other>&... others) {
  return {{first, others...}};
}

}  // namespace kex
