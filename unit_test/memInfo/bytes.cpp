#include <kex/bytes.hpp>

#include <cstdint>
#include <random>

#include <kex/error.hpp>

#include "support/spaces.hpp"

namespace {

constexpr std::size_t gib = std::size_t{1} << 30;

TEST(Bytes, ReadsWhatPeopleType) {
  const std::pair<const char*, std::size_t> cases[] = {{"0", 0},
                                                       {"0.0G", 0},
                                                       {"4096", 4096},
                                                       {"007", 7},
                                                       {"12 B", 12},
                                                       {"12 bytes", 12},
                                                       {"2G", 2 * gib},
                                                       {"2g", 2 * gib},
                                                       {"2 GiB", 2 * gib},
                                                       {" \t+2Gi \n", 2 * gib},
                                                       {"2 gibibytes", 2 * gib},
                                                       {"2gb", 2'000'000'000},
                                                       {"1.1 GB", 1'100'000'000},
                                                       {"3 Megabytes", 3'000'000},
                                                       {"1.5G", 3 * gib / 2},
                                                       {".5G", gib / 2},
                                                       {"2.G", 2 * gib},
                                                       {"512Mi", gib / 2},
                                                       {"1k", 1024},
                                                       {"1kB", 1000},
                                                       {"0.1K", 102},
                                                       {"1e9", 1'000'000'000},
                                                       {"2.5E+3", 2500},
                                                       {"1e3k", 1'024'000},
                                                       {"500e-3G", gib / 2},
                                                       {"2E", 2 * gib * gib},
                                                       {"1.000000000000000000000000001G", gib},
                                                       {"18446744073709551615", SIZE_MAX}};
  for (const auto& [text, bytes] : cases) EXPECT_EQ(kex::parse_bytes(text), bytes) << text;
}

TEST(Bytes, NamesTheCauseOfARefusal) {
  const std::pair<const char*, const char*> cases[] = {{"", "number"},
                                                       {"G", "number"},
                                                       {"nan", "number"},
                                                       {" -1G", "negative"},
                                                       {"1,500", "ambiguous"},
                                                       {"1,5G", "ambiguous"},
                                                       {"1.500", "whole number"},
                                                       {"1 500", "one decimal number"},
                                                       {"1.5.2G", "one decimal number"},
                                                       {"0x10", "one decimal number"},
                                                       {"2 gigs", "unknown unit 'gigs'"},
                                                       {"50%", "unknown unit '%'"},
                                                       {"18446744073709551616", "too large"},
                                                       {"16E", "too large"},
                                                       {"16.5EiB", "too large"},
                                                       {"1e20", "too large"},
                                                       {"1e99999999999", "too large"},
                                                       {"1e-9999K", "less than one byte"}};
  for (const auto& refused : cases) {
    EXPECT_THAT([&] { kex::parse_bytes(refused.first); },
                kex::test::throws<kex::Error>(refused.first, refused.second));
  }
}

TEST(Bytes, FormatsInBinaryUnits) {
  EXPECT_EQ(kex::format_bytes(0), "0 B");
  EXPECT_EQ(kex::format_bytes(1023), "1023 B");
  EXPECT_EQ(kex::format_bytes(1024), "1.00 KiB");
  EXPECT_EQ(kex::format_bytes(3 * gib / 2), "1.50 GiB");
  EXPECT_EQ(kex::format_bytes(gib - 1), "1023.99 MiB");
  EXPECT_EQ(kex::format_bytes(SIZE_MAX), "15.99 EiB");
}

TEST(Bytes, FormattedSizesReadBackNoLarger) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 10'000; ++trial) {
    const std::size_t bytes = random() >> (trial % 64);
    const std::size_t back = kex::parse_bytes(kex::format_bytes(bytes));
    ASSERT_LE(back, bytes);
    ASSERT_LE(bytes - back, bytes / 100 + 1);
  }
}

}  // namespace
