#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <kex/linalg/detail/call.hpp>

namespace kex::linalg {
namespace detail {

template <class A>
using EntryOf = std::remove_cv_t<
    typename std::remove_cvref_t<decltype(as_operand(std::declval<const A&>()))>::value_type>;

template <class I>
int to_index(const std::string& label, const char* what, I value) {
  if (std::cmp_less(value, 0) || !std::in_range<int>(value)) {
    refuse_csr(label, what + (" is " + std::to_string(value)) + ", not from 0 to 2^31 - 1");
  }
  return static_cast<int>(value);
}

/// A copy on the host, as int.
template <class Source>
ManagedArray<int*> copy_indices(const std::string& label, const std::string& part, const char* what,
                                const Source& source) {
  if constexpr (HostRange<Source>) {
    const ManagedArray<int*> copy(label + part, std::ranges::size(source));
    const auto entries = copy.overwrite(host);
    std::ranges::transform(source, entries.data(),
                           [&](auto index) { return to_index(label, what, index); });
    return copy;
  } else {
    std::vector<EntryOf<Source>> on_host(source.size());
    kex::deep_copy(host, on_host, source);
    return copy_indices(label, part, what, on_host);
  }
}

}  // namespace detail

/// A managed array, a View or a contiguous range, such as std::vector, of any integer type.
template <class A>
concept IndexArray = detail::Copyable<A> && std::integral<detail::EntryOf<A>>;

/// A sparse matrix in compressed rows, counted from 0. Like a managed array, it is a shared handle.
template <Floating T>
class CsrMatrix {
 public:
  using value_type = T;

  /// A handle to no matrix.
  CsrMatrix() = default;

  /// Row i has the entries from row_offsets[i] up to row_offsets[i + 1], in any order; those of one
  /// column add up. The structure is checked and copied, so that nothing can spoil it later.
  /// `values` is shared if it is a managed array, and otherwise copied. Throws ShapeError.
  template <std::integral Rows, std::integral Columns, detail::Copyable Values, IndexArray Offsets,
            IndexArray Indices>
    requires std::same_as<detail::EntryOf<Values>, T>
  CsrMatrix(std::string label, Rows rows, Columns columns, const Values& values,
            const Offsets& row_offsets, const Indices& column_indices)
      : label_(std::move(label)),
        row_offsets_(detail::copy_indices(label_, "::row_offsets", "a row offset", row_offsets)),
        column_indices_(
            detail::copy_indices(label_, "::column_indices", "a column index", column_indices)) {
    const std::size_t count = detail::as_operand(values).size();
    {
      const auto [offsets, indices] = acquire(host, read(row_offsets_), read(column_indices_));
      shape_ =
          detail::check_csr(label_, detail::to_index(label_, "the number of rows", rows),
                            detail::to_index(label_, "the number of columns", columns), count,
                            {offsets.data(), offsets.size()}, {indices.data(), indices.size()});
    }
    if constexpr (std::convertible_to<Values, ValueArray>) {
      values_ = values;
    } else {
      static_assert(!detail::is_managed<Values>,
                    "kex::linalg::CsrMatrix: managed values must be a ManagedArray<T*>, to share");
      values_ = ValueArray(label_ + "::values", count);
      kex::deep_copy(host, values_, values);
    }
  }

  const std::string& label() const { return label_; }
  int rows() const { return shape_.rows; }
  int columns() const { return shape_.columns; }
  int nnz() const { return shape_.entries; }

  /// Write to these, on either side, to refresh the matrix. The structure does not move again.
  const ManagedArray<T*>& values() const { return values_; }
  const ManagedArray<const int*>& row_offsets() const { return row_offsets_; }
  const ManagedArray<const int*>& column_indices() const { return column_indices_; }

  const detail::CsrShape& shape(detail::Internal) const { return shape_; }

 private:
  using ValueArray = ManagedArray<T*>;

  std::string label_;
  ManagedArray<const int*> row_offsets_;
  ManagedArray<const int*> column_indices_;
  ValueArray values_;
  detail::CsrShape shape_;
};

template <class Rows, class Columns, class Values, class Offsets, class Indices>
CsrMatrix(std::string, Rows, Columns, Values, Offsets, Indices)
    -> CsrMatrix<detail::EntryOf<Values>>;

/// y = alpha op(A) x + beta y, where `mode` is "N", or "T" for the transpose. Otherwise as gemv.
template <LaunchSpace W, Floating T, FloatingArray<1> X, FloatingArray<1> Y>
void spmv(const W& where, std::string_view mode, detail::ElementOf<X> alpha, const CsrMatrix<T>& a,
          const X& x, detail::ElementOf<Y> beta, const Y& y) {
  detail::require_one_type<ManagedArray<T*>, X, Y>();
  detail::require_writable<Y>();
  const auto run = [&](const detail::Call& call) {
    detail::spmv(call, mode, alpha, a.shape({}), beta);
  };
  detail::with_call("kex::linalg::spmv", "AAAxy", where, run, a.values(), a.row_offsets(),
                    a.column_indices(), x, y);
}

}  // namespace kex::linalg
