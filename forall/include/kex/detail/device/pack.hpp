#pragma once

#include <Kokkos_Core.hpp>
#include <bit>
#include <cstdint>
#include <cstring>

namespace kex::detail {

/// The widest load or store that a GPU thread has.
inline constexpr std::size_t pack_bytes = 16;

/// How many entries of each of T fit one pack.
template <class... T>
inline constexpr int pack_width =
    (std::has_single_bit(sizeof(T)) && ...)
        ? static_cast<int>(std::max(pack_bytes / std::max({sizeof(T)...}), std::size_t{1}))
        : 1;

/// The lanes [begin, end) of a pack that lie inside its row.
struct Lanes {
  int begin;
  int end;
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return end - begin; }
};

template <class T, int Width>
struct Values {
  T lane[Width];
};

/// Width entries of one array, as they were loaded. They are kept as whole words until they are
/// used, since a thread that unpacks one load cannot issue the next until it has arrived.
template <class T, int Width>
class alignas(sizeof(T) * Width) Pack {
 public:
  /// Loads a pack that lies inside its row, in one instruction if it can.
  KOKKOS_FORCEINLINE_FUNCTION void load_inner(const std::byte* first, std::int64_t step) {
    if (is_vector(first, step)) {
      *this = *reinterpret_cast<const Pack*>(first);
    } else {
      load_edge(first, step, {0, Width});
    }
  }

  /// `first` is where lane 0 would be. Lanes outside the row repeat the nearest one inside.
  KOKKOS_FORCEINLINE_FUNCTION void load_edge(const std::byte* first, std::int64_t step,
                                             Lanes lanes) {
    Values<T, Width> values;
    const std::byte* entry = first + lanes.begin * step;
    for (int lane = 0; lane < Width; ++lane) {
      values.lane[lane] = *reinterpret_cast<const T*>(entry);
      if (lane >= lanes.begin && lane + 1 < lanes.end) entry += step;
    }
    *this = Pack::of(values);
  }

  KOKKOS_FORCEINLINE_FUNCTION Values<T, Width> values() const {
    Values<T, Width> values;
    memcpy(static_cast<void*>(&values), words_, sizeof(words_));
    return values;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void store(const Values<T, Width>& values, std::byte* first,
                                                std::int64_t step, Lanes lanes) {
    if (lanes.count() == Width && is_vector(first, step)) {
      *reinterpret_cast<Pack*>(first) = Pack::of(values);
      return;
    }
    for (int lane = 0; lane < Width; ++lane) {
      if (lane >= lanes.begin && lane < lanes.end) *reinterpret_cast<T*>(first) = values.lane[lane];
      first += step;
    }
  }

 private:
  static constexpr std::size_t bytes = sizeof(T) * Width;
  using Word = std::conditional_t<bytes % 4 == 0, std::uint32_t, std::uint16_t>;

  KOKKOS_FORCEINLINE_FUNCTION static Pack of(const Values<T, Width>& values) {
    Pack pack;
    memcpy(pack.words_, &values, bytes);
    return pack;
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool is_vector(const std::byte* first, std::int64_t step) {
    return step == static_cast<std::int64_t>(sizeof(T)) &&
           reinterpret_cast<std::uintptr_t>(first) % bytes == 0;
  }

  Word words_[bytes / sizeof(Word)];
};

template <class T>
class Pack<T, 1> {
 public:
  KOKKOS_FORCEINLINE_FUNCTION void load_inner(const std::byte* first, std::int64_t) {
    values_.lane[0] = *reinterpret_cast<const T*>(first);
  }

  KOKKOS_FORCEINLINE_FUNCTION void load_edge(const std::byte*, std::int64_t, Lanes) {}

  KOKKOS_FORCEINLINE_FUNCTION Values<T, 1> values() const { return values_; }

  KOKKOS_FORCEINLINE_FUNCTION static void store(const Values<T, 1>& values, std::byte* first,
                                                std::int64_t, Lanes) {
    *reinterpret_cast<T*>(first) = values.lane[0];
  }

 private:
  Values<T, 1> values_;
};

}  // namespace kex::detail
