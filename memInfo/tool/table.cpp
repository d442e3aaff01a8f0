#include <cmath>
#include <iomanip>
#include <sstream>

#include <kex/bytes.hpp>

#include "render.hpp"

namespace kex::tool {
namespace {

constexpr int name_width = 21;
constexpr int bar_width = 20;
constexpr int size_width = 13;

void heading(std::ostream& out, const char* first, const char* last) {
  out << '\n'
      << std::left << std::setw(name_width) << first << std::setw(bar_width + 7) << "not free"
      << std::right << std::setw(size_width) << "free" << std::setw(size_width) << "total" << "  "
      << last << '\n';
}

void row(std::ostream& out, const std::string& name, std::size_t free, std::size_t total,
         std::string_view remark) {
  const double used = total == 0 ? 1 : 1 - static_cast<double>(free) / static_cast<double>(total);
  std::string bar(static_cast<std::size_t>(std::lround(used * bar_width)), '#');
  bar.resize(bar_width, '.');
  out << std::left << std::setw(name_width) << name << '[' << bar << ']' << std::right
      << std::setw(4) << std::lround(used * 100) << '%' << std::setw(size_width)
      << format_bytes(free) << std::setw(size_width) << format_bytes(total) << "  " << remark
      << '\n';
}

std::string remark_on(const NumaNode& node) {
  std::string remark = node.local ? "near" : "far";
  if (node.gpu_memory) return remark + ", GPU memory";
  return node.usable ? remark : remark + ", not allowed";
}

}  // namespace

std::string as_table(const Snapshot& snapshot) {
  std::ostringstream out;
  out << "Memory on " << snapshot.hostname;
  if (!snapshot.rank.empty()) out << ", for task " << snapshot.rank;
  out << '\n';

  heading(out, "space", "limited by");
  for (const auto& [name, info, error] : snapshot.spaces) {
    if (info) {
      row(out, name, info->free, info->total, name_of(info->limited_by));
    } else {
      out << std::left << std::setw(name_width) << name << "unknown: " << error << '\n';
    }
  }

  if (!snapshot.nodes.empty()) heading(out, "NUMA node", "from this process's cores");
  for (const NumaNode& node : snapshot.nodes) {
    row(out, std::to_string(node.index), node.free, node.total, remark_on(node));
  }
  if (!snapshot.nodes_error.empty())
    out << "\nNUMA nodes unknown: " << snapshot.nodes_error << '\n';

  for (const SpaceReport& space : snapshot.spaces) {
    if (space.info) out << '\n' << space.name << ": " << *space.info << '\n';
  }
  return out.str();
}

}  // namespace kex::tool
