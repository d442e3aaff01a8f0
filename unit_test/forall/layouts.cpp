// Random ranks, extents, strides, offsets, broadcasts and overlaps against a naive reference. All
// operands lie in one buffer, so every entry that a call must not write serves as a guard.

#include <kex/entrywise.hpp>

#include <algorithm>
#include <numeric>
#include <random>

#include "support/spaces.hpp"
#include "support/views.hpp"

namespace {

using Sizes = std::vector<std::int64_t>;

/// A strided array in the buffer. Its rank is chosen at run time, which no View allows.
template <class T>
struct Strided {
  T* data;
  Sizes extents;
  Sizes strides;
};

constexpr std::int64_t host_room = 2 << 20;

}  // namespace

template <class T>
struct kex::detail::ArrayTraits<Strided<T>> {
  using value_type = T;
  static constexpr int rank = max_rank;
  template <class Exec>
  static constexpr bool reachable_from = true;

  static void describe(const Strided<T>& array, Operand& operand) {
    static constexpr OperandKind kind{[](const void*) { return std::string("strided"); }, nullptr,
                                      [](std::size_t bytes) { return bytes <= host_room; }};
    operand.kind = &kind;
    operand.data = reinterpret_cast<std::byte*>(array.data);
    operand.rank = static_cast<int>(array.extents.size());
    std::ranges::copy(array.extents, operand.extents.begin());
    std::ranges::copy(array.strides, operand.strides.begin());
  }
};

namespace {

/// Where an array lies, in entries of its own type.
struct Placement {
  std::int64_t offset = 0;
  Sizes extents;
  Sizes strides;

  std::int64_t span() const {
    std::int64_t last = 0;
    for (std::size_t r = 0; r < extents.size(); ++r) last += (extents[r] - 1) * strides[r];
    return last + 1;
  }

  /// The position of each entry, stretched to `shape`.
  Sizes positions(const Sizes& shape) const {
    Sizes all{offset};
    const std::size_t missing = shape.size() - extents.size();
    for (std::size_t r = 0; r < shape.size(); ++r) {
      const std::int64_t stride =
          r < missing || extents[r - missing] == 1 ? 0 : strides[r - missing];
      Sizes next;
      for (const std::int64_t start : all) {
        for (std::int64_t i = 0; i < shape[r]; ++i) next.push_back(start + i * stride);
      }
      all = std::move(next);
    }
    return all;
  }

  template <class T>
  Strided<T> in(std::byte* buffer) const {
    return {reinterpret_cast<T*>(buffer) + offset, extents, strides};
  }
};

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::int64_t below(std::int64_t n) { return static_cast<std::int64_t>(random_() % n); }

  Sizes shape() {
    Sizes extents(below(3) == 0 ? below(9) : 1 + below(3));
    std::int64_t room = below(4) == 0 ? 30000 : 1500;
    for (std::int64_t& extent : extents) {
      const std::int64_t limits[] = {2, 4, 20, 200, 30000};
      extent = 1 + below(std::min(room, limits[below(extents.size() > 3 ? 3 : 5)]));
      room /= extent;
    }
    std::ranges::shuffle(extents, random_);
    return extents;
  }

