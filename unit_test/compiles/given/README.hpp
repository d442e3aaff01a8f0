#pragma once

#include <cstddef>

void load(float* values, std::size_t count);
void save(const float* values, std::size_t count);

#define GIVEN
