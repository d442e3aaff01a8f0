// Random operations on several streams and threads, against plain vectors. KEX_MODEL_OPERATIONS
// sets their number and KEX_MODEL_SEED the seed.

#include <random>
#include <thread>

#include "fixtures.hpp"

namespace {

using namespace kex::test;
using kex::detail::Mode;
using Grid = kex::ManagedArray<unsigned***>;
using Part = kex::ManagedArray<unsigned***, Kokkos::LayoutStride>;
using Extents = std::array<int, 3>;
using Sum = unsigned long long;

constexpr int side = 10;  // the largest extent

struct Box {
  Extents lo, size;

  int volume() const { return size[0] * size[1] * size[2]; }
  pair<int, int> range(int d) const { return {lo[d], lo[d] + size[d]}; }
  bool overlaps(const Box& other) const {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int d) {
      return std::max(lo[d], other.lo[d]) < std::min(range(d).second, other.range(d).second);
    });
  }
};

/// An array, and what it should hold.
struct Subject {
  std::mutex mutex;
  Grid grid;
  Extents extents{};
  std::vector<unsigned> expected = std::vector<unsigned>(std::size_t{side} * side * side);

  Part part(const Box& box) const { return grid.slice(box.range(0), box.range(1), box.range(2)); }

  auto model(const Box& box) {
    const Kokkos::View<unsigned***, Kokkos::HostSpace> all(expected.data(), side, side, side);
    return Kokkos::subview(all, box.range(0), box.range(1), box.range(2));
  }
};

/// The one kernel, for the array and for its model. What it reads goes into `sum`.
template <class Entries>
struct Step {
  Entries entries;
  Mode mode;
  unsigned salt;
  Sum* sum;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const int i = static_cast<int>(index), n1 = entries.extent_int(1), n2 = entries.extent_int(2);
    unsigned& entry = entries(i / (n1 * n2), i / n2 % n1, i % n2);
    if (mode != Mode::overwrite)
      Kokkos::atomic_add(sum, (entry + 1ULL) * (2ULL * i + 0x9e3779b1ULL));
    if (mode != Mode::read) entry = (mode == Mode::read_write ? 3 * entry : 0) + salt + i;
  }
};

using Entries = Kokkos::View<unsigned***, Kokkos::LayoutStride, Kokkos::AnonymousSpace>;

struct World {
  std::array<Subject, 8> subjects;
  // Too few blocks for all, so that allocations fail.
  kex::ArrayOptions scarce{.host = std::make_shared<Arena<Kokkos::HostSpace>>(2),
                           .device = std::make_shared<Arena<DeviceMemory>>(1)};
  std::atomic<long> refused = 0, conflicts = 0;
};

class Actor {
 public:
  Actor(World& world, unsigned seed, int operations)
      : world_(world),
        random_(seed),
        on_device_("on_device", operations),
        on_host_(operations),
        expected_(operations) {
    Kokkos::fence();
  }

  void run() {
    for (now_ = 0; now_ < expected_.size(); ++now_) {
      try {
        act();
      } catch (const kex::OutOfMemory&) {
        ++world_.refused;
      }
    }
    for (const Late& stream : streams_) stream.fence();
  }

