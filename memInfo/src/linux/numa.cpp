#include "numa.hpp"

#include <algorithm>

namespace kex::detail {
namespace {

/// The most that a zone keeps from allocations that higher zones could serve.
std::optional<std::size_t> protection(std::string_view zone) {
  constexpr std::string_view key = "protection: (";
  const std::size_t start = zone.find(key);
  if (start == std::string_view::npos) return std::nullopt;
  zone.remove_prefix(start + key.size());
  std::string_view list = take_until(zone, ')');
  if (!zone.starts_with('\n')) return std::nullopt;
  std::size_t most = 0;
  while (!list.empty()) {
    const auto pages = to_number(take_until(list, ','));
    if (!pages) return std::nullopt;
    most = std::max(most, *pages);
    if (list.starts_with(' ')) list.remove_prefix(1);
  }
  return most;
}

/// Free pages and clean cache, less the kernel's reserve. Nodes have no MemAvailable.
std::optional<std::size_t> available_pages(std::string_view zone) {
  constexpr std::array<std::string_view, 3> credits{"pages free", "nr_zone_inactive_file",
                                                    "nr_zone_active_file"};
  constexpr std::array<std::string_view, 2> debits{"high", "nr_zone_write_pending"};
  const auto credit = sum_of_fields(zone, credits);
  const auto debit = sum_of_fields(zone, debits);
  const auto kept = protection(zone);
  if (!credit || !debit || !kept) return std::nullopt;
  return minus(*credit, plus(*debit, *kept));
}

/// A kernel that initialises memory on demand counts it for the node before any zone has it.
void add_unzoned(NumaNode& node, Files& files) {
  const std::string index = std::to_string(node.index);
  const auto text = files.read("/sys/devices/system/node/node" + index, "/meminfo");
  if (!text) return;
  const auto total = kb_field(*text, "Node " + index + " MemTotal:");
  if (!total) cannot_know(files.problem());
  const std::size_t unzoned = minus(*total, node.total);
  node.free += unzoned;
  node.total += unzoned;
}

}  // namespace

NodeSet usable_nodes(const NodePolicy& policy) {
  NodeSet bound = policy.bound;
  if (policy.relative && policy.allowed.any()) {
    std::vector<std::size_t> allowed;
    for (std::size_t node = 0; node < bound.size(); ++node) {
      if (policy.allowed[node]) allowed.push_back(node);
    }
    bound.reset();
    for (std::size_t position = 0; position < bound.size(); ++position) {
      if (policy.bound[position]) bound.set(allowed[position % allowed.size()]);
    }
  }
  // The kernel ignores a binding that leaves no node.
  bound &= policy.allowed;
  return bound.any() ? bound : policy.allowed;
}

std::vector<NumaNode> read_nodes(Files& files, std::size_t page_size) {
  std::string_view text = files.read_table("/proc/zoneinfo").value_or("");
  std::vector<NumaNode> nodes;
  do {
    constexpr std::string_view heading = "Node ";
    if (!text.starts_with(heading)) cannot_know(files.problem());
    text.remove_prefix(heading.size());
    std::string_view zone = text.substr(0, text.find(heading));
    text.remove_prefix(zone.size());

    const auto index = to_number(take_until(zone, ','));
    const auto managed = field(zone, "managed");
    if (!index || *index >= NodeSet().size() || !managed) cannot_know(files.problem());
    if (*managed == 0) continue;
    const auto available = available_pages(zone);
    if (!available) cannot_know(files.problem());
    if (nodes.empty() || nodes.back().index != *index)
      nodes.push_back({.index = static_cast<unsigned>(*index)});
    NumaNode& node = nodes.back();
    node.free = plus(node.free, times(std::min(*available, *managed), page_size));
    node.total = plus(node.total, times(*managed, page_size));
  } while (!text.empty());
  for (NumaNode& node : nodes) add_unzoned(node, files);
  return nodes;
}

void add_numa_limit(MemInfo& info, Files& files, const NodeSet& usable, std::size_t page_size) {
  MemLimit limit{Limit::numa, 0, 0, SharedBy::numa_nodes, {}};
  std::size_t found = 0;
  for (const NumaNode& node : read_nodes(files, page_size)) {
    if (!usable[node.index]) continue;
    limit.headroom = plus(limit.headroom, node.free);
    limit.capacity = plus(limit.capacity, node.total);
    if (found++ > 0) limit.id += ',';
    limit.id += std::to_string(node.index);
  }
  if (found != usable.count()) cannot_know("/proc/zoneinfo lacks a node that this process may use");
  limit.headroom = touchable(limit.headroom);
  add_limit(info, std::move(limit));
}

}  // namespace kex::detail
