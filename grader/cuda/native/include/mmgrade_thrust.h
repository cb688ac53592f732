// Stands in for every header of Thrust. Its algorithms are the standard library's, and run on the host, to which the
// runtime lends device memory meanwhile. So a functor or a lambda may follow any device pointer that it holds.
#pragma once

#include <functional>
#include <numeric>
#include <tuple>

#include "mmgrade_thrust_memory.h"

namespace thrust {

struct device_policy : mmgrade::OnDevice { device_policy on(cudaStream_t) const { return {}; } };
struct host_policy {};
inline constexpr device_policy device{};
inline constexpr host_policy host{}, seq{};
namespace cuda { inline constexpr device_policy par{}, par_nosync{}; }

using std::divides, std::minus, std::modulus, std::multiplies, std::negate, std::plus;
using std::equal_to, std::greater, std::greater_equal, std::less, std::less_equal, std::not_equal_to;
using std::distance, std::get, std::make_pair, std::make_tuple, std::max, std::min, std::pair;
using std::swap, std::tie, std::tuple;
template <class T> struct maximum { T operator()(const T& a, const T& b) const { return a < b ? b : a; } };
template <class T> struct minimum { T operator()(const T& a, const T& b) const { return b < a ? b : a; } };
template <class T> struct square { T operator()(const T& a) const { return a * a; } };
template <class A, class R> struct unary_function { using argument_type = A; using result_type = R; };
template <class A, class B, class R> struct binary_function { using result_type = R; };

// Gives an iterator the types that the standard library asks for.
#define MMGRADE_YIELDS(...) \
    using reference = __VA_ARGS__; using value_type = std::decay_t<reference>; using pointer = void;

template <class T> struct counting_iterator : mmgrade::Steps<counting_iterator<T>, T> {
    MMGRADE_YIELDS(T)
    explicit counting_iterator(T first = T()) { this->at = first; }
    T operator*() const { return this->at; }
};

template <class T> struct constant_iterator : mmgrade::Steps<constant_iterator<T>, ptrdiff_t> {
    MMGRADE_YIELDS(T)
    T value;
    explicit constant_iterator(T value) : value(value) { this->at = 0; }
    T operator*() const { return value; }
};

template <class F, class I> struct transform_iterator : mmgrade::Steps<transform_iterator<F, I>, I> {
    MMGRADE_YIELDS(std::decay_t<std::invoke_result_t<F&, mmgrade::Value<I>>>)
    mutable F function;
    transform_iterator(I first, F function) : mmgrade::Steps<transform_iterator, I>{{}, first}, function(function) {}
    reference operator*() const { return function(mmgrade::Value<I>(*this->at)); }
};

template <class T> auto make_counting_iterator(T first) { return counting_iterator<T>(first); }
template <class T> auto make_constant_iterator(T value) { return constant_iterator<T>(value); }
template <class I, class F> auto make_transform_iterator(I first, F function)
{ return transform_iterator<F, I>(first, function); }

}  // namespace thrust

