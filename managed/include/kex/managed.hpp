#pragma once

#include <kex/managed/access.hpp>
#include <kex/managed/array.hpp>
#include <kex/managed/borrow.hpp>
#include <kex/managed/deep_copy.hpp>
#include <kex/managed/memory.hpp>
#include <kex/managed/uses.hpp>
#include <kex/wait_for.hpp>
