// The part of this header of Windows that programs use to keep their window open. Nothing waits for a key here.
#pragma once

static inline int getch() { return '\r'; }
static inline int _getch() { return '\r'; }