namespace mmgrade {

// The algorithms that the standard library lacks, or spells otherwise.
namespace plain {

using std::all_of, std::any_of, std::copy, std::copy_n, std::count, std::count_if, std::equal, std::fill, std::fill_n;
using std::for_each, std::for_each_n, std::generate, std::generate_n, std::inner_product, std::max_element;
using std::min_element, std::sort, std::transform;

template <class I, class T = Value<I>, class F = std::plus<T>> T reduce(I first, I last, T total = T(), F add = F())
{
    // By halves, as on a GPU. One after another, a long sum of floats would lose far more.
    if (last - first > 64) {
        const I middle = first + (last - first) / 2;
        return add(plain::reduce(first, middle, total, add), plain::reduce(middle + 1, last, T(*middle), add));
    }
    return std::accumulate(first, last, total, add);
}
template <class I, class U, class T, class F> T transform_reduce(I first, I last, U function, T total, F add)
{
    const thrust::transform_iterator start(first, function);
    return plain::reduce(start, start + (last - first), total, add);
}
template <class I, class F> void tabulate(I first, I last, F function)
{ for (ptrdiff_t i = 0; i < last - first; ++i) first[i] = function(i); }
template <class I, class T = Value<I>> void sequence(I first, I last, T start = 0, T step = 1)
{ plain::tabulate(first, last, [=](ptrdiff_t i) { return start + step * T(i); }); }

}  // namespace plain

template <class T> T unwrapped(T argument) { return argument; }
template <class T> T* unwrapped(thrust::device_ptr<T> pointer) { return pointer.get(); }

template <class T>
constexpr bool is_policy = std::is_same_v<T, thrust::device_policy> || std::is_same_v<T, thrust::host_policy>;
template <class T> using IfStartsAlgorithm = Value<std::conditional_t<is_policy<T>, char*, T>>;

// Lends device memory to the host for as long as it lives.
struct Loan {
    const char* algorithm;  // null if nothing is borrowed
    Loan(const char* name, bool is_needed) : algorithm(is_needed && !is_lent ? name : nullptr)
    { if (algorithm) mmgrade_tell("lend", ""), is_lent = true; }
    ~Loan() noexcept(false) { if (algorithm) is_lent = false, or_throw(mmgrade_tell("thrust", algorithm)); }
};

template <class F, class First, class... Rest> auto run(const char* name, F algorithm, First first, Rest... rest)
{
    const Loan loan(name, (std::is_base_of_v<OnDevice, First> || ... || std::is_base_of_v<OnDevice, Rest>));
    auto call = [&] {
        if constexpr (is_policy<First>) return algorithm(unwrapped(rest)...);
        else return algorithm(unwrapped(first), unwrapped(rest)...);
    };
    using Wrapped = thrust::device_ptr<std::remove_pointer_t<decltype(call())>>;
    constexpr bool was_given = (std::is_same_v<Wrapped, First> || ... || std::is_same_v<Wrapped, Rest>);
    if constexpr (std::is_pointer_v<decltype(call())> && was_given) return Wrapped(call());
    else return call();
}

}  // namespace mmgrade

namespace thrust {

// Each takes a policy, a range, or an iterator and a count. A student's own function of the same name is left alone.
#define MMGRADE_ALGORITHM(name)                                                                                        \
    template <class First, class Second, class... Rest, class = mmgrade::IfStartsAlgorithm<First>,                     \
              class = std::enable_if_t<std::is_same_v<First, Second> || mmgrade::is_policy<First> ||                   \
                                       #name[sizeof #name - 3] == '_' && #name[sizeof #name - 2] == 'n'>>              \
    auto name(First first, Second second, Rest... rest)                                                                \
    { return mmgrade::run(#name, [](auto... each) { return mmgrade::plain::name(each...); }, first, second, rest...); }
MMGRADE_ALGORITHM(all_of) MMGRADE_ALGORITHM(any_of) MMGRADE_ALGORITHM(copy) MMGRADE_ALGORITHM(count)
MMGRADE_ALGORITHM(count_if) MMGRADE_ALGORITHM(equal) MMGRADE_ALGORITHM(fill) MMGRADE_ALGORITHM(fill_n)
MMGRADE_ALGORITHM(for_each) MMGRADE_ALGORITHM(for_each_n) MMGRADE_ALGORITHM(generate) MMGRADE_ALGORITHM(generate_n)
MMGRADE_ALGORITHM(inner_product) MMGRADE_ALGORITHM(max_element) MMGRADE_ALGORITHM(min_element) MMGRADE_ALGORITHM(reduce)
MMGRADE_ALGORITHM(sequence) MMGRADE_ALGORITHM(sort) MMGRADE_ALGORITHM(tabulate) MMGRADE_ALGORITHM(transform)
MMGRADE_ALGORITHM(transform_reduce)

// A copy to or from a vector is a cudaMemcpy, as in Thrust, so that it is checked and reported as one.
template <class In, class T> device_ptr<T> copy(In first, In last, device_ptr<T> to)
{
    const size_t count = std::distance(first, last);
    if constexpr (std::is_convertible_v<In, device_ptr<const T>>)
        mmgrade::transfer(to.get(), first.get(), count * sizeof(T), cudaMemcpyDeviceToDevice);
    else if constexpr (std::is_base_of_v<mmgrade::OnDevice, In>)
        thrust::copy(device, first, last, to);
    else
        mmgrade::transfer(to.get(), std::vector<T>(first, last).data(), count * sizeof(T), cudaMemcpyHostToDevice);
    return to + count;
}

template <class T, class Out, class = std::enable_if_t<!std::is_base_of_v<mmgrade::OnDevice, Out>>>
Out copy(device_ptr<T> first, device_ptr<T> last, Out to)
{
    const host_vector<std::remove_const_t<T>> values(first, last);
    return std::copy(values.begin(), values.end(), to);
}

template <class In, class Out> Out copy_n(In first, ptrdiff_t count, Out to)
{ return thrust::copy(first, first + count, to); }

}  // namespace thrust
