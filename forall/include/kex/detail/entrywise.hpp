#pragma once

#include <kex/any_space.hpp>
#include <kex/detail/device/kernel.hpp>
#include <kex/detail/host/kernel.hpp>
#include <kex/detail/signature.hpp>

namespace kex::detail {

template <class Exec, class M>
class EntrywiseLaunch final : public EntrywiseWork {
 public:
  EntrywiseLaunch(const Exec& exec, std::string_view label, const M& mapping)
      : exec_(exec), label_(label), mapping_(mapping) {}

 private:
  void launch(const Plan& plan) override {
    if constexpr (runs_on_host<Exec>) {
      run_on_host(ThreadsOf<Exec>(exec_, label_), host_kernel(mapping_), plan);
    } else {
      run_on_device(exec_, label_, mapping_, plan);
    }
  }

  Temporary set_aside(Operand& input) override {
    constexpr std::string_view label = "kex::entrywise::copy_overlapping_input";
    if constexpr (runs_on_host<Exec>) {
      return detail::set_aside(ThreadsOf<Exec>(exec_, label), input);
    } else {
      return detail::set_aside(exec_, label, input);
    }
  }

  const Exec& exec_;
  std::string_view label_;
  const M& mapping_;
};

/// Whether a functor's result has one part for each of several outputs.
template <class Result, std::size_t Outputs>
concept HasParts =
    Outputs == 1 || (Outputs == 2 && Pair<Result>) || std::tuple_size<Result>::value == Outputs;

template <class Sequence, class... Out>
struct Entrywise;

template <std::size_t... K, class... Out>
struct Entrywise<std::index_sequence<K...>, Out...> {
  template <class W, class F, class... In>
  static void call(std::string_view label, const W& where, const Out&... outputs, const F& functor,
                   const In&... inputs) {
    using S = Signature<sizeof...(Out), F, In...>;
    if constexpr (check<S, In...>()) {
      std::array<Operand, sizeof...(Out) + S::arrays> operands;
      Operand* next = operands.data();
      (describe(next, outputs, Mode::overwrite), ...);
      (describe(next, inputs), ...);
      std::vector<Captured> captured;
      const auto mapping =
          copy_and_enlist(captured, [&] { return S::template mapping<Outs>(functor, inputs...); });
      with_place(EntrywiseWork::name, where, [&]<class Exec>(const Place<Exec>& place) {
        if constexpr (reaches<Exec, Out..., In...>) {
          check_place<Exec, F>();
          EntrywiseLaunch work(place.exec, label, mapping);
          perform(work, place, operands, captured);
        } else {
          refuse_unreachable<W, Exec, Out..., In...>(EntrywiseWork::name, operands);
        }
      });
    }
  }

 private:
  using Outs = List<ArrayAt<K, ElementOf<Out>>...>;

  template <class S, class... In>
  static constexpr bool check() {
    constexpr int rank = std::max({ArrayTraits<Out>::rank...});
    static_assert((!std::is_const_v<typename ArrayTraits<Out>::value_type> && ...),
                  "kex::entrywise: the output, which comes before the functor, is const");
    static_assert(((ArrayTraits<Out>::rank == rank) && ...) &&
                      ((InputTraits<In>::rank <= rank) && ...) &&
                      ((InputTraits<In>::rank == rank || InputTraits<In>::stretches) && ...),
                  "kex::entrywise: operands must have the output's rank; wrap an input of lower "
                  "rank in kex::broadcast");
    static_assert(S::callable,
                  "kex::entrywise: the functor must be callable, as const, with one element of "
                  "each input, in their order; it returns the output's element");
    if constexpr (S::callable) {
      using Result = std::remove_cvref_t<typename S::Result::type>;
      constexpr bool fits = !std::is_void_v<Result> && HasParts<Result, sizeof...(Out)>;
      static_assert(fits,
                    "kex::entrywise: the functor must return one value for each output, several "
                    "as a Kokkos::Array or Kokkos::pair");
      if constexpr (fits) return (check_conversion<Part<K, Result>, ElementOf<Out>>() && ...);
    }
    return false;
  }

  template <std::size_t Position, class Result>
  using Part =
      std::remove_cvref_t<decltype(part_of<Position, sizeof...(Out)>(std::declval<Result>()))>;
};

template <class W, Array Out, class... Rest>
void call_entrywise(std::string_view label, const W& where, const Out& output,
                    const Rest&... rest) {
  Entrywise<std::index_sequence<0>, Out>::call(label, where, output, rest...);
}

template <class W, std::size_t... K, class... Out, class... Rest>
void call_entrywise(std::string_view label, const W& where,
                    const Slots<std::index_sequence<K...>, Out...>& outputs, const Rest&... rest) {
  Entrywise<std::index_sequence<K...>, Out...>::call(label, where, slot<K>(outputs)..., rest...);
}

}  // namespace kex::detail
