#pragma once

#include <kex/entrywise.hpp>
#include <kex/forall.hpp>
#include <kex/managed.hpp>
#include <kex/mem_info.hpp>
