#include <algorithm>

#include "render.hpp"

namespace kex::tool {
namespace {

/// The length of the UTF-8 character that starts `text`, or 0 if none does (RFC 3629).
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return 1;
  const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return 0;
  for (std::size_t i = 1; i < length; ++i) {
    const int least = i > 1 ? 0x80 : lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const int most = i > 1 ? 0xbf : lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte < least || byte > most) return 0;
  }
  return length;
}

std::string string(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    const auto byte = static_cast<unsigned char>(text.front());
    if (length == 0) {
      json += "\\ufffd";
    } else if (byte < 0x20) {
      json += byte < 0x10 ? "\\u000" : "\\u001";
      json += "0123456789abcdef"[byte % 16];
    } else {
      if (byte == '"' || byte == '\\') json += '\\';
      json += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return json + '"';
}

std::string string_or_null(std::string_view text) { return text.empty() ? "null" : string(text); }
std::string boolean(bool value) { return value ? "true" : "false"; }

template <class Range, class Format>
std::string joined(char open, const Range& items, Format format, char close) {
  std::string json(1, open);
  for (const auto& item : items) json.append(json.size() > 1 ? "," : "").append(format(item));
  return json + close;
}

template <class Range, class Format>
std::string array(const Range& items, Format format) {
  return joined('[', items, format, ']');
}

std::string object(std::initializer_list<std::pair<const char*, std::string>> members) {
  const auto format = [](const auto& member) { return string(member.first) + ':' + member.second; };
  return joined('{', members, format, '}');
}

std::string limit_json(const MemLimit& limit) {
  return object({{"kind", string(name_of(limit.kind))},
                 {"headroom", std::to_string(limit.headroom)},
                 {"capacity", std::to_string(limit.capacity)},
                 {"shared_by", string(name_of(limit.shared_by))},
                 {"id", string(limit.id)}});
}

std::string space_json(const SpaceReport& space) {
  if (!space.info) return object({{"name", string(space.name)}, {"error", string(space.error)}});
  const MemInfo& info = *space.info;
  return object({{"name", string(space.name)},
                 {"free", std::to_string(info.free)},
                 {"total", std::to_string(info.total)},
                 {"limited_by", string(name_of(info.limited_by))},
                 {"limits", array(info.limits, limit_json)},
                 {"device", info.device ? limit_json(*info.device) : "null"},
                 {"pool_unused", std::to_string(info.pool_unused)},
                 {"notes", array(info.notes, string)}});
}

std::string node_json(const NumaNode& node) {
  return object({{"index", std::to_string(node.index)},
                 {"free", std::to_string(node.free)},
                 {"total", std::to_string(node.total)},
                 {"usable", boolean(node.usable)},
                 {"local", boolean(node.local)},
                 {"gpu_memory", boolean(node.gpu_memory)}});
}

}  // namespace

std::string as_json(const Snapshot& snapshot) {
  return object({{"hostname", string(snapshot.hostname)},
                 {"task", string_or_null(snapshot.rank)},
                 {"spaces", array(snapshot.spaces, space_json)},
                 {"numa_nodes", array(snapshot.nodes, node_json)},
                 {"numa_error", string_or_null(snapshot.nodes_error)}}) +
         '\n';
}

}  // namespace kex::tool
