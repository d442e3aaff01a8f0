#pragma once

// The hook by which arrays captured in a functor bind to a launch. The functor is copied once;
// each array in it enlists its copy, which is then filled in where it lies.

#include <concepts>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <kex/detail/function_ref.hpp>
#include <kex/detail/operand.hpp>
#include <kex/detail/queue.hpp>

namespace kex::detail {

/// The base of what kex::uses returns, which has a member `bind` like CapturedKind's.
struct UseListBase {};

template <class T>
concept UseList = std::derived_from<T, UseListBase>;

/// Stands in for kex::uses where the user gave none.
struct AllCaptured : UseListBase {};

struct CapturedKind {
  /// Binds all of a functor's arrays to `stream`, calls `launch`, and lets them go.
  void (*bind)(const char* call, const WorkStream& stream, std::span<const Captured> arrays,
               FunctionRef launch);
  /// Binds them for an entrywise call.
  const OperandKind* as_operand;
};

/// While it lives, arrays that this thread copies enlist in `arrays`.
class CaptureScope {
 public:
  explicit CaptureScope(std::vector<Captured>& arrays);
  CaptureScope(const CaptureScope&) = delete;
  CaptureScope& operator=(const CaptureScope&) = delete;
  ~CaptureScope();

  /// This thread's list, or null.
  static std::vector<Captured>* current();

 private:
  std::vector<Captured>* outer_;
};

/// Returns `copy()`, whose arrays are then listed in `arrays`.
template <std::invocable Copy>
auto copy_and_enlist(std::vector<Captured>& arrays, const Copy& copy) {
  if constexpr (std::is_trivially_copyable_v<decltype(copy())>) {
    return copy();
  } else {
    const CaptureScope scope(arrays);
    return copy();
  }
}

/// Calls `launch(bound)`, where `bound` is `functor` with its managed arrays bound to `place`.
template <class Exec, UseList Uses, class Functor, class Launch>
void launch_bound([[maybe_unused]] const char* call, [[maybe_unused]] const Place<Exec>& place,
                  [[maybe_unused]] const Uses& uses, const Functor& functor, const Launch& launch) {
  constexpr bool listed = !std::same_as<Uses, AllCaptured>;
  if constexpr (!listed && std::is_trivially_copyable_v<Functor>) {
    launch(functor);
  } else {
    std::vector<Captured> arrays;
    const Functor bound = copy_and_enlist(arrays, [&] { return functor; });
    const auto run = [&] { launch(bound); };
    if constexpr (listed) {
      uses.bind(call, Queue(place), arrays, run);
    } else if (arrays.empty()) {
      run();
    } else {
      arrays.front().kind->bind(call, Queue(place), arrays, run);
    }
  }
}

}  // namespace kex::detail
