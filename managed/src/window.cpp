// Handles, shapes and slices.

#include <kex/error.hpp>

#include "array.hpp"

namespace kex::detail::inline managed {
namespace {

/// The box's dimensions in the order of the user's indices.
std::span<const unsigned char> axes_of(const Window& window) {
  return std::span(window.axes).first(window.rank);
}

std::string describe(const Cut& cut) {
  if (cut.kind == Cut::index) return "index " + std::to_string(cut.begin);
  return "range [" + std::to_string(cut.begin) + ", " + std::to_string(cut.end) + ")";
}

}  // namespace

Window& require_window(const char* call, Window* window) {
  if (window) return *window;
  throw AccessError(std::string(call) +
                    ": this ManagedArray has no array; assign one to it first. (Inside a launch, "
                    "use only its entries and its shape.)");
}

void require_alive(const char* call, const Array& array) {
  if (!array.retired) return;
  throw Error(std::string(call) + ": \"" + array.label +
              "\" is used after Kokkos::finalize; move this before that");
}

void retain(Window& window) noexcept { window.handles.fetch_add(1, std::memory_order_relaxed); }

void release(Window& window) noexcept {
  if (window.handles.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  Array* array = window.array;
  if (array == &window) {
    retire(*array);
    delete array;
  } else {
    delete &window;
    release(*array);
  }
}

Box box_of(const Window& window) {
  Box box = window.box;
  for (int d = 0; d < box.rank; ++d) {
    if (box.hi[d] == Window::to_the_end) box.hi[d] = window.array->whole.hi[d];
  }
  return box;
}

std::int64_t shape_window(const Window& window, const Box& box, Placement& placement) {
  const PerAxis strides = strides_of(window.array->whole);
  for (int r = 0; r < window.rank; ++r) {
    placement.extents[r] = box.extent(window.axes[r]);
    placement.strides[r] = strides[window.axes[r]];
  }
  return box.volume() == 0 ? 0 : offset_of(box, strides) * window.array->element_size;
}

std::int64_t extent_of(const Window& window, int r) noexcept {
  const std::scoped_lock lock(window.array->mutex);
  return box_of(window).extent(window.axes[r]);
}

std::int64_t stride_of(const Window& window, int r) noexcept {
  const std::scoped_lock lock(window.array->mutex);
  return strides_of(window.array->whole)[window.axes[r]];
}

std::string label_of(const Window* window) { return window ? window->array->label : ""; }

std::string describe(const Array& array, const Box& box) {
  std::string text;
  for (const int d : axes_of(array)) {
    text +=
        (text.empty() ? "[" : ", ") + std::to_string(box.lo[d]) + ':' + std::to_string(box.hi[d]);
  }
  return '"' + array.label + '"' + text + (text.empty() ? "" : "]");
}

Box checked_box(const char* call, const Array& array, const PerAxis& extents) {
  // Rank 0 is a box of one entry.
  Box box{.rank = std::max(array.rank, 1), .hi = {1}};
  for (int r = 0; r < array.rank; ++r) box.hi[array.axes[r]] = extents[r];
  std::int64_t room = std::numeric_limits<std::int64_t>::max() / 2 / array.element_size;
  for (const int d : axes_of(array)) {
    if (box.hi[d] < 0) {
      throw ShapeError(std::string(call) + ": " + describe(array, box) + " has a negative extent");
    }
    room /= std::max<std::int64_t>(box.hi[d], 1);
  }
  if (room == 0) {
    throw OutOfMemory(std::string(call) + ": the size of " + describe(array, box) + ", at " +
                      std::to_string(array.element_size) + " bytes an entry, overflows");
  }
  return box;
}

Window* slice_window(Window* parent, std::span<const Cut> cuts) {
  constexpr const char* call = "kex::ManagedArray::slice";
  Array& array = *require_window(call, parent).array;
  auto slice = std::make_unique<Window>();
  slice->array = &array;
  slice->box = parent->box;

  const std::scoped_lock lock(array.mutex);
  require_alive(call, array);
  const Box now = box_of(*parent);
  for (int r = 0; r < parent->rank; ++r) {
    const Cut& cut = cuts[r];
    const unsigned char d = parent->axes[r];
    if (cut.kind != Cut::index) slice->axes[slice->rank++] = d;
    if (cut.kind == Cut::all) continue;
    const bool inside = cut.kind == Cut::index ? cut.begin < now.extent(d)
                                               : cut.begin <= cut.end && cut.end <= now.extent(d);
    if (cut.begin < 0 || !inside) {
      throw ShapeError(std::string(call) + ": " + describe(cut) + " does not fit dimension " +
                       std::to_string(r) + " of " + describe(array, now) + ", whose extent is " +
                       std::to_string(now.extent(d)));
    }
    slice->box.lo[d] = now.lo[d] + cut.begin;
    slice->box.hi[d] = now.lo[d] + (cut.kind == Cut::index ? cut.begin + 1 : cut.end);
  }
  retain(array);
  return slice.release();
}

void require_same_extents(const char* call, const ArraySpec& first, const ArraySpec& second) {
  if (first.extents == second.extents) return;
  const auto shape = [](const ArraySpec& spec) {
    std::string text = spec.label.empty() ? "an unnamed array" : '"' + spec.label + '"';
    for (int r = 0; r < spec.rank; ++r) {
      text += (r == 0 ? " is " : " x ") + std::to_string(spec.extents[r]);
    }
    return text;
  };
  throw ShapeError(std::string(call) + ": " + shape(first) + ", but " + shape(second) +
                   "; resize or slice one, so that the extents agree");
}

}  // namespace kex::detail::inline managed
