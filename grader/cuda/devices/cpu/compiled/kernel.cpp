// A translated kernel. translation.py fills in the words that start with a dollar sign.
$constants
#include "primitives.h"
#include "memory.h"
#include "blocks.h"

struct Registers {
$kept
};

static u64 bytes_of_registers() { return sizeof(Registers); }

__attribute__((noinline))
static bool run_round(Core& __restrict core, Block& __restrict block, Registers* __restrict threads, u32 count) {
    const u64* const inputs = core.pass->inputs;
    for (u64 thread = 0; thread < count; ++thread) {
        Registers& kept = threads[thread];
        u32& state = block.state[thread];
$passing
        switch (state) {
$entries
            default: continue;
        }
$body
    }
    return true;
}
