#pragma once

// Bringing a call's operands to its space, and memory for its work.

#include <kex/detail/function_ref.hpp>
#include <kex/linalg/detail/core.hpp>
#include <kex/managed/detail/core.hpp>

#include "matrix.hpp"

namespace kex::linalg::detail {

/// Calls `check` once the operands' shapes are known, and then `body` with their entries in place.
/// The last operand is used as `last` says, and the others are read. If `body` throws, no operand
/// counts as written.
void bind(const Call& call, Mode last, FunctionRef check, FunctionRef body);

Matrix matrix_of(const Operand& operand);

/// For messages: `x ("label") has shape (3, 4)`.
std::string with_shape(const Call& call, std::size_t operand);

/// Throws ShapeError: `x ("label") has shape (3, 4), but ` and the reason.
[[noreturn]] void refuse_shape(const Call& call, std::size_t operand, const std::string& reason);

/// Throws ShapeError for an extent that the vendors' libraries do not take.
void require_int_extents(const Call& call);

/// A managed array of bytes, which come from the pools and return there without a wait.
class Buffer {
 public:
  Buffer(std::string label, std::int64_t bytes);

  std::int64_t bytes() const { return extent_of(*window_, 0); }

  /// Brings the bytes to the call's space, for work enqueued there while the result lives.
  AccessPtr open(const Call& call, Mode mode) const;

 private:
  struct Release {
    void operator()(Window* window) const noexcept { release(*window); }
  };
  std::unique_ptr<Window, Release> window_;
};

template <class T>
T* data_of(const AccessPtr& access) {
  return reinterpret_cast<T*>(placement_of(*access).data);
}

/// Memory for work enqueued on the call's space while the result lives.
AccessPtr scratch(const Call& call, std::int64_t bytes);

}  // namespace kex::linalg::detail
