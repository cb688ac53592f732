// Host code only ever names the namespace. Kernels are compiled against the real header.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {

class thread_group;
class thread_block;
class coalesced_group;
class grid_group;
template <unsigned Size, class Parent = void> class thread_block_tile;
thread_block this_thread_block();
grid_group this_grid();
template <unsigned Size, class Parent> thread_block_tile<Size, Parent> tiled_partition(const Parent& parent);

}  // namespace cooperative_groups
