#pragma once

// The part of an entrywise call that does not depend on its types: checks, overlap and planning.

#include <memory>
#include <span>

#include <kex/detail/operand.hpp>
#include <kex/detail/plan.hpp>

namespace kex::detail {

/// Memory that holds a copy of an input. Work enqueued before its release may go on using it.
using Temporary = std::shared_ptr<void>;

/// The first operand that must be brought to the launch, or null.
const Operand* first_to_bind(std::span<const Operand> operands);

/// Throws AccessError: the operand at `position` is in memory that `space` cannot reach.
[[noreturn]] void refuse_unreachable(const char* call, std::span<const Operand> operands,
                                     std::size_t position, const char* space);

/// Its operands are the outputs, then the inputs.
class EntrywiseWork : public Work {
 public:
  static constexpr const char* name = "kex::entrywise";
  const char* call() const final { return name; }
  void check(std::span<const Operand> operands) final;
  void run(std::span<const Operand> operands) final;

 protected:
  ~EntrywiseWork() = default;
  virtual void launch(const Plan& plan) = 0;
  /// Enqueues a copy of `input` to new memory, and points `input` there.
  virtual Temporary set_aside(Operand& input) = 0;
};

/// Its operands are the result, if that goes to an array, then the inputs.
class ReduceWork : public Work {
 public:
  static constexpr const char* name = "kex::entrywise_reduce";
  const char* call() const final { return name; }
  void check(std::span<const Operand> operands) final;
  void run(std::span<const Operand> operands) final;

 protected:
  ~ReduceWork() = default;
  /// The plan may be empty. `result` is null if the caller waits for the value.
  virtual void launch(const Plan& plan, std::byte* result) = 0;
};

}  // namespace kex::detail
