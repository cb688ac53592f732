// Thrust's random numbers, for host code. Its engines are the standard library's; its distributions draw other numbers.
#pragma once

#include <random>

#include "../mmgrade_thrust.h"

namespace mmgrade {

// Programs give each element an engine of its own, which discards as many numbers as its index. Thrust's takes
// logarithmic time for that, and the standard library's draws them all.
template <class Engine> struct Skipping : Engine {
    using Engine::Engine;
    void discard(unsigned long long count)
    {
        if (!count--) return;
        unsigned long long state = (*this)(), power = Engine::multiplier;  // its last number is its state
        for (; count; count /= 2, power = power * power % Engine::modulus)
            if (count % 2) state = state * power % Engine::modulus;
        this->seed(state);
    }
};

}  // namespace mmgrade

namespace thrust {
inline namespace random {

using minstd_rand = mmgrade::Skipping<std::minstd_rand>;
using minstd_rand0 = mmgrade::Skipping<std::minstd_rand0>;
using default_random_engine = minstd_rand;
using std::ranlux24, std::ranlux48;
using std::normal_distribution, std::uniform_int_distribution, std::uniform_real_distribution;

}  // namespace random
}  // namespace thrust
