// Every math function against long double. KEX_CPU_ISA picks the instruction set, and the worst
// errors are printed for docs/operators.md.

#include "accuracy.hpp"

#include <kex/entrywise.hpp>

#include <iomanip>
#include <random>

#include "support/spaces.hpp"
#include "support/views.hpp"

namespace {

using kex::test::MathCase;
using kex::test::MathFunction;
using kex::test::to_vector;
using kex::test::to_view;

/// In ULP. CUDA's own bounds are the larger ones on a device.
double bound(MathFunction function, bool on_host) {
  using enum MathFunction;
  switch (function) {
    case rint:
    case floor:
    case ceil:
    case trunc:
    case round:
    case fmod:
      return 0;
    case sqrt:
    case fma:
    case floor_mod:
      return 0.501;
    case gelu:
      return 8;
    case erfc:
      return on_host ? 4 : 5;
    default:
      return 4;
  }
}

/// Every pair of special values, then values of every size, crowded where functions are delicate.
template <class T>
std::array<std::vector<T>, 3> samples() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> special{Limits::quiet_NaN()};
  for (const T value : {T(0), Limits::denorm_min(), Limits::min(), T(0.5) - Limits::epsilon() / 4,
                        T(0.5), 1 - Limits::epsilon() / 2, T(1), T(1.5), T(2), T(2.5), T(3),
                        1 / Limits::epsilon() + 1, Limits::max(), Limits::infinity()}) {
    special.insert(special.end(), {value, -value});
  }
  std::array<std::vector<T>, 3> all;
  for (std::size_t i = 0; i < special.size() * special.size(); ++i) {
    all[0].push_back(special[i % special.size()]);
    all[1].push_back(special[i / special.size()]);
    all[2].push_back(special[i * 7 / 5 % special.size()]);
  }
  std::mt19937_64 random(7);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const char* const wanted = std::getenv("KEX_ACCURACY_SAMPLES");
  for (int i = 0; i < (wanted != nullptr ? std::stoi(wanted) : 10000); ++i) {
    for (std::vector<T>& values : all) {
      const double sizes[] = {
          between(0, 1),
          between(0, 10),
          between(0, Limits::max_exponent),
          1 + between(-1, 1) * std::exp2(between(-Limits::digits, 0)),
          std::exp2(between(-30, 30)),
          std::exp2(between(Limits::min_exponent - Limits::digits, Limits::max_exponent - 1))};
      values.push_back(static_cast<T>(sizes[random() % 6] * (random() % 2 == 0 ? 1 : -1)));
    }
  }
  return all;
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(a, b, [](T x, T y) {
    return std::isnan(x) ? std::isnan(y) : x == y && std::signbit(x) == std::signbit(y);
  });
}

template <class Exec, class T>
void check_accuracy() {
  using Limits = std::numeric_limits<T>;
  const kex::test::Format format{Limits::digits, Limits::min_exponent, Limits::max_exponent};
  const auto in = samples<T>();
  const auto out = to_view<Exec>(in[0]);
  for (const MathCase& math : kex::test::math_cases()) {
    kex::entrywise(Exec(), out, kex::test::AnyFunction{math.function}, to_view<Exec>(in[0]),
                   to_view<Exec>(in[1]), to_view<Exec>(in[2]));
    const std::vector<T> values = to_vector(out);
    long double worst = 0;
    std::size_t at = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const long double error = error_of(math, format, {in[0][i], in[1][i], in[2][i]}, values[i]);
      if (error > worst) std::tie(worst, at) = std::pair(error, i);
    }
    std::cout << "worst ULP of " << math.name << ": " << std::setprecision(3) << worst << '\n';
    EXPECT_LE(worst, bound(math.function, kex::detail::runs_on_host<Exec>))
        << std::setprecision(20) << math.name << '(' << in[0][at] << ", " << in[1][at]
        << ") = " << values[at];
  }
}

KEX_SPACE_SUITE(Accuracy);

TYPED_TEST(Accuracy, Float) { check_accuracy<TypeParam, float>(); }
TYPED_TEST(Accuracy, Double) { check_accuracy<TypeParam, double>(); }

/// On the host a function has three forms: on whole arrays, on vectors and on single values.
template <class T>
void check_array_forms() {
  using Host = Kokkos::DefaultHostExecutionSpace;
  const auto in = samples<T>();
  const auto x = to_view<Host>(in[0]);
  const auto y = to_view<Host>(in[1]);
  const auto z = to_view<Host>(in[2]);
  const auto out = to_view<Host>(in[0]);
  const auto expect_as_scalar = [&](const char* name, MathFunction function) {
    std::vector<T> expected(x.size());
    for (std::size_t i = 0; i < x.size(); ++i)
      expected[i] = kex::test::AnyFunction{function}(x(i), y(i), z(i));
    EXPECT_TRUE(same_bits(to_vector(out), expected)) << name;
  };
#define KEX_CHECK(name, arity)                                        \
  kex::entrywise(kex::host, out, kex::ops::name, KEX_ARGS_##arity()); \
  expect_as_scalar(#name, MathFunction::name);
  KEX_MATH_FUNCTIONS(KEX_CHECK)
#undef KEX_CHECK
}

TEST(HostMath, ArrayFormsGiveTheScalarBits) {
  check_array_forms<float>();
  check_array_forms<double>();
}

/// Its branches need the masked vector forms.
struct Branching {
  template <class T>
  T operator()(T x, T y) const {
    return x > y ? kex::ops::pow(x, y) : kex::ops::erfinv(x) + kex::ops::tanh(y);
  }
};

template <class T>
void check_vector_forms() {
  using Host = Kokkos::DefaultHostExecutionSpace;
  const auto in = samples<T>();
  const auto out = to_view<Host>(in[0]);
  kex::entrywise(kex::host, out, Branching{}, to_view<Host>(in[0]), to_view<Host>(in[1]));
  std::vector<T> expected(in[0].size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const volatile T x = in[0][i];  // keeps this loop scalar
    expected[i] = Branching{}(x, in[1][i]);
  }
  EXPECT_TRUE(same_bits(to_vector(out), expected));
}

TEST(HostMath, VectorFormsGiveTheScalarBits) {
  check_vector_forms<float>();
  check_vector_forms<double>();
}

}  // namespace
