#include <random>

#include "fixture.hpp"

namespace {

using namespace kex;
using namespace kex::test;

/// Damage that a reader can notice. A changed digit would only be another valid file.
std::string damaged(std::string text, std::mt19937& random) {
  const std::size_t at = random() % text.size();
  const std::size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  constexpr std::string_view junk("x-:/\\. \n\0\xff", 10);
  switch (random() % 5) {
    case 0:
      return text.substr(0, at);
    case 1:
      return text.erase(start, text.find('\n', at) + 1 - start);
    case 2:
      return text.insert(at, 1, junk[random() % 4]);
    case 3:
      return text.insert(
          at, std::string(junk.substr(random() % junk.size())) + "999999999999999999999");
    default:
      for (char& c : text) c = static_cast<char>(random());
      return text;
  }
}

TEST(Damage, GivesAnErrorANoteOrNoMoreMemory) {
  std::mt19937 random(20240229);
  int errors = 0;
  int noted = 0;
  for (const auto layout : {slurm_v2, hybrid, docker_v1, docker_v2, kubernetes, systemd,
                            bound_to_a_node, strict_overcommit}) {
    Tree tree;
    layout(tree);
    const MemInfo intact = tree.query();
    for (const auto& [path, text] : std::map(tree.files)) {
      for (int trial = 0; trial < 40; ++trial) {
        const std::string bad = damaged(text, random);
        trial == 0 ? tree.erase(path) : tree.put(path, bad);
        try {
          const MemInfo info = tree.query();
          const bool stated = info.notes != intact.notes;
          noted += stated ? 1 : 0;
          ASSERT_TRUE(stated || (info.free > 0 && info.free <= intact.free))
              << path << (trial == 0 ? " is missing" : " holds\n" + bad) << '\n'
              << info;
        } catch (const Error& error) {
          ++errors;
          ASSERT_THAT(error.what(), testing::ContainsRegex("/(proc|sys)/"));
        }
      }
      tree.put(path, text);
    }
  }
  EXPECT_GT(errors, 100);
  EXPECT_GT(noted, 100);
}

}  // namespace