  /// A slice of an array of any layout, or now and then strides that follow no rule.
  Placement place(const Sizes& extents) {
    Placement placement{below(20), extents, Sizes(extents.size())};
    std::vector<std::size_t> order(extents.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (below(3) == 0) std::ranges::shuffle(order, random_);
    const bool unruly = below(10) == 0;
    std::int64_t stride = below(4) == 0 ? 1 + below(3) : 1;
    int gaps = static_cast<int>(below(3));
    for (const std::size_t r : order) {
      placement.strides[r] = unruly ? below(40) : stride;
      stride = stride * extents[r] + (gaps-- > 0 ? below(5) : 0);
    }
    return placement;
  }

  Placement place_input(const Placement& output) {
    if (below(5) == 0) {
      return {output.offset + (below(2) == 0 ? 0 : below(4)), output.extents, output.strides};
    }
    Sizes extents = output.extents;
    if (below(3) == 0) {
      extents.erase(extents.begin(), extents.begin() + below(std::ssize(extents) + 1));
      for (std::int64_t& extent : extents) extent = below(3) == 0 ? 1 : extent;
    }
    return place(extents);
  }

 private:
  std::mt19937 random_;
};

struct Light {
  template <class X, class Y>
  KOKKOS_FUNCTION std::int64_t operator()(X x, Y y) const {
    return 3 * std::int64_t{x} - y;
  }
  static std::int64_t reference(std::int64_t x, std::int64_t y) { return 3 * x - y; }
};

/// The host takes other paths for a functor that calls math functions.
struct WithMath {
  template <class X, class Y>
  KOKKOS_FUNCTION std::int64_t operator()(X x, Y y) const {
    return static_cast<std::int64_t>(kex::ops::floor(x + 0.25)) + y;
  }
  static std::int64_t reference(std::int64_t x, std::int64_t y) { return x + y; }
};

template <class T>
T entry(const std::vector<std::byte>& buffer, std::int64_t position) {
  T value;
  std::memcpy(&value, &buffer[position * sizeof(T)], sizeof(T));
  return value;
}

/// `F::reference(x, y)` is what the functor computes.
template <class Exec, class Out, class X, class Y, class F>
void check_case(unsigned seed, const F& functor) {
  SCOPED_TRACE("seed " + std::to_string(seed));
  Generator random(seed);
  const Sizes shape = random.shape();
  const Placement out = random.place(shape);
  Placement x = random.place_input(out);
  Placement y = random.place_input(out);
  const std::int64_t apart = (out.offset + out.span()) * 8;
  if (random.below(2) == 0) x.offset += apart / std::int64_t{sizeof(X)};
  if (random.below(4) != 0) y.offset += apart / std::int64_t{sizeof(Y)};

  std::vector<std::byte> before(
      64 + std::max({(out.offset + out.span()) * sizeof(Out), (x.offset + x.span()) * sizeof(X),
                     (y.offset + y.span()) * sizeof(Y)}));
  for (std::size_t i = 0; i < before.size(); ++i)
    before[i] = std::byte((i + seed) * 2654435761U >> 13U);
  const auto buffer = kex::test::to_view<Exec>(before);
  const auto x_array = kex::broadcast(x.in<X>(buffer.data()));
  const auto y_array = kex::broadcast(y.in<Y>(buffer.data()));

  const Sizes out_at = out.positions(shape);
  const Sizes x_at = x.positions(shape);
  const Sizes y_at = y.positions(shape);
  std::vector<std::byte> expected = before;
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < out_at.size(); ++i) {
    const std::int64_t result = F::reference(entry<X>(before, x_at[i]), entry<Y>(before, y_at[i]));
    const auto narrowed = static_cast<Out>(result);
    std::memcpy(&expected[out_at[i] * sizeof(Out)], &narrowed, sizeof(Out));
    sum += result;
  }
  if (x.extents == shape) {
    ASSERT_EQ(kex::entrywise_reduce(Exec(), kex::ops::add, 0, functor, x_array.array, y_array),
              sum);
  }

  const auto call = [&] {
    kex::entrywise(Exec(), out.in<Out>(buffer.data()), functor, x_array, y_array);
  };
  Sizes sorted = out_at;
  std::ranges::sort(sorted);
  if (std::ranges::adjacent_find(sorted) != sorted.end()) {
    ASSERT_THROW(call(), kex::AccessError);
    expected = before;
  } else {
    call();
  }
  ASSERT_TRUE(kex::test::to_vector(buffer) == expected);
}

template <class Exec, class Out, class X, class Y, class F>
void check_cases(const F& functor) {
  for (unsigned seed = 0; seed < 1500 && !testing::Test::HasFailure(); ++seed) {
    check_case<Exec, Out, X, Y>(seed, functor);
  }
}

TEST(Overlap, IsRefusedIfTheHostHasNoRoomForTheCopy) {
  std::vector<char> buffer(host_room + 2, 1);
  buffer[0] = 7;
  const auto shift = [&](std::int64_t n) {
    kex::entrywise(kex::host, Strided<char>{&buffer[1], {n}, {1}}, kex::ops::identity,
                   Strided<char>{buffer.data(), {n}, {1}});
  };
  EXPECT_THAT([&] { shift(host_room + 1); },
              kex::test::throws<kex::OutOfMemory>("no room for a copy"));
  EXPECT_EQ(buffer[1], 1);
  shift(host_room);
  EXPECT_THAT(std::span(buffer).first(3), testing::ElementsAre(7, 7, 1));
}

KEX_SPACE_SUITE(RandomLayouts);

TYPED_TEST(RandomLayouts, OneElementSize) { check_cases<TypeParam, int, int, int>(Light{}); }

TYPED_TEST(RandomLayouts, MixedElementSizes) {
  check_cases<TypeParam, std::int16_t, std::int8_t, std::int16_t>(Light{});
}

TYPED_TEST(RandomLayouts, FunctorWithMath) {
  check_cases<TypeParam, std::int64_t, int, std::int8_t>(WithMath{});
}

}  // namespace
