#pragma once

#include <span>
#include <string>

#include <kex/detail/operand.hpp>

namespace kex::detail {

/// An operand as messages name it, such as `input "x"`.
std::string name_of(const Operand& operand);

/// Throws ShapeError unless the operands that do not stretch have one shape and the others stretch
/// to it. If all stretch, they must do so to a common shape.
void check_shapes(const char* call, std::span<const Operand> operands);

bool is_empty(const Operand& operand);

}  // namespace kex::detail
