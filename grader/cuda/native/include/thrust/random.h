// Thrust's random numbers, for host code. Its engines are the standard library's; its distributions draw other numbers.
#pragma once

#include <random>

#include "../mmgrade_thrust.h"

namespace thrust {
inline namespace random {

using default_random_engine = std::minstd_rand;
using std::minstd_rand, std::minstd_rand0, std::ranlux24, std::ranlux48;
using std::normal_distribution, std::uniform_int_distribution, std::uniform_real_distribution;

}  // namespace random
}  // namespace thrust
