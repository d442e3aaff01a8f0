#pragma once

// ManagedArray's end of the hooks into forall and entrywise.

#include <kex/detail/capture.hpp>
#include <kex/managed/detail/core.hpp>

#if !defined(KEX_HAS_GPU_RUNTIME)
static_assert(!kex::detail::has_device,
              "kex::ManagedArray works with CUDA, HIP and the host backends, not with SYCL, "
              "OpenACC or OpenMPTarget; configure Kex with -DKex_ENABLE_MANAGED=OFF");
#endif

namespace kex::detail::inline managed {

struct Handle {
  /// Null in an empty handle and in a launch's snapshot. Mutable because a snapshot is made in
  /// place, in the copy of a functor whose members may be const.
  mutable Window* window = nullptr;
};

struct HandleKind : CapturedKind {
  Mode mode;  ///< without kex::uses
  void (*place)(const Handle& handle, const Placement& placement);
};

/// Tell a launch that is copying its functor on this thread, if there is one, of a handle that has
/// gained or is about to lose its window.
void enlist(const Handle& handle, const HandleKind& kind) noexcept;
void delist(const Handle& handle) noexcept;

void bind_captured(const char* call, const WorkStream& stream, std::span<const Captured> handles,
                   FunctionRef launch);
void bind_listed(const char* call, const WorkStream& stream, std::span<const Captured> handles,
                 std::span<const Request> listed, FunctionRef launch);

/// For operands whose `array` is a Window.
extern const OperandKind managed_operand;

/// Kex's door into its own classes.
struct Internal {
  template <class Array>
  static Window* window(const Array& array) {
    return array.window;
  }
};

}  // namespace kex::detail::inline managed
