// The part of Thrust that kernels get too: functors, iterators, and algorithms that run on the calling thread.
// `std` is the host's library or CUDA's. Each side first declares `Loan`, `device_reference` and `mmgrade::sort`.
#ifndef MMGRADE_THRUST_SHARED
#define MMGRADE_THRUST_SHARED

namespace mmgrade {

struct OnDevice {};  // the base of every argument that makes an algorithm run on the device

// The arithmetic of an iterator whose only changing state is `at`.
template <class Self, class Position> struct Steps : OnDevice {
    using difference_type = ptrdiff_t;
    using iterator_category = std::random_access_iterator_tag;
    Position at;

    __device__ Self& operator+=(ptrdiff_t n) { return at += n, (Self&)*this; }
    __device__ Self& operator-=(ptrdiff_t n) { return *this += -n; }
    __device__ Self& operator++() { return *this += 1; }
    __device__ Self& operator--() { return *this += -1; }
    __device__ Self operator++(int) { return (*this += 1) - 1; }
    __device__ Self operator--(int) { return (*this -= 1) + 1; }
    __device__ Self operator+(ptrdiff_t n) const { return Self((const Self&)*this) += n; }
    __device__ Self operator-(ptrdiff_t n) const { return *this + -n; }
    __device__ decltype(auto) operator[](ptrdiff_t n) const { return *(*this + n); }
#define MMGRADE_BETWEEN(op, Result) \
    template <class S, class P> __device__ Result operator op(const Steps<S, P>& other) const { return at op other.at; }
    MMGRADE_BETWEEN(-, ptrdiff_t) MMGRADE_BETWEEN(==, bool) MMGRADE_BETWEEN(!=, bool)
    MMGRADE_BETWEEN(<, bool) MMGRADE_BETWEEN(>, bool) MMGRADE_BETWEEN(<=, bool) MMGRADE_BETWEEN(>=, bool)
};

template <class I> using Value = typename std::iterator_traits<I>::value_type;

}  // namespace mmgrade

