#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace kex::linalg::detail {

/// The largest extent or pitch that the vendors' libraries take.
inline constexpr std::int64_t largest_index = std::numeric_limits<int>::max();

inline constexpr std::int64_t double_size = sizeof(double);

/// Strided entries in the memory of a call's space. A vector is one column.
struct Matrix {
  void* data = nullptr;
  std::int64_t element_size = sizeof(double);
  std::int64_t rows = 0;
  std::int64_t columns = 1;
  std::int64_t down = 1;    ///< the stride from row to row, in entries
  std::int64_t across = 1;  ///< and from column to column

  /// Column after column, without gaps.
  template <class T>
  static Matrix dense(T* data, std::int64_t rows, std::int64_t columns = 1) {
    return {data, sizeof(T), rows, columns, 1, std::max<std::int64_t>(rows, 1)};
  }

  template <class T>
  T* as() const {
    return static_cast<T*>(data);
  }

  bool is_double() const { return element_size == sizeof(double); }
  std::int64_t size() const { return rows * columns; }
  Matrix transposed() const { return {data, element_size, columns, rows, across, down}; }
  Matrix top(std::int64_t count) const {
    return {data, element_size, count, columns, down, across};
  }

  /// Whether the BLAS can take it as rows with a pitch. Kokkos Kernels ignores the pitch of a
  /// single column.
  bool by_rows() const {
    if (columns == 1) return rows == 1 || down == 1;
    return across == 1 && (rows == 1 || (down >= columns && down <= largest_index));
  }

  /// That pitch.
  std::int64_t pitch() const { return rows == 1 || columns == 1 ? columns : down; }
};

/// Calls `f` with a float or a double, as the matrix holds.
template <class F>
decltype(auto) with_element(const Matrix& matrix, const F& f) {
  return matrix.is_double() ? f(double{}) : f(float{});
}

/// The one of two routines that is for T.
template <class T, class ForFloat, class ForDouble>
auto pick(ForFloat for_float, ForDouble for_double) {
  if constexpr (std::is_same_v<T, float>) {
    return for_float;
  } else {
    return for_double;
  }
}

}  // namespace kex::linalg::detail
