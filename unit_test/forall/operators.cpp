// What each operator gives for chosen arguments, special ones above all, on every space.

#include <kex/entrywise.hpp>

#include <cfloat>
#include <climits>

#include "support/spaces.hpp"
#include "support/views.hpp"

namespace {

using Complex = Kokkos::complex<double>;

// X(call in kex::ops, its value). Each list is evaluated by one kernel.
// clang-format off
#define KEX_REAL_CASES(X)                                                                          \
  X(identity(-0.0), -0.0) X(negative(0.0), -0.0) X(abs(-0.0F), 0.0) X(abs(-3), 3) X(abs(3U), 3)    \
  X(sign(-7.0), -1) X(sign(5), 1) X(sign(0.0), 0) X(sign(NAN), NAN) X(square(-3), 9)               \
  X(reciprocal(4), 0.25) X(reciprocal(-0.0), -HUGE_VAL) X(add(1, 0.5F), 1.5) X(subtract(1, 3), -2) \
  X(add(INT_MAX, 1), INT_MIN) X(negative(INT_MIN), INT_MIN) X(multiply(INT_MAX, 2), -2)            \
  X(add(std::uint8_t{200}, std::uint8_t{100}), 300) X(divide(1, 2), 0.5) X(divide(1, 0), HUGE_VAL) \
  X(fma(2, 3, 4), 10) X(fma(1 + 0x1p-30, 1 - 0x1p-30, -1), -0x1p-60) X(copysign(2, -0.0), -2)      \
  X(squared_difference(2, 5), 9) X(safe_divide(1.0, 0.0), 0) X(safe_divide(3, 2), 1.5)             \
  X(fmod(-4, 10), -4) X(fmod(-4.0, 10), -4) X(floor_mod(-4, 10), 6) X(floor_mod(-4.0F, 10), 6)     \
  X(floor_mod(4, -10), -6) X(floor_mod(-1.0, 1.0), 0.0) X(floor_divide(-7, 2), -4)                 \
  X(floor_divide(7U, 2U), 3) X(floor_divide(1.0, 0.1), 9) X(floor_divide(5, 0), 0)                 \
  X(floor_mod(5, 0), 0) X(fmod(5, 0), 0) X(floor_divide(INT_MIN, -1), INT_MIN)                     \
  X(floor_mod(INT_MIN, -1), 0) X(floor(LLONG_MAX) == LLONG_MAX, 1) X(sqrt(16), 4)                  \
  X(erfinv(2.0), NAN) X(erfinv(1.0), HUGE_VAL) X(erfinv(-1.0F), -HUGE_VAL) X(erfinv(-0.0), -0.0)   \
  X(round(2.5), 3) X(rint(2.5), 2) X(fmin(NAN, 1), 1) X(fmin(1, NAN), 1) X(fmax(NAN, 1), 1)        \
  X(fmax(1, NAN), 1) X(fmin(1, 2), 1) X(fmax(1, 2), 2) X(minimum(NAN, 1), NAN)                     \
  X(minimum(1, NAN), NAN) X(maximum(NAN, 1), NAN) X(maximum(1, NAN), NAN) X(minimum(2, 1), 1)      \
  X(maximum(2, 1), 2) X(clip(NAN, 0, 1), NAN) X(clip(-2, 0, 1), 0) X(clip(2, 0, 1), 1)             \
  X(clip(0.5, 0, 1), 0.5) X(select(true, 1, 2.5), 1) X(select(0.0, 1, 2.5), 2.5) X(equal(1, 1.0), 1) \
  X(equal(-1, UINT_MAX), 0) X(not_equal(NAN, NAN), 1) X(less(-1, 1U), 1) X(less(1, 1), 0)          \
  X(less_equal(1, 1), 1) X(greater(0UL, -1), 1) X(greater(NAN, 1), 0) X(greater_equal(1, 2), 0)    \
  X(isfinite(DBL_MAX), 1) X(isfinite(NAN), 0) X(isinf(-HUGE_VAL), 1) X(isinf(INT_MAX), 0)          \
  X(isnan(NAN), 1) X(isnan(HUGE_VAL), 0) X(signbit(-0.0), 1) X(signbit(0), 0)                      \
  X(logical_and(2, 1), 1) X(logical_and(2, 0), 0) X(logical_or(0, 0.5), 1) X(logical_xor(2, 1), 0) \
  X(logical_not(NAN), 0) X(bitwise_and(6, 3), 2) X(bitwise_or(6, 3), 7) X(bitwise_xor(6, 3), 5)    \
  X(bitwise_not(std::uint8_t{1}), 254) X(bitwise_not(true), 0) X(real(2), 2) X(imag(2.0), 0)       \
  X(conj(2), 2) X(real(Complex(3, 4)), 3) X(imag(Complex(3, 4)), 4) X(abs(Complex(3, 4)), 5)       \
  X(isnan(Complex(0, NAN)), 1) X(isinf(Complex(0, HUGE_VAL)), 1) X(equal(Complex(2, 0), 2), 1)

#define KEX_COMPLEX_CASES(X)                                                                     \
  X(conj(Complex(3, 4)), Complex(3, -4)) X(negative(Complex(3, 4)), Complex(-3, -4))             \
  X(add(Complex(3, 4), 1), Complex(4, 4)) X(square(Complex(3, 4)), Complex(-7, 24))              \
  X(multiply(Kokkos::complex<float>(0, 1), Complex(3, 4)), Complex(-4, 3))                       \
  X(divide(25, Complex(3, 4)), Complex(3, -4)) X(reciprocal(Complex(0, 2)), Complex(0, -0.5))    \
  X(fma(Complex(0, 1), Complex(0, 1), 3), Complex(2, 0)) X(sqrt(Complex(-7, 24)), Complex(3, 4)) \
  X(pow(Complex(3, 4), 2), Complex(-7, 24)) X(exp(Complex(0, M_PI / 2)), Complex(0, 1))          \
  X(log(Complex(0, 1)), Complex(0, M_PI / 2)) X(sinh(Complex(0, M_PI / 2)), Complex(0, 1))
// clang-format on

#define KEX_EVALUATE(call, value) \
  if (number-- == 0) return kex::ops::call;
#define KEX_EXPECTATION(call, value) {#call, value},

struct RealCase {
  KOKKOS_FUNCTION double operator()(int number) const {
    KEX_REAL_CASES(KEX_EVALUATE)
    return 0;
  }
};

struct ComplexCase {
  KOKKOS_FUNCTION Complex operator()(int number) const {
    KEX_COMPLEX_CASES(KEX_EVALUATE)
    return 0;
  }
};

template <class Exec, class T, class Case>
std::vector<T> evaluate(const Case& functor, std::size_t count) {
  const Kokkos::View<T*, typename Exec::memory_space> results("results", count);
  kex::entrywise(Exec(), results, functor,
                 kex::test::to_view<Exec>(kex::test::counting<int>(count)));
  return kex::test::to_vector(results);
}

KEX_SPACE_SUITE(Operators);

TYPED_TEST(Operators, RealValues) {
  const std::vector<std::pair<const char*, double>> cases = {KEX_REAL_CASES(KEX_EXPECTATION)};
  const auto results = evaluate<TypeParam, double>(RealCase{}, cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto [call, value] = cases[i];
    EXPECT_TRUE(std::isnan(value)
                    ? std::isnan(results[i])
                    : results[i] == value && std::signbit(results[i]) == std::signbit(value))
        << call << " gave " << results[i];
  }
}

TYPED_TEST(Operators, ComplexValues) {
  const std::vector<std::pair<const char*, Complex>> cases = {KEX_COMPLEX_CASES(KEX_EXPECTATION)};
  const auto results = evaluate<TypeParam, Complex>(ComplexCase{}, cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_LT(Kokkos::abs(results[i] - cases[i].second), 1e-13) << cases[i].first;
  }
}

TYPED_TEST(Operators, ConvertToTheOutput) {
  using kex::test::to_vector;
  const auto x = kex::test::to_view<TypeParam, double>({DBL_MIN, DBL_MAX, 4});
  const Kokkos::View<float*, typename TypeParam::memory_space> narrow("narrow", 3);
  kex::entrywise(TypeParam(), narrow, kex::ops::identity, x);
  EXPECT_THAT(to_vector(narrow), testing::ElementsAre(0, HUGE_VALF, 4));
  kex::entrywise(TypeParam(), x, kex::ops::pow, narrow, 0.5);
  EXPECT_THAT(to_vector(x), testing::ElementsAre(0, HUGE_VAL, 2));
}

}  // namespace
