#include "report.hpp"

#include <algorithm>
#include <array>
#include <ostream>

#include <kex/bytes.hpp>

namespace kex {
namespace {

struct LimitText {
  std::string_view name;
  std::string_view meaning;  ///< shown before the limit's id
};

LimitText text_of(Limit limit) {
  switch (limit) {
    case Limit::machine:
      return {"machine", "physical memory"};
    case Limit::cgroup:
      return {"cgroup", ""};
    case Limit::numa:
      return {"numa", "nodes "};
    case Limit::address_space:
      return {"address_space", "virtual memory, as by ulimit -v"};
    case Limit::data_segment:
      return {"data_segment", "ulimit -d"};
    case Limit::resident_set:
      return {"resident_set", "ulimit -m, for Slurm step "};
    case Limit::commit:
      return {"commit", "what the system will promise"};
    case Limit::job:
      return {"job", "job object"};
    case Limit::gpu:
      return {"gpu", ""};
  }
  return {"unknown", ""};
}

std::string line_of(std::string_view mark, const MemLimit& limit) {
  const auto padding = [](std::string_view text, std::size_t width) {
    return std::string(detail::minus(width, text.size()), ' ');
  };
  const auto [name, meaning] = text_of(limit.kind);
  const std::string headroom = format_bytes(limit.headroom);
  const std::string capacity = format_bytes(limit.capacity);
  std::string line = "\n  ";
  line.append(mark).append(name).append(padding(name, 13));
  line.append(padding(headroom, 12)).append(headroom).append(" free of");
  line.append(padding(capacity, 12)).append(capacity).append("  ");
  return line.append(meaning).append(limit.id);
}

}  // namespace

std::string_view name_of(Limit limit) { return text_of(limit).name; }

std::string_view name_of(SharedBy shared_by) {
  constexpr std::array names{"process", "node", "cgroup", "numa_nodes", "job", "gpu"};
  return names.at(static_cast<std::size_t>(shared_by));
}

std::ostream& operator<<(std::ostream& out, Limit limit) { return out << name_of(limit); }

std::ostream& operator<<(std::ostream& out, const MemInfo& info) {
  std::string text = format_bytes(info.free) + " free of " + format_bytes(info.total);
  text.append(", limited by ").append(name_of(info.limited_by));
  const auto binding = std::ranges::min_element(info.limits, {}, &MemLimit::headroom);
  for (const MemLimit& limit : info.limits)
    text += line_of(&limit == &*binding ? "* " : "  ", limit);
  if (info.device) text += line_of("  ", *info.device) + " (not a bound)";
  if (info.pool_unused > 0) {
    text += "\n  idle in the stream-ordered pool, and counted as used: " +
            format_bytes(info.pool_unused);
  }
  for (const std::string& note : info.notes) text += "\n  note: " + note;
  return out << text;
}

namespace detail {

void add_limit(MemInfo& info, MemLimit limit) {
  limit.headroom = std::min(limit.headroom, limit.capacity);
  const bool first = info.limits.empty();
  if (first || limit.headroom < info.free) {
    info.free = limit.headroom;
    info.limited_by = limit.kind;
  }
  if (first || limit.capacity < info.total) info.total = limit.capacity;
  info.limits.push_back(std::move(limit));
}

void cannot_know(const std::string& reason) { throw Error("kex::mem_info: " + reason); }

}  // namespace detail
}  // namespace kex