namespace thrust {

struct device_policy : mmgrade::OnDevice { __device__ device_policy on(const void*) const { return {}; } };
struct host_policy {};
__device__ constexpr device_policy device{};
__device__ constexpr host_policy host{}, seq{};

using std::distance, std::make_pair, std::max, std::min, std::pair, std::swap;

// These are not those of `std`, since a kernel template's argument must have one name on both sides.
#define MMGRADE_FUNCTOR(name, Result, expression)                                                                      \
    template <class T = void> struct name                                                                              \
    { __device__ Result operator()(const T& a, const T& b) const { return expression; } };                             \
    template <> struct name<void>                                                                                      \
    { template <class A, class B> __device__ auto operator()(const A& a, const B& b) const { return expression; } };
MMGRADE_FUNCTOR(plus, T, a + b) MMGRADE_FUNCTOR(minus, T, a - b) MMGRADE_FUNCTOR(multiplies, T, a * b)
MMGRADE_FUNCTOR(divides, T, a / b) MMGRADE_FUNCTOR(modulus, T, a % b)
MMGRADE_FUNCTOR(maximum, T, a < b ? b : a) MMGRADE_FUNCTOR(minimum, T, b < a ? b : a)
MMGRADE_FUNCTOR(equal_to, bool, a == b) MMGRADE_FUNCTOR(not_equal_to, bool, a != b)
MMGRADE_FUNCTOR(less, bool, a < b) MMGRADE_FUNCTOR(less_equal, bool, a <= b)
MMGRADE_FUNCTOR(greater, bool, a > b) MMGRADE_FUNCTOR(greater_equal, bool, a >= b)
template <class T> struct negate { __device__ T operator()(const T& a) const { return -a; } };
template <class T> struct square { __device__ T operator()(const T& a) const { return a * a; } };
template <class A, class R> struct unary_function { using argument_type = A; using result_type = R; };
template <class A, class B, class R> struct binary_function { using result_type = R; };

// It is a vector's iterator too.
template <class T> struct device_ptr : mmgrade::Steps<device_ptr<T>, T*> {
    using value_type = std::remove_const_t<T>;
    using reference = device_reference<T>;
    using pointer = device_ptr;

    __device__ device_ptr(decltype(nullptr) = nullptr) { this->at = nullptr; }
    __device__ explicit device_ptr(T* raw) { this->at = raw; }
    template <class U, class = std::enable_if_t<std::is_convertible_v<U*, T*>>>
    __device__ device_ptr(device_ptr<U> other) { this->at = other.at; }
    __device__ T* get() const { return this->at; }
    __device__ reference operator*() const { return {*this->at}; }
    __device__ reference operator[](ptrdiff_t n) const { return {this->at[n]}; }
};

template <class T> __device__ device_ptr<T> device_pointer_cast(T* raw) { return device_ptr<T>(raw); }
template <class T> __device__ device_ptr<T> device_pointer_cast(device_ptr<T> pointer) { return pointer; }
template <class T> __device__ T* raw_pointer_cast(T* raw) { return raw; }
template <class T> __device__ T* raw_pointer_cast(device_ptr<T> pointer) { return pointer.get(); }

// Gives an iterator the types that the standard library asks for.
#define MMGRADE_YIELDS(...) \
    using reference = __VA_ARGS__; using value_type = std::decay_t<reference>; using pointer = void;

template <class T> struct counting_iterator : mmgrade::Steps<counting_iterator<T>, T> {
    MMGRADE_YIELDS(T)
    __device__ explicit counting_iterator(T first = T()) { this->at = first; }
    __device__ T operator*() const { return this->at; }
};

template <class T> struct constant_iterator : mmgrade::Steps<constant_iterator<T>, ptrdiff_t> {
    MMGRADE_YIELDS(T)
    T value;
    __device__ explicit constant_iterator(T value) : value(value) { this->at = 0; }
    __device__ T operator*() const { return value; }
};

template <class F, class I> struct transform_iterator : mmgrade::Steps<transform_iterator<F, I>, I> {
    MMGRADE_YIELDS(std::decay_t<std::invoke_result_t<F&, mmgrade::Value<I>>>)
    mutable F function;
    __device__ transform_iterator(I first, F function)
        : mmgrade::Steps<transform_iterator, I>{{}, first}, function(function) {}
    __device__ reference operator*() const { return function(mmgrade::Value<I>(*this->at)); }
};

template <class E, class I> struct permutation_iterator : mmgrade::Steps<permutation_iterator<E, I>, I> {
    using reference = typename std::iterator_traits<E>::reference;
    using value_type = mmgrade::Value<E>;
    using pointer = void;
    E elements;
    __device__ permutation_iterator(E elements, I indices)
        : mmgrade::Steps<permutation_iterator, I>{{}, indices}, elements(elements) {}
    __device__ reference operator*() const { return elements[mmgrade::Value<I>(*this->at)]; }
};

template <class T> __device__ auto make_counting_iterator(T first) { return counting_iterator<T>(first); }
template <class T> __device__ auto make_constant_iterator(T value) { return constant_iterator<T>(value); }
template <class I, class F> __device__ auto make_transform_iterator(I first, F function)
{ return transform_iterator<F, I>(first, function); }
template <class E, class I> __device__ auto make_permutation_iterator(E elements, I indices)
{ return permutation_iterator<E, I>(elements, indices); }

}  // namespace thrust

