#pragma once

#include <kex/any_space.hpp>
#include <kex/detail/device/reduce.hpp>
#include <kex/detail/host/kernel.hpp>
#include <kex/detail/signature.hpp>

namespace kex::detail {

/// The type in which a reduction from Initial accumulates the results of Map on In.
template <class Initial, class Map, class... In>
struct Accumulator {
  using type = Initial;  // lets the call go on to the static_assert that names the fault
};
template <class Initial, class Map, class... In>
  requires Signature<0, Map, In...>::callable
struct Accumulator<Initial, Map, In...> {
  using type =
      Common<Initial, std::remove_cvref_t<typename Signature<0, Map, In...>::Result::type>>;
};

/// M maps to Total. Out is the type of the result's array, or Total.
template <class Exec, class M, class Combine, class Total, class Out>
class ReduceLaunch final : public ReduceWork {
 public:
  ReduceLaunch(const Exec& exec, std::string_view label, const M& mapping, const Combine& combine,
               const Total& initial, bool seeded)
      : exec_(exec),
        label_(label),
        mapping_(mapping),
        combine_(combine),
        result_{nullptr, initial, true, seeded} {}

  Total total() const { return result_.initial; }

 private:
  void launch(const Plan& plan, std::byte* result) override {
    result_.address = reinterpret_cast<Out*>(result);
    if constexpr (runs_on_host<Exec>) {
      launch_on_host(plan);
    } else if (plan.size > 0 || result != nullptr) {
      reduce_on_device(exec_, label_, mapping_, combine_, plan, result_);
    }
  }

  void launch_on_host(const Plan& plan) {
    const ThreadsOf<Exec> threads(exec_, label_);
    Total& total = result_.initial;
    if (plan.size > 0) {
      using Left = ArrayAt<1, Total>;
      using Right = ArrayAt<2, Total>;
      const Mapping<Combine, List<ArrayAt<0, Total>>, List<Left, Right>, FromArray<Left>,
                    FromArray<Right>>
          pairwise{combine_, {}};
      Total part = total;
      reduce_on_host(threads, host_kernel(mapping_), host_kernel(pairwise), plan, sizeof(Total),
                     &part);
      total = result_.seeded ? convert<Total>(combine_(total, part)) : part;
      result_.seeded = true;
    } else {
      threads.fence();
    }
    if (result_.address != nullptr) *result_.address = convert<Out>(total);
  }

  const Exec& exec_;
  std::string_view label_;
  const M& mapping_;
  const Combine& combine_;
  DeviceResult<Total, Out> result_;
};

/// Reduces into `results`, which is one array of Out or none. Without one, it returns the value.
template <class Total, class Out, class... Result>
struct Reduce {
  /// Unless Seeded, the initial value takes no part, and there must be an entry: that is one rank's
  /// part of a reduction over several.
  template <bool Seeded = true, class W, class Combine, class Initial, class Map, class... In>
  static Total call(std::string_view label, const W& where, const Result&... results,
                    const Combine& combine, const Initial& initial, const Map& map,
                    const In&... inputs) {
    using S = Signature<0, Map, In...>;
    static_assert(S::arrays > 0, "kex::entrywise_reduce: at least one input must be an array");
    static_assert(S::callable,
                  "kex::entrywise_reduce: the second functor must be callable, as const, with one "
                  "element of each input; to reduce the entries themselves, pass ops::identity");
    constexpr bool combines = std::is_invocable_v<const Combine&, const Total&, const Total&>;
    static_assert(combines,
                  "kex::entrywise_reduce: the first functor must combine two values into one, as "
                  "ops::add does; the order is (where, combine, initial, map, inputs...)");
    Total total = convert<Total>(initial);
    if constexpr (S::arrays > 0 && S::callable && combines && check_conversion<Total, Out>()) {
      std::array<Operand, sizeof...(Result) + S::arrays> operands;
      Operand* next = operands.data();
      (describe(next, results, Mode::overwrite), ...);
      (describe(next, inputs), ...);
      with_place(ReduceWork::name, where, [&]<class Exec>(const Place<Exec>& place) {
        if constexpr (reaches<Exec, Result..., In...>) {
          // The host maps into a buffer, which is its kernel's first array.
          using Here = Signature<runs_on_host<Exec> ? 1 : 0, Map, In...>;
          check_place<Exec, Map, Combine>();
          std::vector<Captured> captured;
          const auto mapping = copy_and_enlist(captured, [&] {
            return Here::template mapping<List<ArrayAt<0, Total>>>(map, inputs...);
          });
          const auto combiner = copy_and_enlist(captured, [&] { return combine; });
          ReduceLaunch<Exec, std::remove_const_t<decltype(mapping)>, std::decay_t<Combine>, Total,
                       Out>
              work(place.exec, label, mapping, combiner, total, Seeded);
          perform(work, place, operands, captured);
          total = work.total();
        } else {
          refuse_unreachable<W, Exec, Result..., In...>(ReduceWork::name, operands);
        }
      });
    }
    return total;
  }
};

}  // namespace kex::detail
