#pragma once

#define _DOUBLE_ double
