// The student's end of the pipe to the runtime. The other end, with the protocol, is runtime/host/channel.py.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <initializer_list>

namespace mmgrade {

constexpr int MAX_WORDS = 24;

// Only the words that a call has lie in its frame, which is the one part of the stack that we cannot scrub.
using Words = std::initializer_list<uint64_t>;

// Opens the channel and catches crashes. `library` is the path that the student's code will be loaded from.
void connect(int requests, int commands, const char* library);

// Sends a request, obeys the runtime's commands, and returns its answer.
uint64_t request(const char* name, const Words& words, const void* payload = nullptr, size_t size = 0);

template <class... T> uint64_t send(const char* name, T... values)
{
    static_assert(sizeof...(T) <= MAX_WORDS);
    return request(name, {(uint64_t)values...});
}

// Zeroes the stack below the caller, so that a variable which the student never set reads the same on every run.
void scrub_stack();

}  // namespace mmgrade
