// The same for code that uses C++ streams, which take g++ longer to read than all the rest.
#include "plain.h"

#include <fstream>
#include <iostream>
#include <sstream>
