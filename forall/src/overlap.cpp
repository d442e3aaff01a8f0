#include <kex/detail/overlap.hpp>

#include <algorithm>
#include <limits>
#include <numeric>

#include <kex/detail/plan.hpp>

#include "shapes.hpp"

namespace kex::detail {
namespace {

constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

/// The sums of step × n over some terms, each with its own n from 0 to a bound. Two arrays share a
/// byte exactly if the distance from one's first byte to the other's last is such a sum.
class Sums {
 public:
  void add(std::int64_t step, std::int64_t bound) {
    if (step == 0 || bound == 0) return;
    int t = 0;
    while (t < count_ && terms_[t].step > step) ++t;
    if (t < count_ && terms_[t].step == step) {
      terms_[t].bound += bound;
      return;
    }
    for (int later = count_++; later > t; --later) terms_[later] = terms_[later - 1];
    terms_[t] = {step, bound};
  }

  /// A depth-first search from the largest step, which for slices of one array has at most two
  /// choices at each level. It answers yes after `effort` choices.
  bool contain(std::int64_t target, std::int64_t effort) {
    reach_[count_] = divisor_[count_] = 0;
    for (int t = count_ - 1; t >= 0; --t) {
      reach_[t] = reach_[t + 1] + terms_[t].step * terms_[t].bound;
      divisor_[t] = std::gcd(divisor_[t + 1], terms_[t].step);
    }
    return search(0, target, effort);
  }

 private:
  bool search(int t, std::int64_t target, std::int64_t& effort) const {
    if (target == 0) return true;
    if (target < 0 || target > reach_[t] || target % divisor_[t] != 0) return false;
    const auto [step, bound] = terms_[t];
    for (std::int64_t n = std::min(bound, target / step);
         n >= 0 && target - n * step <= reach_[t + 1]; --n) {
      --effort;
      if (effort < 0 || search(t + 1, target - n * step, effort)) return true;
    }
    return false;
  }

  static constexpr int most = 2 * max_dimensions;
  struct Term {
    std::int64_t step;
    std::int64_t bound;
  } terms_[most];
  std::int64_t reach_[most + 1];    // the largest sum of the terms from here on
  std::int64_t divisor_[most + 1];  // and their steps' greatest common divisor
  int count_ = 0;
};

std::int64_t first_byte(const Operand& array) {
  return reinterpret_cast<std::intptr_t>(array.data);
}

std::int64_t last_byte(const Operand& array) {
  std::int64_t entries = 1;
  for (int r = 0; r < array.rank; ++r) entries += (array.extents[r] - 1) * array.strides[r];
  return first_byte(array) + entries * array.element_size - 1;
}

bool share_a_byte(const Operand& a, const Operand& b, std::int64_t effort) {
  if (last_byte(a) < first_byte(b) || last_byte(b) < first_byte(a)) return false;
  if (is_empty(a) || is_empty(b)) return false;
  // Counting in the largest unit that divides everything spares the search a level.
  const std::int64_t unit =
      std::gcd(std::gcd(a.element_size, b.element_size), first_byte(a) - first_byte(b));
  Sums sums;
  for (const Operand* array : {&a, &b}) {
    const std::int64_t size = array->element_size / unit;
    sums.add(1, size - 1);
    for (int r = 0; r < array->rank; ++r) sums.add(array->strides[r] * size, array->extents[r] - 1);
  }
  return sums.contain((last_byte(b) - first_byte(a)) / unit, effort);
}

/// Whether every index of `output` is at the same place in `input`.
bool in_place(const Operand& output, const Operand& input) {
  if (output.data != input.data || output.element_size != input.element_size) return false;
  for (int r = 0; r < output.rank; ++r) {
    if (output.extents[r] == 1) continue;
    const int own = r - (output.rank - input.rank);
    if (own < 0 || input.extents[own] == 1 || input.strides[own] != output.strides[r]) return false;
  }
  return true;
}

/// Whether each stride is beyond the reach of all the lesser ones, as in any slice of an array.
bool strides_nest(const Operand& array) {
  for (int r = 0; r < array.rank; ++r) {
    std::int64_t reach = 0;
    for (int other = 0; other < array.rank; ++other) {
      if (other != r && array.strides[other] <= array.strides[r]) {
        reach += (array.extents[other] - 1) * array.strides[other];
      }
    }
    if (array.extents[r] > 1 && array.strides[r] <= reach) return false;
  }
  return true;
}

}  // namespace

bool overlaps_itself(const Operand& array) {
  if (strides_nest(array)) return false;
  // Two indices differ first in some dimension: compare its first slab with the later ones.
  Operand rest = array;
  for (int r = 0; r < array.rank; ++r) {
    Operand later = rest;
    later.data += array.strides[r] * array.element_size;
    later.extents[r] -= 1;
    rest.extents[r] = 1;
    if (later.extents[r] > 0 && overlap(rest, later)) return true;
  }
  return false;
}

bool overlap(const Operand& a, const Operand& b) { return share_a_byte(a, b, unlimited); }

bool may_clobber(const Operand& output, const Operand& input) {
  constexpr std::int64_t effort = 10000;
  return !in_place(output, input) && share_a_byte(output, input, effort);
}

}  // namespace kex::detail
