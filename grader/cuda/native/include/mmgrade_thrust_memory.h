// Thrust's vectors, over cudaMalloc and cudaMemcpy, and the host's way to device memory.
#pragma once

#include <algorithm>
#include <functional>
#include <iostream>
#include <iterator>
#include <numeric>
#include <system_error>
#include <vector>

#include "cuda_runtime.h"

namespace thrust {
inline namespace system {
struct system_error : std::system_error { using std::system_error::system_error; };
}
}  // namespace thrust

namespace mmgrade {

inline bool is_lent;  // an algorithm is running, and the host can reach device memory

inline void or_throw(int error)
{
    if (error == cudaErrorMemoryAllocation) throw std::bad_alloc();
    if (error) throw thrust::system_error(error, std::generic_category(), cudaGetErrorString((cudaError_t)error));
}

inline void transfer(void* to, const void* from, size_t size, cudaMemcpyKind kind)
{
    if (is_lent) memmove(to, from, size);
    else if (size) or_throw(cudaMemcpy(to, from, size, kind));
}

// Lends device memory to the host for as long as it lives.
struct Loan {
    const char* algorithm;  // null if nothing is borrowed
    Loan(const char* name, bool is_needed) : algorithm(is_needed && !is_lent ? name : nullptr)
    { if (algorithm) mmgrade_tell("lend", ""), is_lent = true; }
    ~Loan() noexcept(false) { if (algorithm) is_lent = false, or_throw(mmgrade_tell("thrust", algorithm)); }
};

using std::sort;

}  // namespace mmgrade

namespace thrust {

template <class T> struct device_ptr;

template <class T> struct device_reference {
    using value_type = std::remove_const_t<T>;
    T* at;

    device_reference(T& cell) : at(&cell) {}
    operator value_type() const
    {
        if (mmgrade::is_lent) return *at;
        value_type value;
        return mmgrade::transfer(&value, at, sizeof(T), cudaMemcpyDeviceToHost), value;
    }
    device_reference operator=(const value_type& value) const
    { return mmgrade::transfer(at, &value, sizeof(T), cudaMemcpyHostToDevice), *this; }
    device_reference operator=(const device_reference& other) const { return *this = value_type(other); }
    device_ptr<T> operator&() const { return device_ptr<T>(at); }
#define MMGRADE_UPDATE(op) \
    device_reference operator op##=(const value_type& value) const { return *this = value_type(*this) op value; }
    MMGRADE_UPDATE(+) MMGRADE_UPDATE(-) MMGRADE_UPDATE(*) MMGRADE_UPDATE(/)
    friend std::ostream& operator<<(std::ostream& out, device_reference cell) { return out << value_type(cell); }
};

}  // namespace thrust

#include "mmgrade_thrust_shared.h"

namespace thrust {

template <class T> void device_free(device_ptr<T> pointer) { mmgrade::or_throw(cudaFree(pointer.get())); }
template <class T> device_ptr<T> device_malloc(size_t count)
{
    T* raw = nullptr;
    if (count) mmgrade::or_throw(cudaMalloc(&raw, count * sizeof(T)));
    return device_ptr<T>(raw);
}

template <class T> class device_vector;

template <class T> struct host_vector : std::vector<T> {
    using std::vector<T>::vector;
    host_vector() = default;
    template <class U> host_vector(const std::vector<U>& values) : std::vector<T>(values.begin(), values.end()) {}
    template <class U> host_vector(const device_vector<U>& values) : host_vector(values.begin(), values.end()) {}
    template <class U> host_vector(device_ptr<U> first, device_ptr<U> last)
    {
        std::vector<std::remove_const_t<U>> values(last - first);
        mmgrade::transfer(values.data(), first.get(), values.size() * sizeof(U), cudaMemcpyDeviceToHost);
        this->assign(values.begin(), values.end());
    }

    // As for a device_vector, an assignment that fits keeps the memory.
    template <class U> host_vector& operator=(const std::vector<U>& values)
    { return this->assign(values.begin(), values.end()), *this; }
    template <class U> host_vector& operator=(const device_vector<U>& values)
    { return *this = static_cast<const host_vector&>(host_vector(values)); }
};

template <class In, class T> device_ptr<T> copy(In first, In last, device_ptr<T> to);

template <class T> class device_vector {
    device_ptr<T> start;
    size_t length = 0, room = 0;

public:
    using value_type = T;
    using size_type = size_t;
    using iterator = device_ptr<T>;
    using const_iterator = device_ptr<const T>;

    device_vector() = default;
    explicit device_vector(size_t count, const T& value = T()) { resize(count, value); }
    template <class I, class = mmgrade::Value<I>> device_vector(I first, I last) { assign(first, last); }
    device_vector(std::initializer_list<T> values) { assign(values.begin(), values.end()); }
    template <class U> device_vector(const std::vector<U>& values) { assign(values.begin(), values.end()); }
    template <class U> device_vector(const device_vector<U>& other) { assign(other.begin(), other.end()); }
    device_vector(const device_vector& other) { assign(other.begin(), other.end()); }
    device_vector(device_vector&& other) noexcept { swap(other); }
    ~device_vector() { if (room) cudaFree(start.get()); }

    // An assignment that fits keeps the memory, and so any raw pointer to it.
    device_vector& operator=(const device_vector& other) { return assign(other.begin(), other.end()), *this; }
    device_vector& operator=(device_vector&& other) noexcept { return swap(other), *this; }
    template <class U> device_vector& operator=(const std::vector<U>& values)
    { return assign(values.begin(), values.end()), *this; }
    template <class U> device_vector& operator=(const device_vector<U>& other)
    { return assign(other.begin(), other.end()), *this; }
    template <class I, class = mmgrade::Value<I>> void assign(I first, I last)
    { clear(), reserve(std::distance(first, last)), length = thrust::copy(first, last, start) - start; }
    void assign(size_t count, const T& value) { clear(), resize(count, value); }

    void reserve(size_t count)
    {
        if (count <= room) return;
        device_vector larger;
        larger.start = device_malloc<T>(count), larger.room = count, larger.length = length;
        thrust::copy(begin(), end(), larger.start), swap(larger);
    }
    void resize(size_t count, const T& value = T())
    {
        reserve(count);
        const std::vector<T> added(count - std::min(count, length), value);
        thrust::copy(added.begin(), added.end(), end()), length = count;
    }
    void push_back(const T& value) { reserve(length < room ? 0 : 2 * length + 1), start[length++] = value; }
    void swap(device_vector& other)
    { std::swap(start, other.start), std::swap(length, other.length), std::swap(room, other.room); }
    void clear() { length = 0; }
    void shrink_to_fit() { device_vector(*this).swap(*this); }
    size_t size() const { return length; }
    size_t capacity() const { return room; }
    bool empty() const { return !length; }
#define MMGRADE_ACCESS(Iterator, qualifier)                          \
    Iterator data() qualifier { return start; }                      \
    Iterator begin() qualifier { return start; }                     \
    Iterator end() qualifier { return start + length; }              \
    auto operator[](size_t i) qualifier { return begin()[i]; }       \
    auto front() qualifier { return *begin(); }                      \
    auto back() qualifier { return end()[-1]; }
    MMGRADE_ACCESS(iterator, ) MMGRADE_ACCESS(const_iterator, const)
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }
    friend bool operator==(const device_vector& a, const device_vector& b)
    { return host_vector<T>(a) == host_vector<T>(b); }
    friend bool operator!=(const device_vector& a, const device_vector& b) { return !(a == b); }
};

}  // namespace thrust
