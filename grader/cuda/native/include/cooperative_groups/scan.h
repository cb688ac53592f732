// Only kernels use this header.
#pragma once

#include "../cooperative_groups.h"