namespace mmgrade {

// The algorithms that the standard library lacks, or spells otherwise.
namespace plain {

using std::all_of, std::any_of, std::copy, std::count, std::count_if, std::equal, std::fill, std::fill_n;
using std::for_each, std::for_each_n, std::generate, std::generate_n, std::max_element, std::min_element;
using std::transform, mmgrade::sort;

template <class I, class T = Value<I>, class F = thrust::plus<T>>
__device__ T reduce(I first, I last, T total = T(), F add = F())
{
#ifndef __CUDACC_RTC__
    // By halves, as on a GPU. One after another, a long sum of floats would lose far more.
    if (last - first > 64) {
        const I middle = first + (last - first) / 2;
        return add(plain::reduce(first, middle, total, add), plain::reduce(middle + 1, last, T(*middle), add));
    }
#endif
    return std::accumulate(first, last, total, add);
}
template <class I, class U, class T, class F> __device__ T transform_reduce(I first, I last, U function, T total, F add)
{
    const auto start = thrust::make_transform_iterator(first, function);
    return plain::reduce(start, start + (last - first), total, add);
}
template <class I, class J, class T, class F = thrust::plus<T>, class G = thrust::multiplies<T>>
__device__ T inner_product(I first, I last, J other, T total, F add = F(), G multiply = G())
{
    const thrust::counting_iterator<ptrdiff_t> start;
    auto term = [&](ptrdiff_t i) { return multiply(Value<I>(first[i]), Value<J>(other[i])); };
    return plain::transform_reduce(start, start + (last - first), term, total, add);
}
template <class I, class F> __device__ void tabulate(I first, I last, F function)
{ for (ptrdiff_t i = 0; i < last - first; ++i) first[i] = function(i); }
template <class I, class T = Value<I>> __device__ void sequence(I first, I last, T start = 0, T step = 1)
{ plain::tabulate(first, last, [=](ptrdiff_t i) { return start + step * T(i); }); }

}  // namespace plain

template <class T> __device__ T unwrapped(T argument) { return argument; }
template <class T> __device__ T* unwrapped(thrust::device_ptr<T> pointer) { return pointer.get(); }

template <class T>
constexpr bool is_policy = std::is_same_v<T, thrust::device_policy> || std::is_same_v<T, thrust::host_policy>;
template <class T> using IfStartsAlgorithm = Value<std::conditional_t<is_policy<T>, char*, T>>;

template <class F, class First, class... Rest>
__device__ auto run(const char* name, F algorithm, First first, Rest... rest)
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
    struct mmgrade_##name                                                                                              \
    { template <class... T> __device__ auto operator()(T... each) const { return mmgrade::plain::name(each...); } };   \
    template <class First, class Second, class... Rest, class = mmgrade::IfStartsAlgorithm<First>,                     \
              class = std::enable_if_t<std::is_same_v<First, Second> || mmgrade::is_policy<First> ||                   \
                                       #name[sizeof #name - 3] == '_' && #name[sizeof #name - 2] == 'n'>>              \
    __device__ auto name(First first, Second second, Rest... rest)                                                     \
    { return mmgrade::run(#name, mmgrade_##name(), first, second, rest...); }
MMGRADE_ALGORITHM(all_of) MMGRADE_ALGORITHM(any_of) MMGRADE_ALGORITHM(copy) MMGRADE_ALGORITHM(count)
MMGRADE_ALGORITHM(count_if) MMGRADE_ALGORITHM(equal) MMGRADE_ALGORITHM(fill) MMGRADE_ALGORITHM(fill_n)
MMGRADE_ALGORITHM(for_each) MMGRADE_ALGORITHM(for_each_n) MMGRADE_ALGORITHM(generate) MMGRADE_ALGORITHM(generate_n)
MMGRADE_ALGORITHM(inner_product) MMGRADE_ALGORITHM(max_element) MMGRADE_ALGORITHM(min_element) MMGRADE_ALGORITHM(reduce)
MMGRADE_ALGORITHM(sequence) MMGRADE_ALGORITHM(sort) MMGRADE_ALGORITHM(tabulate) MMGRADE_ALGORITHM(transform)
MMGRADE_ALGORITHM(transform_reduce)

}  // namespace thrust

#endif
