#include "census.hpp"

#include <algorithm>
#include <optional>

#include <kex/detail/shape_text.hpp>

namespace kex::detail {
namespace {

using mpi::Owned;

[[noreturn]] void refuse(const std::string& problem) {
  throw ShapeError("kex::mpi::Distribution: " + problem);
}

/// Folds `value` into a hash, with the finalizer of SplitMix64.
std::uint64_t mix(std::uint64_t hash, std::int64_t value) {
  hash = (hash ^ static_cast<std::uint64_t>(value)) + 0x9e3779b97f4a7c15U;
  hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9U;
  hash = (hash ^ (hash >> 27)) * 0x94d049bb133111ebU;
  return hash ^ (hash >> 31);
}

constexpr std::uint64_t prime = (std::uint64_t{1} << 61) - 1;

std::uint64_t product(std::uint64_t a, std::uint64_t b) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b % prime);
}

std::uint64_t power(std::uint64_t x, std::int64_t exponent) {
  std::uint64_t result = 1;
  for (; exponent > 0; exponent /= 2, x = product(x, x)) {
    if (exponent % 2 == 1) result = product(result, x);
  }
  return result;
}

/// The sum of x^i over the owned i, by doubling runs of terms.
std::uint64_t series(std::uint64_t x, const Owned& owned) {
  std::uint64_t sum = 0;
  std::uint64_t run = power(x, owned.first);
  std::uint64_t shift = power(x, owned.step);  // x to the run's length times the step
  for (std::int64_t left = owned.count; left > 0; left /= 2) {
    if (left % 2 == 1) sum = (product(sum, shift) + run) % prime;
    run = product(run, shift + 1);
    shift = product(shift, shift);
  }
  return sum;
}

std::uint64_t variable(std::size_t dimension) {
  return mix(0, static_cast<std::int64_t>(dimension)) % prime;
}

/// Nothing if it is 2^63 or more.
std::optional<std::uint64_t> count_entries(std::span<const std::int64_t> shape) {
  if (std::ranges::count(shape, 0) > 0) return 0;
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) {
    if (__builtin_mul_overflow(count, extent, &count)) return std::nullopt;
  }
  return count;
}

void require_within(std::size_t dimension, std::int64_t extent, const Owned& owned) {
  const auto [first, count, step] = owned;
  const char* problem = nullptr;
  if (count < 0) {
    problem = "a count cannot be negative";
  } else if (count > 1 && step < 1) {
    problem = "a step is at least 1";
  } else if (count > 0 && (first < 0 || first >= extent ||
                           (count > 1 && (extent - 1 - first) / step < count - 1))) {
    problem = "those indices do not all exist";
  } else {
    return;
  }
  refuse("in dimension " + std::to_string(dimension) + ", of extent " + std::to_string(extent) +
         ", the rank claims (first " + std::to_string(first) + ", count " + std::to_string(count) +
         ", step " + std::to_string(step) + "), but " + problem);
}

void require_valid(std::span<const std::int64_t> shape, std::span<const Owned> owned) {
  const std::string named = "the shape " + shape_text(shape);
  if (shape.empty() || shape.size() > max_rank) refuse(named + " must have 1 to 8 dimensions");
  if (owned.size() != shape.size()) {
    refuse(named + " needs owned indices for each dimension, and has them for " +
           std::to_string(owned.size()));
  }
  if (std::ranges::min(shape) < 0) refuse(named + " has a negative extent");
  if (!count_entries(shape)) refuse(named + " has 2^63 entries or more");
  for (std::size_t d = 0; d < shape.size(); ++d) require_within(d, shape[d], owned[d]);
}

bool agree(const Census::Claim& a, const Census::Claim& b) {
  return std::ranges::equal(a.shape(), b.shape());
}

}  // namespace

Census census_of(int rank, int process, std::span<const std::int64_t> shape,
                 std::span<const Owned> owned) {
  require_valid(shape, owned);
  Census census{};
  census.first = {{}, static_cast<int>(shape.size()), rank};
  std::ranges::copy(shape, census.first.extents.begin());
  census.dissent = census.first;
  census.fingerprint = mix(mix(0, rank), process);
  for (const std::int64_t extent : shape) census.fingerprint = mix(census.fingerprint, extent);
  // There are many ways to write that a rank owns nothing, or one index. None may leave a trace.
  if (std::ranges::count(owned, 0, &Owned::count) > 0) return census;

  census.entries = census.cover = 1;
  for (std::size_t d = 0; d < shape.size(); ++d) {
    const Owned own(owned[d].first, owned[d].count, owned[d].count > 1 ? owned[d].step : 1);
    census.entries *= static_cast<std::uint64_t>(own.count);
    census.cover = product(census.cover, series(variable(d), own));
    census.fingerprint = mix(mix(mix(census.fingerprint, own.first), own.count), own.step);
    if (own.count < shape[d]) census.split |= 1U << d;
    if (own.step > 1) census.cyclic |= 1U << d;
  }
  return census;
}

Census merge(const Census& earlier, const Census& later) {
  Census sum = earlier;
  if (agree(sum.dissent, sum.first)) {
    sum.dissent = agree(later.first, sum.first) ? later.dissent : later.first;
  }
  sum.entries += std::min(later.entries, (std::uint64_t{1} << 63) - sum.entries);
  sum.cover = (sum.cover + later.cover) % prime;
  sum.fingerprint += later.fingerprint;
  sum.split |= later.split;
  sum.cyclic |= later.cyclic;
  return sum;
}

void require_partition(const Census& census) {
  const auto shape = census.first.shape();
  if (!agree(census.first, census.dissent)) {
    refuse("the global shape is " + shape_text(shape) + " on rank " +
           std::to_string(census.first.rank) + ", but " + shape_text(census.dissent.shape()) +
           " on rank " + std::to_string(census.dissent.rank));
  }
  const std::uint64_t entries = count_entries(shape).value_or(0);
  std::uint64_t cover = 1;
  for (std::size_t d = 0; d < shape.size(); ++d) {
    cover = product(cover, series(variable(d), {0, shape[d]}));
  }
  if (census.entries == entries && census.cover == cover) return;
  refuse("the shape " + shape_text(shape) + " has " + std::to_string(entries) +
         " entries and the ranks own " + std::to_string(census.entries) +
         (census.entries < entries   ? ", so some have no owner"
          : census.entries > entries ? ", so some have several owners; leave halos and copies out"
                                     : ", but some have several owners and others none"));
}

}  // namespace kex::detail