  void verify() const {
    const auto on_device = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), on_device_);
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      ASSERT_EQ(on_device(i) + on_host_[i], expected_[i]) << "operation " << i << " misread";
    }
  }

 private:
  int below(int n) { return static_cast<int>(random_() % n); }
  Mode any_mode() { return static_cast<Mode>(below(3)); }
  Extents any_extents() { return {below(side) + 1, below(side) + 1, below(side + 1)}; }

  Box any_box(const Extents& extents) {
    Box box{{}, extents};
    for (int d = 0; d < 3; ++d) {
      if (extents[d] == 0 || below(2) == 0) continue;
      box.size[d] = below(extents[d]) + 1;
      box.lo[d] = below(extents[d] - box.size[d] + 1);
    }
    return box;
  }

  template <class F>
  void anywhere(const F& f) {
    const int choice = below(4);
    choice == 3 ? f(kex::host) : f(streams_[choice]);
  }

  Sum* sum(kex::HostTag) { return &on_host_[now_]; }
  Sum* sum(const Late&) { return on_device_.data() + now_; }

  void step_model(Subject& subject, const Box& box, Mode mode, unsigned salt) {
    const Step<Entries> step{subject.model(box), mode, salt, &expected_[now_]};
    for (int i = 0; i < box.volume(); ++i) step(i);
  }

  template <class W>
  void step_by_launch(const W& where, Subject& subject, const Box& box, Mode mode) {
    const Step<Part> step{subject.part(box), mode, static_cast<unsigned>(random_()), sum(where)};
    const auto with = [&](const auto&... uses) { launch(where, box.volume(), step, uses...); };
    if (mode == Mode::read) with(kex::uses(kex::read(step.entries)));
    if (mode == Mode::read_write) with();
    if (mode == Mode::overwrite) with(kex::uses(kex::overwrite(step.entries)));
    step_model(subject, box, mode, step.salt);
  }

  /// Calls `meanwhile` with the access open.
  template <class W>
  void step_by_access(const W& where, Subject& subject, const Box& box, Mode mode,
                      const std::function<void()>& meanwhile) {
    const auto through = [&](const auto& access) {
      meanwhile();
      const Entries entries(const_cast<unsigned*>(access.data()), access.view().layout());
      const Step<Entries> step{entries, mode, static_cast<unsigned>(random_()), sum(where)};
      launch(where, box.volume(), step);
      step_model(subject, box, mode, step.salt);
    };
    const Part part = subject.part(box);
    if (mode == Mode::read) through(part.read(where));
    if (mode == Mode::read_write) through(part.read_write(where));
    if (mode == Mode::overwrite) through(part.overwrite(where));
  }

  void step(Subject& subject, const Box& box, Mode mode) {
    anywhere([&](const auto& where) {
      below(2) ? step_by_launch(where, subject, box, mode)
               : step_by_access(where, subject, box, mode, [] {});
    });
  }

  void step_within_an_access(Subject& subject) {
    const Box outer = any_box(subject.extents), inner = any_box(subject.extents);
    const Mode outer_mode = any_mode(), inner_mode = any_mode();
    const bool clash =
        outer.overlaps(inner) && (outer_mode != Mode::read || inner_mode != Mode::read);
    const auto meanwhile = [&] {
      try {
        step(subject, inner, inner_mode);
        EXPECT_FALSE(clash);
      } catch (const kex::AccessError& error) {
        EXPECT_TRUE(clash) << error.what();
        ++world_.conflicts;
      } catch (const kex::OutOfMemory&) {
        ++world_.refused;
      }
    };
    anywhere(
        [&](const auto& where) { step_by_access(where, subject, outer, outer_mode, meanwhile); });
  }

  void copy_between(Subject& to, Subject& from) {
    Extents common{};
    for (int d = 0; d < 3; ++d) common[d] = std::min(to.extents[d], from.extents[d]);
    const Box source = any_box(common), target{{}, source.size};
    kex::deep_copy(below(2) ? kex::AnySpace(kex::host) : kex::device, to.part(target),
                   from.part(source));
    const Entries in = from.model(source), out = to.model(target);
    // The target starts at the origin, so going up reads each entry before it is written.
    for_each(target, [&](int i, int j, int k) { out(i, j, k) = in(i, j, k); });
  }

  template <class F>
  static void for_each(const Box& box, const F& f) {
    for (int i = 0; i < box.size[0]; ++i) {
      for (int j = 0; j < box.size[1]; ++j) {
        for (int k = 0; k < box.size[2]; ++k) f(i, j, k);
      }
    }
  }

  void reshape(Subject& subject, int how) {
    const auto [n0, n1, n2] = any_extents();
    if (how == 0) {
      const int kind = below(16);
      const kex::ArrayOptions unified{.storage = kex::Storage::unified};
      subject.grid = Grid(kind < 4    ? world_.scarce
                          : kind == 4 ? unified
                                      : kex::ArrayOptions{},
                          "grid", n0, n1, n2);
    } else {
      how == 1 ? subject.grid.realloc(n0, n1, n2) : subject.grid.resize(n0, n1, n2);
    }
    subject.extents = {n0, n1, n2};
    const Box all{{}, {side, side, side}};
    for_each(all, [&, kept = subject.extents, model = subject.model(all)](int i, int j, int k) {
      if (how < 2 || i >= kept[0] || j >= kept[1] || k >= kept[2]) model(i, j, k) = 0;
    });
  }

  /// Makes more regions than an array keeps.
  void shred(Subject& subject) {
    for_each({{}, subject.extents}, [&](int i, int j, int k) {
      if ((i + j + k) % 2 == 0) step(subject, {{i, j, k}, {1, 1, 1}}, any_mode());
    });
  }

  void act() {
    Subject& subject = world_.subjects[below(8)];
    Subject& other = world_.subjects[below(8)];
    const int choice = below(1000);
    std::unique_lock first(subject.mutex, std::defer_lock), second(other.mutex, std::defer_lock);
    choice < 50 && &other != &subject ? std::lock(first, second) : first.lock();

    if (choice < 50) return copy_between(subject, other);
    if (choice < 700) return step(subject, any_box(subject.extents), any_mode());
    if (choice < 800) return step_within_an_access(subject);
    if (choice < 860) return reshape(subject, below(4));
    if (choice < 890) return subject.grid.evict();
    if (choice < 930) {
      return anywhere(
          [&](const auto& where) { subject.part(any_box(subject.extents)).prefetch(where); });
    }
    if (choice < 990) return stall(streams_[below(3)], 100'000);
    if (choice < 998) return streams_[below(3)].fence();
    if (below(4) > 0) return shred(subject);
    kex::release_cached_memory();
    std::exchange(streams_[0], new_stream()).fence();
  }

  World& world_;
  std::mt19937 random_;
  std::array<Late, 3> streams_{new_stream(), new_stream(), new_stream()};
  Kokkos::View<Sum*> on_device_;
  std::vector<Sum> on_host_, expected_;
  std::size_t now_ = 0;
};

