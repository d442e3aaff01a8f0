#pragma once

// kex::ops: function objects that serve as entrywise's operator, and as functions inside a user's
// functor, on the host and on the device. docs/operators.md defines each.

#include <kex/detail/ops/arithmetic.hpp>
#include <kex/detail/ops/logic.hpp>
#include <kex/detail/ops/math.hpp>

// nvcc's device pass cannot refer to an inline variable.
#if defined(__NVCC__) && defined(__CUDA_ARCH__)
#define KEX_OBJECT [[maybe_unused]] static __device__ constexpr
#else
#define KEX_OBJECT inline constexpr
#endif
#define KEX_PROMOTING(name, ...) KEX_OBJECT detail::Operator<detail::op::__VA_ARGS__> name{};
#define KEX_PLAIN(name, Type) KEX_OBJECT detail::op::Type name{};
#define KEX_MATH(name, arity) KEX_PROMOTING(name, MathDefinition<detail::MathFunction::name>)

namespace kex::ops {

KEX_MATH_FUNCTIONS(KEX_MATH)

KEX_PLAIN(identity, Identity)
KEX_PROMOTING(negative, Negative)
KEX_PROMOTING(abs, Abs)
KEX_PROMOTING(sign, Sign)
KEX_PROMOTING(square, Square)
KEX_PROMOTING(reciprocal, Reciprocal)
KEX_PROMOTING(add, Add)
KEX_PROMOTING(subtract, Subtract)
KEX_PROMOTING(multiply, Multiply)
KEX_PROMOTING(divide, Divide)
KEX_PROMOTING(copysign, Copysign)
KEX_PROMOTING(squared_difference, SquaredDifference)
KEX_PROMOTING(safe_divide, SafeDivide)

KEX_PROMOTING(fmin, Fmin)
KEX_PROMOTING(fmax, Fmax)
KEX_PROMOTING(minimum, Minimum)
KEX_PROMOTING(maximum, Maximum)
KEX_PROMOTING(clip, Clip)
KEX_PLAIN(select, Select)
KEX_PLAIN(equal, Equal)
KEX_PLAIN(not_equal, NotEqual)
KEX_PLAIN(less, Less)
KEX_PLAIN(less_equal, LessEqual)
KEX_PLAIN(greater, Greater)
KEX_PLAIN(greater_equal, GreaterEqual)

KEX_PROMOTING(isfinite, IsFinite)
KEX_PROMOTING(isinf, IsInf)
KEX_PROMOTING(isnan, IsNan)
KEX_PROMOTING(signbit, Signbit)
KEX_PROMOTING(logical_and, LogicalAnd)
KEX_PROMOTING(logical_or, LogicalOr)
KEX_PROMOTING(logical_xor, LogicalXor)
KEX_PROMOTING(logical_not, LogicalNot)
KEX_PROMOTING(bitwise_and, BitwiseAnd)
KEX_PROMOTING(bitwise_or, BitwiseOr)
KEX_PROMOTING(bitwise_xor, BitwiseXor)
KEX_PROMOTING(bitwise_not, BitwiseNot)

KEX_PROMOTING(real, RealValue)
KEX_PROMOTING(imag, Imag)
KEX_PROMOTING(conj, Conj)

}  // namespace kex::ops

#undef KEX_MATH
#undef KEX_PLAIN
#undef KEX_PROMOTING
#undef KEX_OBJECT
