#include "shapes.hpp"

#include <algorithm>

#include <kex/detail/shape_text.hpp>
#include <kex/error.hpp>

namespace kex::detail {
namespace {

std::span<const std::int64_t> shape_of(const Operand& operand) {
  return {operand.extents.data(), static_cast<std::size_t>(operand.rank)};
}

std::string with_shape(const Operand& operand) {
  return name_of(operand) + " has shape " + shape_text(shape_of(operand));
}

/// The extent at a distance from the last dimension, where a missing dimension has extent 1.
std::int64_t extent_from_last(const Operand& operand, int distance) {
  return distance < operand.rank ? operand.extents[operand.rank - 1 - distance] : 1;
}

/// With `mutual`, the target may stretch too.
bool stretches_to(const Operand& operand, const Operand& target, bool mutual) {
  for (int distance = 0; distance < operand.rank; ++distance) {
    const std::int64_t own = extent_from_last(operand, distance);
    const std::int64_t wanted = extent_from_last(target, distance);
    if (own != wanted && own != 1 && !(mutual && wanted == 1)) return false;
  }
  return mutual || operand.rank <= target.rank;
}

void check_pair(const char* call, const Operand& operand, const Operand& target) {
  if (operand.broadcast ? stretches_to(operand, target, target.broadcast)
                        : std::ranges::equal(shape_of(operand), shape_of(target))) {
    return;
  }
  std::string message = call + (": " + with_shape(operand)) + ", but " + with_shape(target);
  if (operand.broadcast) {
    message += "; broadcasting aligns the last dimensions and stretches only extents of 1";
  } else if (operand.mode == Mode::read && stretches_to(operand, target, false)) {
    message += "; wrap it in kex::broadcast to stretch it";
  }
  throw ShapeError(message);
}

void check_count(const char* call, std::span<const Operand> operands, const Operand& named) {
  if (std::ranges::any_of(operands, is_empty)) return;
  const int rank = std::ranges::max_element(operands, {}, &Operand::rank)->rank;
  std::int64_t count = 1;
  for (int distance = 0; distance < rank; ++distance) {
    std::int64_t extent = 1;
    for (const Operand& operand : operands) {
      extent = std::max(extent, extent_from_last(operand, distance));
    }
    if (__builtin_mul_overflow(count, extent, &count)) {
      throw ShapeError(call + (": " + with_shape(named)) +
                       ", and the call has 2^63 entries or more");
    }
  }
}

}  // namespace

std::string name_of(const Operand& operand) {
  const std::string role = operand.mode == Mode::read ? "input" : "output";
  const std::string label = operand.kind->label(operand.array);
  return label.empty() ? "an unlabelled " + role : role + " \"" + label + '"';
}

bool is_empty(const Operand& operand) {
  return std::ranges::any_of(shape_of(operand), [](std::int64_t extent) { return extent == 0; });
}

void check_shapes(const char* call, std::span<const Operand> operands) {
  const auto fixed = std::ranges::find(operands, false, &Operand::broadcast);
  if (fixed != operands.end()) {
    for (const Operand& operand : operands) {
      if (&operand != &*fixed) check_pair(call, operand, *fixed);
    }
    if (fixed->rank > 1) check_count(call, {fixed, 1}, *fixed);
    return;
  }
  for (std::size_t a = 1; a < operands.size(); ++a) {
    for (const Operand& earlier : operands.first(a)) check_pair(call, operands[a], earlier);
  }
  check_count(call, operands, operands[0]);
}

}  // namespace kex::detail
