#include <algorithm>

#include <kex/error.hpp>
#include <kex/linalg/detail/core.hpp>

namespace kex::linalg::detail {

void refuse_csr(const std::string& label, const std::string& problem) {
  throw ShapeError("kex::linalg::CsrMatrix \"" + label + "\": " + problem);
}

CsrShape check_csr(const std::string& label, int rows, int columns, std::size_t values,
                   std::span<const int> row_offsets, std::span<const int> column_indices) {
  using std::to_string;
  const std::size_t offsets = static_cast<std::size_t>(rows) + 1;
  if (row_offsets.size() != offsets) {
    refuse_csr(label, to_string(rows) + " rows need " + to_string(offsets) + " row offsets, not " +
                          to_string(row_offsets.size()) +
                          "; the order is (values, row offsets, column indices)");
  }
  if (row_offsets.front() != 0) {
    refuse_csr(label, "the first row offset is " + to_string(row_offsets.front()) +
                          "; offsets and indices count from 0");
  }
  CsrShape shape{.rows = rows, .columns = columns, .entries = row_offsets.back()};
  if (column_indices.size() != values || values != static_cast<std::size_t>(shape.entries)) {
    refuse_csr(label, "the last row offset is " + to_string(shape.entries) + ", but there are " +
                          to_string(values) + " values and " + to_string(column_indices.size()) +
                          " column indices");
  }
  for (int row = 0; row < rows; ++row) {
    const int begin = row_offsets[row], end = row_offsets[row + 1];
    if (end < begin) {
      refuse_csr(label, "row " + to_string(row) + " begins at " + to_string(begin) +
                            " and ends at " + to_string(end) + "; row offsets cannot decrease");
    }
    shape.longest_row = std::max(shape.longest_row, end - begin);
  }
  const auto outside = std::ranges::find_if(column_indices, [&](int j) { return j >= columns; });
  if (outside != column_indices.end()) {
    const auto entry = outside - column_indices.begin();
    const auto row = std::ranges::upper_bound(row_offsets, entry) - row_offsets.begin() - 1;
    refuse_csr(label, "row " + to_string(row) + " has the column index " + to_string(*outside) +
                          ", but there are " + to_string(columns) + " columns, counted from 0");
  }
  return shape;
}

}  // namespace kex::linalg::detail
