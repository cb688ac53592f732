// The same for the labs that use wb.h.
#include "plain.h"

#include <wb.h>
