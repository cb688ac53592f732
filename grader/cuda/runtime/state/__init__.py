"""What CUDA remembers between calls: memory, streams, unfinished work, symbols, and the calls so far."""
