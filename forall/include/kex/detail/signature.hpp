#pragma once

// From the types of an entrywise call's arguments to its Mapping and Operands, and what can be
// refused about them at compile time.

#include <kex/detail/capture.hpp>
#include <kex/detail/mapping.hpp>
#include <kex/detail/ops/operator.hpp>
#include <kex/detail/queue.hpp>
#include <kex/detail/work.hpp>
#include <kex/operands.hpp>
#include <kex/where.hpp>

namespace kex::detail {

template <Array A>
using ElementOf = std::remove_cv_t<typename ArrayTraits<A>::value_type>;

/// Facts about one input. These are a scalar's.
template <class In>
struct InputTraits {
  using type = In;
  using Precision = std::int8_t;  // as an array: gives way to every floating type
  static constexpr int rank = 0;
  static constexpr bool stretches = true;
  template <class Exec>
  static constexpr bool reachable_from = true;
};

template <Array A>
struct InputTraits<A> : ArrayTraits<A> {
  using type = ElementOf<A>;
  using Precision = std::conditional_t<Inexact<type>, RealOf<type>, std::int8_t>;
  static constexpr bool stretches = ArrayTraits<A>::rank == 0;
};

template <class A>
struct InputTraits<Broadcast<A>> : InputTraits<A> {
  static constexpr bool stretches = true;
};

template <Array A>
void describe(Operand*& next, const A& array, Mode mode = Mode::read, bool stretches = false) {
  static_assert(std::is_trivially_copyable_v<ElementOf<A>>,
                "kex::entrywise: an array's elements must be trivially copyable");
  Operand& operand = *next++;
  operand.array = &array;
  operand.element_size = sizeof(ElementOf<A>);
  operand.rank = ArrayTraits<A>::rank;
  operand.mode = mode;
  operand.broadcast = stretches || (mode == Mode::read && operand.rank == 0);
  ArrayTraits<A>::describe(array, operand);
}

template <class A>
void describe(Operand*& next, const Broadcast<A>& input) {
  describe(next, input.array, Mode::read, true);
}

template <Scalar T>
void describe(Operand*& /*next*/, const T& /*scalar*/) {}

/// Adding a functor's arguments to a List collects the arrays among them.
template <class... S, class Next>
List<S..., Next> operator+(List<S...>, FromArray<Next>);
template <class... S, class T>
List<S...> operator+(List<S...>, FromScalar<T>);

/// The functor F with the inputs In, whose arrays follow `Offset` outputs.
template <std::size_t Offset, class F, class Sequence, class... In>
struct SignatureOf;

template <std::size_t Offset, class F, std::size_t... I, class... In>
struct SignatureOf<Offset, F, std::index_sequence<I...>, In...> {
  static constexpr std::size_t arrays = (std::size_t{ArrayInput<In>} + ... + 0);
  static_assert(Offset + arrays <= max_arrays, "kex::entrywise: a call takes at most 64 arrays");

 private:
  using Precision = std::common_type_t<std::int8_t, typename InputTraits<In>::Precision...>;

  template <class T>
  static constexpr bool takes_precision =
      BuiltInOperator<F> && Number<T> && !std::same_as<T, bool> && std::floating_point<Precision>;

  template <std::size_t K>
  static constexpr std::size_t position = ((I < K && ArrayInput<In>)+... + Offset);

  template <std::size_t K, class T>
  static auto argument(const T& input) {
    if constexpr (ArrayInput<T>) {
      return FromArray<ArrayAt<position<K>, typename InputTraits<T>::type>>{};
    } else if constexpr (takes_precision<T>) {
      using Converted = typename detail::Precision<T, Precision>::type;
      return FromScalar<Converted>{convert<Converted>(input)};
    } else {
      return FromScalar<T>{input};
    }
  }

  template <std::size_t K, class T>
  using Argument = decltype(argument<K>(std::declval<const T&>()));

 public:
  static constexpr bool callable =
      std::is_invocable_v<const F&, const typename Argument<I, In>::type&...>;

  /// Looked up only if the functor is callable.
  using Result = std::invoke_result<const F&, const typename Argument<I, In>::type&...>;

  template <class Outs>
  static auto mapping(const F& functor, const In&... inputs) {
    using Ins = decltype((List<>{} + ... + std::declval<Argument<I, In>>()));
    return Mapping<F, Outs, Ins, Argument<I, In>...>{functor, {{argument<I>(inputs)}...}};
  }
};

template <std::size_t Offset, class F, class... In>
using Signature = SignatureOf<Offset, std::decay_t<F>, std::index_sequence_for<In...>, In...>;

/// Refuses a result of type From for an array of To.
template <class From, class To>
constexpr bool check_conversion() {
  constexpr bool truncates = Inexact<From> && std::integral<To>;
  constexpr bool drops_imaginary = Complex<From> && Real<To>;
  static_assert(
      !drops_imaginary,
      "kex::entrywise: a complex result does not fit a real output; use ops::real or abs");
  static_assert(!truncates || drops_imaginary,
                "kex::entrywise: a floating result does not fit an integer output; cast it in the "
                "functor, or use ops::floor_divide to divide integers");
  static_assert(ConvertsTo<From, To>,
                "kex::entrywise: the functor's result does not convert to the output's elements");
  return !truncates && !drops_imaginary && ConvertsTo<From, To>;
}

/// Refuses the functors F if they cannot run on Exec.
template <class Exec, class... F>
constexpr void check_place() {
  static_assert(runs_on_host<Exec> || !(std::is_pointer_v<std::decay_t<F>> || ...),
                "kex::entrywise: a device cannot call a function by its address; pass a member of "
                "kex::ops, or call the function in a KOKKOS_LAMBDA");
}

/// Checks the operands and runs `work` on them, having them and the functors' arrays brought to
/// `place` if any must be.
template <class Exec>
void perform(Work& work, const Place<Exec>& place, std::span<Operand> operands,
             std::span<const Captured> captured = {}) {
  if (!captured.empty()) {
    return captured.front().kind->as_operand->bind(Queue(place), operands, captured, work);
  }
  if (const Operand* moving = first_to_bind(operands)) {
    return moving->kind->bind(Queue(place), operands, {}, work);
  }
  work.check(operands);
  work.run(operands);
}

template <class Exec, class... T>
inline constexpr bool reaches = (InputTraits<T>::template reachable_from<Exec> && ...);

/// Refuses a call whose operands T are not all in Exec's reach: at compile time, or for an
/// AnySpace when it is made.
template <class W, class Exec, class... T>
[[noreturn]] void refuse_unreachable(const char* call, std::span<const Operand> operands) {
  static_assert(!Where<W>,
                "kex::entrywise: `where` cannot reach an operand's memory; pass a space that can, "
                "such as kex::host for host Views, or use a kex::ManagedArray");
  std::size_t position = 0;
  (void)((reaches<Exec, T> && (position += ArrayInput<T>, true)) && ...);
  refuse_unreachable(call, operands, position, Exec::name());
}

}  // namespace kex::detail
