// Every public call, on Views and on resident managed arrays, through an instance and through an
// AnySpace, beside the same job in plain Kokkos on Views.

#include <kex/forall.hpp>
#include <kex/managed.hpp>
#include <kex/mem_info.hpp>

#include "compare.hpp"

namespace kex::bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using View = Kokkos::View<double*>;
using Managed = ManagedArray<double*>;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;

template <class Array>
struct Bodies {
  struct Twice {
    typename Array::const_type x;
    Array y;
    KOKKOS_FUNCTION void operator()(std::int64_t i) const { y(i) = 2 * x(i); }
  };
  struct Sum {
    typename Array::const_type x;
    KOKKOS_FUNCTION void operator()(std::int64_t i, double& sum) const { sum += x(i); }
  };
  struct Prefix {
    typename Array::const_type x;
    Array y;
    KOKKOS_FUNCTION void operator()(std::int64_t i, double& sum, bool last) const {
      sum += x(i);
      if (last) y(i) = sum;
    }
  };
};

template <class Array, class Total>
struct Data {
  explicit Data(std::int64_t entries) : n(entries), x("x", n), y("y", n), total("total") {
    kex::deep_copy(Exec(), x, 1.0);
  }
  std::int64_t n;
  Array x, y;
  Total total;
  double sum = 0;
  typename Bodies<Array>::Twice twice{x, y};
  typename Bodies<Array>::Sum add{x};
  typename Bodies<Array>::Prefix prefix{x, y};
};
using OnViews = Data<View, Kokkos::View<double>>;
using OnManaged = Data<Managed, ManagedArray<double>>;

/// `call(where, data)` is Kex's, and `plain(instance, data)` Kokkos's. `arrays` are read or
/// written.
template <class Call, class Plain>
void add_launch(const std::string& name, int arrays, Call call, Plain plain) {
  for (const std::int64_t n : {1000, 30'000'000}) {
    const auto add_kind = [&]<class Own>(const char* kind, std::type_identity<Own>) {
      add("calls/" + name + '/' + kind + '/' + std::to_string(n), [=](benchmark::State& state) {
        Own own(n);
        OnViews views(n);
        const Exec exec;
        const AnySpace any(exec);
        compare(state, 8.0 * arrays * static_cast<double>(n),
                {{"Kex", [&] { call(exec, own); }},
                 {"Kokkos", [&] { plain(exec, views); }},
                 {"AnySpace", [&] { call(any, own); }}});
      });
    };
    add_kind("views", std::type_identity<OnViews>{});
    add_kind("managed", std::type_identity<OnManaged>{});
  }
}

void add_launches() {
  const auto twice = [](const Exec& e, auto& d) {
    Kokkos::parallel_for(Range(e, 0, d.n), d.twice);
  };
  const auto sum = [](const Exec& e, auto& d) {
    Kokkos::parallel_reduce(Range(e, 0, d.n), d.add, d.sum);
  };
  add_launch(
      "entrywise", 2, [](auto& w, auto& d) { entrywise(w, d.y, ops::multiply, d.x, 2); }, twice);
  add_launch(
      "entrywise_reduce", 1,
      [](auto& w, auto& d) { d.sum = entrywise_reduce(w, ops::add, 0.0, ops::identity, d.x); },
      sum);
  add_launch(
      "entrywise_reduce_to_array", 1,
      [](auto& w, auto& d) {
        entrywise_reduce(w, outputs(d.total), ops::add, 0.0, ops::identity, d.x);
      },
      [](const Exec& e, auto& d) { Kokkos::parallel_reduce(Range(e, 0, d.n), d.add, d.total); });
  add_launch("forall", 2, [](auto& w, auto& d) { forall(w, d.n, d.twice); }, twice);
  add_launch(
      "forall_reduce", 1, [](auto& w, auto& d) { forall_reduce(w, d.n, d.add, d.sum); }, sum);
  add_launch(
      "forall_scan", 2, [](auto& w, auto& d) { forall_scan(w, d.n, d.prefix); },
      [](const Exec& e, auto& d) { Kokkos::parallel_scan(Range(e, 0, d.n), d.prefix); });
  add_launch(
      "deep_copy", 2, [](auto& w, auto& d) { kex::deep_copy(w, d.y, d.x); },
      [](const Exec& e, auto& d) { Kokkos::deep_copy(e, d.y, d.x); });
  add_launch(
      "fill", 1, [](auto& w, auto& d) { kex::deep_copy(w, d.y, 3.0); },
      [](const Exec& e, auto& d) { Kokkos::deep_copy(e, d.y, 3.0); });
}

/// A call on resident arrays that has no counterpart in Kokkos.
template <class Call>
void add_alone(const std::string& name, Call call) {
  add("calls/" + name, [=](benchmark::State& state) {
    OnManaged data(1000);
    compare(state, 0, {{"Kex", [&] { call(data); }}});
  });
}

void add_resize(std::int64_t n) {
  add("calls/resize/managed/" + std::to_string(n), [=](benchmark::State& state) {
    OnManaged own(n);
    OnViews views(n);
    compare(state, 0,
            {{"Kex", [&] { own.x.resize(own.n ^= 1); }},
             {"Kokkos", [&] { Kokkos::resize(views.x, views.n ^= 1); }}});
  });
}

void add_bookkeeping() {
  add_alone("read", [](auto& d) { d.x.read(Exec()).release(); });
  add_alone("read_write", [](auto& d) { d.x.read_write(Exec()).release(); });
  add_alone("acquire", [](auto& d) { (void)acquire(Exec(), read(d.x), overwrite(d.y)); });
  add_alone("slice", [](auto& d) { d.x.slice(std::pair(1, 9)).read(Exec()).release(); });
  add_alone("prefetch", [](auto& d) { d.x.prefetch(Exec()); });
  add_alone("forall_with_uses",
            [](auto& d) { forall(Exec(), d.n, uses(read(d.x), overwrite(d.y)), d.twice); });
  add("calls/borrow", [](benchmark::State& state) {
    const View view("view", 1000);
    compare(state, 0, {{"Kex", [&] { (void)borrow(view); }}});
  });
  add_alone("statistics", [](auto&) { benchmark::DoNotOptimize(statistics()); });
  add_alone("can_allocate", [](auto&) { benchmark::DoNotOptimize(can_allocate(Exec(), 1)); });
  add("calls/wait_for", [](benchmark::State& state) {
    const auto two = Kokkos::Experimental::partition_space(Exec(), 1, 1);
    compare(state, 0, {{"Kex", [&] { wait_for(two[0], two[1]); }}});
  });
  add_resize(1000);
  add_resize(30'000'000);
}

}  // namespace
}  // namespace kex::bench

KEX_COMPARISONS() {
  kex::bench::add_launches();
  kex::bench::add_bookkeeping();
}
