// Runs blocks, one at a time on each core. A block's threads take turns: in a round, each runs until it comes to a
// barrier or goes round a loop. So neighbouring threads use neighbouring memory at about the same time.

// A thread's state is the basic block that it runs next, with one of these added if it must wait first.
enum : u32 { AT_WARP = 1 << 28, AT_BARRIER = 1 << 29, EXITED = 1 << 30 };
enum { WARP = 32 };

// A block that goes this long without storing to a new cell is left to the interpreter, which may call it endless.
constexpr i64 MOST_TURNS = 1 << 28, TURNS_A_ROUND = 8;

struct alignas(64) Block {
    u32 state[MOST_THREADS];
    u32 offered[MOST_THREADS], taken[MOST_THREADS];  // to a shuffle: while the warp gathers, and once it has
    u32 met[MOST_THREADS / WARP];                    // the lanes that were there
    u32 index[3];
};

INLINE u32 shuffled(const Block& block, u32 thread, u32 lane) {
    const bool was_there = block.met[thread / WARP] >> lane % WARP & 1;
    return block.taken[was_there ? thread - thread % WARP + lane % WARP : thread];
}

// The translated kernel supplies these: what eight threads keep between their turns, and a round.
// False is a failed check.
struct Registers;
static u64 bytes_of_registers();
static bool run_round(Core& __restrict core, Block& __restrict block, Registers* __restrict gangs, u32 count);

static u32 earliest(const u32* states, u32 count) {
    u32 least = EXITED;
    for (u32 thread = 0; thread < count; ++thread) least = minimum(least, states[thread]);
    return least;
}

// Lets go the lanes of each warp that wait at the earliest place.
static void release_warps(Block& block, u32 count) {
    for (u32 first = 0; first < count; first += WARP) {
        const u32 lanes = minimum<u32>(WARP, count - first), place = earliest(block.state + first, lanes);
        block.met[first / WARP] = 0;
        for (u32 thread = first; thread < first + lanes && place < AT_BARRIER; ++thread) {
            if (block.state[thread] != place) continue;
            block.state[thread] &= ~AT_WARP;
            block.taken[thread] = block.offered[thread];
            block.met[first / WARP] |= 1u << thread % WARP;
        }
    }
}

static bool run_block(Core& core, Block& block, Registers* gangs) {
    Pass& pass = *core.pass;
    const u32 count = pass.threads;
    block.index[0] = core.block % pass.grid[0];
    block.index[1] = core.block / pass.grid[0] % pass.grid[1];
    block.index[2] = core.block / pass.grid[0] / pass.grid[1];
    __builtin_memset(block.state, 0, count * sizeof(u32));
    core.undo_count = 0;
    for (i64 turns = 0; !__atomic_load_n(&pass.stopped, __ATOMIC_RELAXED); turns += count + TURNS_A_ROUND) {
        const u64 stored = core.undo_count;
        if (!run_round(core, block, gangs, count)) return false;
        if (core.undo_count > stored) turns = 0;
        if (turns > MOST_TURNS) return stop(pass, FAILED_OFTEN), false;
        const u32 least = earliest(block.state, count);
        if (least >= EXITED) return true;
        if (least >= AT_BARRIER) for (u32 thread = 0; thread < count; ++thread) block.state[thread] &= ~AT_BARRIER;
        else if (least >= AT_WARP) release_warps(block, count);
    }
    return false;
}

// Takes blocks from the pass until none is left. `scratch` holds the shared and local variables.
extern "C" void run_blocks(Core& core, u8* scratch, u64 scratch_bytes) {
    Pass& pass = *core.pass;
    Block block = {};
    for (u32& state : block.state) state = EXITED;
    void* memory = __builtin_calloc(MOST_THREADS / LANES + 1, bytes_of_registers() + 64);
    Registers* gangs = (Registers*)((u64(memory) + 63) / 64 * 64);
    while (!__atomic_load_n(&pass.stopped, __ATOMIC_RELAXED)) {
        core.block = __atomic_fetch_add(&pass.next_block, 1, __ATOMIC_RELAXED);
        if (core.block >= pass.end_block) break;
        __builtin_memset(scratch, 0, scratch_bytes);
        if (!memory || !run_block(core, block, gangs)) {
            take_back_block(core);
            const u64 earlier = __atomic_fetch_add(&pass.failures, 1, __ATOMIC_RELAXED);
            if (earlier < MOST_FAILURES) pass.failed[earlier] = core.block;
            if (earlier + 1 >= MOST_FAILURES) stop(pass, FAILED_OFTEN);
        }
        __atomic_fetch_add(&pass.blocks_done, 1, __ATOMIC_RELAXED);
    }
    __builtin_free(memory);
    __builtin_free(core.undo);
}
