#pragma once

// From the operands of a distributed call to those of the local one.

#include <kex/entrywise.hpp>
#include <kex/mpi/distributed.hpp>

namespace kex::detail {

template <class T>
inline constexpr bool is_distributed = false;
template <class A>
inline constexpr bool is_distributed<mpi::Distributed<A>> = true;
template <class... A>
inline constexpr bool is_distributed<mpi::DistributedOutputs<A...>> = true;

template <class... T>
concept AnyDistributed = (is_distributed<T> || ...);

template <class T>
const T& local_of(const T& operand) {
  return operand;  // NOLINT(bugprone-return-const-ref-from-parameter): the call's own argument
}

template <class A>
const A& local_of(const mpi::Distributed<A>& operand) {
  return operand.local();
}

template <class... A>
Outputs<A...> local_of(const mpi::DistributedOutputs<A...>& operand) {
  return std::apply([](const auto&... each) { return kex::outputs(each.local()...); },
                    operand.arrays);
}

template <class T>
using LocalOf = std::remove_cvref_t<decltype(detail::local_of(std::declval<const T&>()))>;

/// Calls `visit` with each distributed array in an operand.
template <class Visit, class T>
void visit_distributed(const Visit& /*visit*/, const T& /*operand*/) {}

template <class Visit, class A>
void visit_distributed(const Visit& visit, const mpi::Distributed<A>& operand) {
  visit(operand);
}

template <class Visit, class... A>
void visit_distributed(const Visit& visit, const mpi::DistributedOutputs<A...>& operand) {
  std::apply([&](const auto&... each) { (visit(each), ...); }, operand.arrays);
}

template <class First, class... Rest>
const auto& first_distributed(const First& first, const Rest&... rest) {
  if constexpr (!is_distributed<First>) {
    return detail::first_distributed(rest...);
  } else if constexpr (requires { first.arrays; }) {
    return std::get<0>(first.arrays);
  } else {
    return first;
  }
}

/// Out of line, so that the check before a launch is a comparison and nothing else.
template <class A, class B>
[[noreturn, gnu::noinline]] void refuse_distributions(const char* call,
                                                      const mpi::Distributed<A>& first,
                                                      const mpi::Distributed<B>& second) {
  refuse_partitions(call, first.local().label(), first.distribution().partition(),
                    second.local().label(), second.distribution().partition());
}

/// The partition that all distributed operands have. Otherwise every rank throws ShapeError.
template <class... T>
const Partition& common_partition(const char* call, const T&... operands) {
  const auto& first = detail::first_distributed(operands...);
  const auto compare = [&](const auto& other) {
    if (other.distribution() != first.distribution()) refuse_distributions(call, first, other);
  };
  (detail::visit_distributed(compare, operands), ...);
  return first.distribution().partition();
}

/// Throws ShapeError if a managed array has been resized since it was paired.
template <class... T>
void require_fits(const char* call, const T&... operands) {
  const auto check = [&](const auto& each) {
    require_fit(call, each.distribution(), each.local());
  };
  (detail::visit_distributed(check, operands), ...);
}

/// Whether an input means the same on every rank, or says how it relates to the rank's part.
template <class T>
concept JoinsDistributed = is_distributed<T> || InputTraits<T>::stretches;

template <class... In>
constexpr void check_distributed_inputs() {
  static_assert((JoinsDistributed<In> && ...),
                "kex::entrywise: beside distributed arrays, pass an array through "
                "kex::mpi::distributed, or through kex::broadcast to stretch it to the local part");
}

}  // namespace kex::detail
