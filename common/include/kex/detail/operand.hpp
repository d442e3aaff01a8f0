#pragma once

// The hook by which an array binds to an entrywise launch.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <kex/detail/side.hpp>

namespace kex::detail {

inline constexpr int max_rank = 8;

class Queue;
class Work;
struct Operand;
struct CapturedKind;

/// An array inside the copy of a functor.
struct Captured {
  const void* array;
  const CapturedKind* kind;
};

/// What compiled code needs to know about a type of array.
struct OperandKind {
  std::string (*label)(const void* array);

  /// Null for an array that stays where it is. Otherwise it is called once for the whole launch,
  /// with all operands and the arrays in the functor. It fills in the shapes of its own, calls
  /// `work.check`, brings them to `queue`, fills in their addresses and calls `work.run`.
  void (*bind)(const Queue& queue, std::span<Operand> operands, std::span<const Captured> captured,
               Work& work);

  /// Whether a copy of so many bytes can be touched on the host. Null leaves that to the allocator.
  bool (*host_has_room)(std::size_t bytes) = nullptr;
};

/// A strided array as plain values. Only the first `rank` extents and strides are set.
struct Operand {
  const OperandKind* kind;
  const void* array;  ///< the View or managed array that the user passed
  std::byte* data;
  std::int64_t element_size;
  int rank;
  Mode mode;       ///< read for inputs, overwrite for outputs
  bool broadcast;  ///< stretches by NumPy's rule; true for every input of rank 0
  std::array<std::int64_t, max_rank> extents;
  std::array<std::int64_t, max_rank> strides;  ///< in entries
};

/// An entrywise launch or reduction, waiting for its operands.
class Work {
 public:
  /// The public function's name, for messages.
  virtual const char* call() const = 0;

  /// Throws ShapeError unless the shapes fit. Reads no address.
  virtual void check(std::span<const Operand> operands) = 0;

  /// Enqueues the kernel on the launch's instance. It may be called several times, each time with
  /// matching pieces of the operands; a reduction then accumulates over the calls.
  virtual void run(std::span<const Operand> operands) = 0;

  /// If not, `run` gets the whole operands. It starts afresh if it finds no room for its own
  /// arrays, so it must take those before it writes.
  virtual bool divisible() const { return true; }

 protected:
  ~Work() = default;
};

/// Specialised for each type of array, with these members:
///   using value_type                       the element, const if it cannot be written
///   static constexpr int rank
///   template <class Exec> static constexpr bool reachable_from
///   static void describe(const T&, Operand&)   sets `kind`, and for an array that stays where it
///                                              is also `data`, `extents` and `strides`
template <class T>
struct ArrayTraits;

template <class T>
concept ArrayOperand = requires { typename ArrayTraits<T>::value_type; };

}  // namespace kex::detail
