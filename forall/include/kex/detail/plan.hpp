#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <kex/detail/operand.hpp>

namespace kex::detail {

/// The most arrays in one call. A GPU kernel's arguments could not hold many more.
inline constexpr int max_arrays = 64;

/// One more than an array can have, so that an entry can be copied as a row of words.
inline constexpr int max_dimensions = max_rank + 1;

using Indices = std::array<std::int64_t, max_dimensions>;

/// The extents of a loop nest, innermost first. The rank is at least 1, and `extents[1]` is set.
struct Nest {
  int rank;
  Indices extents;
};

/// One array's way through a loop nest.
struct Track {
  std::byte* data;
  std::int64_t element_size;
  Indices strides;  ///< in bytes, and 0 where the array is broadcast

  bool has_unit_step() const { return strides[0] == element_size; }

  std::byte* at(const Indices& index, int rank) const {
    std::byte* address = data;
    for (int d = 0; d < rank; ++d) address += index[d] * strides[d];
    return address;
  }
};

/// The loop nest for some operands: without extents of 1, sorted by the operands' strides with the
/// earlier ones deciding, and with dimensions merged where every operand allows.
class Plan : public Nest {
 public:
  /// The operands' shapes must fit together. With `word` set, their entries must be of one size,
  /// and are taken as rows of words of that many bytes.
  explicit Plan(std::span<const Operand> operands, std::int64_t word = 0);

  std::span<const Track> tracks() const { return {tracks_.data(), count_}; }

  /// A dimension in which some array runs faster than in the innermost, or 0 if there is none.
  int crossing_dimension() const;

  std::int64_t size;

 private:
  void add_dimensions(std::span<const Operand> operands);
  bool belongs_inside(int d, int other) const;
  void sort_dimensions();
  void merge_dimensions();

  std::size_t count_;
  std::array<Track, max_arrays> tracks_;
};

/// a / b, rounded up.
constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) {
  return a <= b ? std::int64_t{a > 0} : (a - 1) / b + 1;
}

}  // namespace kex::detail
