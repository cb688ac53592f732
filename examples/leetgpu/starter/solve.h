// Older copies of the starter include this header. It needs to declare nothing.