int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text ? std::stoi(text) : otherwise;
}

class Model : public ManagedTest, public testing::WithParamInterface<int> {};

TEST_P(Model, AgreesWithPlainVectors) {
  const int threads = GetParam(), seed = setting("KEX_MODEL_SEED", 1);
  const int operations = setting("KEX_MODEL_OPERATIONS", 20'000);
  SCOPED_TRACE("KEX_MODEL_SEED=" + std::to_string(seed));
  World world;
  for (Subject& subject : world.subjects) subject.grid = Grid("grid", 0, 0, 0);
  kex::set_device_budget(5000);
  std::deque<Actor> actors;
  for (int t = 0; t < threads; ++t)
    actors.emplace_back(world, seed * 100 + t, operations / threads);
  {
    std::vector<std::jthread> running;
    running.reserve(actors.size());
    for (Actor& actor : actors) running.emplace_back([&actor] { actor.run(); });
  }
  for (const Actor& actor : actors) actor.verify();
  EXPECT_GT(world.refused, 0);
  EXPECT_GT(world.conflicts, 0);
  EXPECT_EQ(kex::statistics().evictions > 0, two_copies());
  for (Subject& subject : world.subjects) subject.grid = {};
  kex::release_cached_memory();
}

INSTANTIATE_TEST_SUITE_P(Threads, Model, testing::Values(1, 4), testing::PrintToStringParamName());

}  // namespace
