# What the kernels are made of. <<name>> is one of that rule's forms, at random; deep down it is the first form.
# Expressions have no effects. A product that nothing is added to names its rounding, so that ptxas cannot fuse it.
leaves:
  slot: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]
  small: [1, 2, 3, 4, 5, 7, 8, 10, 13, 16, 24, 31]
  mode: [rn, rz, ru, rd]
  order: ["<", "<=", ">", ">=", "==", "!="]
  logic: ["&", "|", "^"]
  wrapping: ["+", "-", "*", "&", "|", "^"]
  dividing: ["/", "%"]
  extreme: [min, max]
  width: [32, 32, 16, 8, 2]
  narrow: [signed char, unsigned char, short, unsigned short]
  an-int: [s0, s1, i, id, "int(PICK(integers, <<small>>))", "(-<<small>>)", "primes[id % 8]", "int(shorts[u1 % 6])"]
  a-u32: [u0, u1, "u32(PICK(integers, <<small>>))", "<<small>>u", threadIdx.x, "0x80ff00f1u"]
  an-i64: [l0, "i64(PICK(integers, <<small>>))", "i64(s0)", "(-<<small>>LL)"]
  a-u64: [w0, "PICK(integers, <<small>>)", "u64(u1)", "0xfedcba9876543211ULL"]
  a-float: [f0, f1, "PICK(floats, <<small>>)", "__ldg(&PICK(floats, <<small>>))", "<<small>>.1f", "reals[u0 % 4]",
            "weights[id % 4]"]
  a-double: [d0, "PICK(doubles, <<small>>)", "PICK(doubles, <<small>>)", "<<small>>.3"]

expressions:
  bool:
    - (<<an-int>> <<order>> <<an-int>>)
    - (<<int>> <<order>> <<int>>)
    - (<<u32>> <<order>> <<u32>>)
    - (<<i64>> <<order>> <<i64>>)
    - (<<u64>> <<order>> <<u64>>)
    - (<<float>> <<order>> <<float>>)
    - (!(<<double>> <<order>> <<double>>))
    - (<<bool>> && <<bool>>)
    - (<<bool>> || !<<bool>>)
    - (<<bool>> != <<bool>>)
    - bool(<<u32>> & <<small>>)
    - bool(isnan(<<float>>))
    - bool(isfinite(<<double>>))
  int:
    - <<an-int>>
    - int(<<u32>>)
    - int(<<i64>>)
    - int((<<narrow>>)<<int>>)
    - (short(<<int>>) * (signed char)<<int>> - short(<<int>>))
    - int(short(<<int>>) <<dividing>> divisor(short(<<int>>)))
    - (<<int>> <<dividing>> divisor(<<int>>))
    - (<<int>> <<dividing>> <<small>>)
    - (<<int>> >> (<<u32>> & 31))
    - (<<int>> <<logic>> ~<<int>>)
    - <<extreme>>(<<int>>, <<int>>)
    - abs(<<int>> | 1)
    - "(<<bool>> ? <<int>> : <<int>>)"
    - __mulhi(<<int>>, <<int>>)
    - __mul24(<<int>>, <<int>>)
    - __rhadd(<<int>>, <<int>>)
    - __dp4a(<<int>>, <<int>>, <<int>>)
    - (__clz(<<int>>) + __ffsll(<<i64>>))
    - (__popcll(<<u64>>) - __clzll(<<i64>>))
    - __float2int_<<mode>>(<<float>>)
    - __double2int_<<mode>>(<<double>>)
    - int(within(<<float>>, 2e9f))
    - ilogbf(number(<<float>>))
  u32:
    - <<a-u32>>
    - u32(<<int>>)
    - u32(<<u64>> >> 32)
    - u32(<<bool>>)
    - (<<u32>> <<wrapping>> <<u32>>)
    - (<<u32>> * <<u32>> + <<u32>>)
    - (<<u32>> <<dividing>> divisor(<<u32>>))
    - (<<u32>> <<dividing>> <<small>>)
    - (<<u32>> << (<<u32>> & 31))
    - (<<u32>> >> <<small>> & 0x3ff)
    - <<extreme>>(<<u32>>, <<u32>>)
    - __umulhi(<<u32>>, <<u32>>)
    - __usad(<<u32>>, <<u32>>, <<u32>>)
    - __brev(<<u32>>)
    - __byte_perm(<<u32>>, <<u32>>, <<u32>> & 0x7777)
    - __funnelshift_l(<<u32>>, <<u32>>, <<u32>>)
    - __funnelshift_rc(<<u32>>, <<u32>>, <<u32>> % 40)
    - __float2uint_<<mode>>(<<float>>)
    - bits(<<float>>)
    - pair_mul(<<u32>>, <<u32>>)
    - descend(<<u32>>, <<u32>> % 4)
  i64:
    - <<an-i64>>
    - i64(<<u64>>)
    - (i64(<<int>>) * <<int>>)
    - (<<i64>> <<dividing>> divisor(<<i64>>))
    - (<<i64>> <<dividing>> <<small>>)
    - (<<i64>> >> (<<u32>> & 63))
    - <<extreme>>(<<i64>>, <<i64>>)
    - __mul64hi(<<i64>>, <<i64>>)
    - __float2ll_<<mode>>(<<float>>)
    - __double2ll_<<mode>>(<<double>>)
    - llroundf(within(<<float>>, 1e18f))
  u64:
    - <<a-u64>>
    - u64(<<i64>>)
    - (u64(<<u32>>) * <<u32>> + <<u64>>)
    - (<<u64>> <<wrapping>> <<u64>>)
    - (<<u64>> <<dividing>> divisor(<<u64>>))
    - (<<u64>> << (<<u32>> & 63))
    - (<<u64>> >> (<<u32>> & 63))
    - __umul64hi(<<u64>>, <<u64>>)
    - __brevll(<<u64>>)
    - __double2ull_<<mode>>(<<double>>)
  float:
    - <<a-float>>
    - (<<float>> + <<float>>)
    - (<<float>> - <<float>>)
    - (<<float>> / <<float>>)
    - fmaf(<<float>>, <<float>>, <<float>>)
    - __fadd_<<mode>>(<<float>>, <<float>>)
    - __fmul_<<mode>>(<<float>>, <<float>>)
    - __fdiv_<<mode>>(<<float>>, <<float>>)
    - __fmaf_<<mode>>(<<float>>, <<float>>, <<float>>)
    - __frcp_<<mode>>(<<float>>)
    - sqrtf(fabsf(<<float>>))
    - (-<<float>>)
    - f<<extreme>>f(<<float>>, <<float>>)
    - copysignf(<<float>>, number(<<float>>))
    - __saturatef(<<float>>)
    - "(<<bool>> ? <<float>> : <<float>>)"
    - <<whole>>f(<<float>>)
    - float(<<int>>)
    - float(<<double>>)
    - __uint2float_<<mode>>(<<u32>>)
    - __ll2float_<<mode>>(<<i64>>)
    - __double2float_<<mode>>(<<double>>)
    - from_half(<<half>>)
    - fmodf(within(<<float>>, 1e6f), <<small>>.7f)
    - <<polynomial>>f(<<float>>)
  double:
    - <<a-double>>
    - (<<double>> + <<double>>)
    - (<<double>> - <<double>>)
    - (<<double>> / <<double>>)
    - fma(<<double>>, <<double>>, <<double>>)
    - __dadd_<<mode>>(<<double>>, <<double>>)
    - __dmul_<<mode>>(<<double>>, <<double>>)
    - __fma_<<mode>>(<<double>>, <<double>>, <<double>>)
    - __dsqrt_<<mode>>(fabs(<<double>>))
    - f<<extreme>>(<<double>>, -<<double>>)
    - <<whole>>(<<double>>)
    - double(<<float>>)
    - double(<<int>>)
    - __ull2double_<<mode>>(<<u64>>)
    - exp(<<double>>)
    - sin(<<double>>)
  half:
    - to_half(<<a-float>>)
    - half_add(<<half>>, to_half(<<float>>))
    - half_fma(<<half>>, <<half>>, <<half>>)
  whole: [floor, ceil, trunc, rint, round]
  polynomial: [log, sin, cos, log1p]  # these use no approximate instruction

statements:
  assignment:
    - SET(<<slot>>, s0, <<int>>)
    - SET(<<slot>>, s1, <<int>>)
    - SET(<<slot>>, u0, <<u32>>)
    - SET(<<slot>>, u1, <<u32>>)
    - SET(<<slot>>, l0, <<i64>>)
    - SET(<<slot>>, w0, <<u64>>)
    - SET(<<slot>>, f0, <<float>>)
    - SET(<<slot>>, f1, <<float>>)
    - SET(<<slot>>, d0, <<double>>)
    - SET(<<slot>>, shorts[<<u32>> % 6], <<int>>)
    - SET(<<slot>>, reals[<<u32>> % 4], <<float>>)
  block:
    - <<assignment>>
    - <<statement>> <<assignment>>
  statement:
    - <<assignment>>
    - if (<<bool>>) { <<block>> } else { <<block>> }
    - if (<<bool>>) { <<block>> }
    - for (int i = 0, n = <<u32>> % 5; i < n; i++) { <<block>> }
    - for (int i = 0; i < 3; i++) { if (<<bool>>) continue; <<block>> if (<<bool>>) break; }
    - "{ int left = 4; do { <<block>> } while (--left && <<bool>>); }"
    - "switch (<<u32>> % 6) { case 0: <<assignment>> case 1: <<assignment>> break; case 4: break; default: <<block>> }"
    - for (int k = 0; k < <<small>>; k++) SET(<<slot>>, f0, f0 + PICK(floats, k) * PICK(floats, k + 1))
    - "{ float4 v = ((const float4*)in->floats)[<<u32>> % 64]; SET(<<slot>>, f1, v.x - v.y / v.w) f0 = v.z; }"

  # Atomics are on a thread's own word, or give the same total in any order.
  effect:
    - <<atomic>>
    - if (<<bool>>) { <<atomic>> <<assignment>> } else { <<atomic>> }
    - for (int i = 0; i < id % 3; i++) { <<atomic>> }
    - >-
      { Mixed m = reshape({char(s0), <<double>>, short(u0), {f0, f1, <<float>>}}, reals + id % 4, in, id);
      SET(<<slot>>, s0, m.c + m.s) SET(<<slot>>, d0, m.d) SET(<<slot>>, f0, m.f[u0 % 3]) }
  atomic:
    - atomicAdd(totals->narrow + <<u32>> % 2, <<int>> >> 10);
    - atomicMin(totals->narrow + 2, <<int>>); atomicMax((u32*)totals->narrow + 3, <<u32>>);
    - atomicXor(totals->narrow + 4, <<int>>); atomicOr(totals->narrow + 5, 1 << id % 29);
    - atomicInc((u32*)totals->narrow + 6, 37); atomicDec((u32*)totals->narrow + 7, 100);
    - atomicAdd(totals->wide, <<u64>>); atomicMax((i64*)totals->wide + 1, <<i64>>);
    - atomicAdd(&totals->single, float(<<int>> % 100)); atomicAdd(&totals->real, double(<<int>>));
    - SET(<<slot>>, u0, atomicExch(mine, <<u32>>))
    - SET(<<slot>>, u1, atomicCAS(mine, <<u32>> & 1, <<u32>>))
    - SET(<<slot>>, u1, atomicSub(mine, <<u32>>))

  # What every thread of a block must reach.
  together:
    - SET(<<slot>>, s0, __shfl_sync(ALL, <<int>>, <<u32>> % 32, <<width>>))
    - SET(<<slot>>, f0, __shfl_down_sync(ALL, <<float>>, <<small>>, <<width>>))
    - SET(<<slot>>, d0, __shfl_up_sync(ALL, <<double>>, <<small>>, <<width>>))
    - for (int k = 16; k; k /= 2) SET(<<slot>>, f1, f1 + __shfl_xor_sync(ALL, f1, k))
    - SET(<<slot>>, u0, __ballot_sync(ALL, <<bool>>))
    - SET(<<slot>>, s1, __any_sync(ALL, <<bool>>)) SET(<<slot>>, s0, __all_sync(ALL, <<bool>>))
    - SET(<<slot>>, u1, __match_any_sync(ALL, <<u32>> % 5))
    - >-
      { bool joins = <<bool>>; u32 mask = __ballot_sync(ALL, joins);
      if (joins) SET(<<slot>>, w0, __shfl_sync(mask, <<u64>>, __ffs(mask) - 1)) }
    - SET(<<slot>>, s0, __syncthreads_count(<<bool>>)) SET(<<slot>>, s1, __syncthreads_or(<<bool>>))
    - tile[t] = <<float>>; __syncthreads(); SET(<<slot>>, f0, tile[<<u32>> % threads]) __syncthreads();
    - tile[t] = <<float>>; __syncwarp(); SET(<<slot>>, f1, ((float2*)tile)[t / 2 ^ 5].y) __syncthreads();
    - bytes[t] = <<int>>; __syncthreads(); SET(<<slot>>, s1, bytes[threads - 1 - t]) __syncthreads();
    - >-
      dynamic[t] = <<double>>; __syncthreads();
      for (int k = 16; k; k /= 2) { if (t < k) dynamic[t] += dynamic[t + k]; __syncthreads(); }
      SET(<<slot>>, d0, dynamic[t % 4]) __syncthreads();
    - >-
      if (t < 4) counters[t] = t; __syncthreads(); atomicAdd(counters + <<u32>> % 4, <<u32>>); __syncthreads();
      SET(<<slot>>, u0, counters[t % 4]) __syncthreads();
    - for (int i = 0; i <= block; i++) { <<together>> <<statement>> }
    - if (block % 2) { <<together>> } else { <<statement>> <<together>> }

# The most that the CUDA programming guide lets each be wrong: in units in the last place, or else absolutely.
approximations:
  - {call: "expf(<<a-float>>)", ulps: 2}
  - {call: "exp2f(<<a-float>>)", ulps: 2}
  - {call: "exp10f(<<a-float>>)", ulps: 2}
  - {call: "powf(<<a-float>>, <<a-float>>)", ulps: 4}
  - {call: "tanf(<<a-float>>)", ulps: 4}
  - {call: "tanhf(<<a-float>>)", ulps: 2}
  - {call: "sinhf(<<a-float>>)", ulps: 3}
  - {call: "rsqrtf(<<a-float>>)", ulps: 2}
  - {call: "cbrtf(<<a-float>>)", ulps: 1}
  - {call: "asinf(<<a-float>>)", ulps: 2}
  - {call: "atan2f(<<a-float>>, <<a-float>>)", ulps: 3}
  - {call: "erff(<<a-float>>)", ulps: 2}
  - {call: "hypotf(<<a-float>>, <<a-float>>)", ulps: 3}
  - {call: "__fdividef(<<a-float>>, <<a-float>>)", ulps: 2}
  - {call: "__expf(within(<<a-float>>, 8.0f))", ulps: 11}
  - {call: "__log2f(<<a-float>>)", ulps: 2, absolute: 2.38e-7}
  - {call: "__sinf(within(<<a-float>>, 3.14f))", absolute: 3.59e-7}
  - {call: "__cosf(within(<<a-float>>, 3.14f))", absolute: 4.18e-7}
  - {call: "log(<<a-double>>)", ulps: 1, double: true}
  - {call: "pow(<<a-double>>, <<a-double>>)", ulps: 2, double: true}
  - {call: "atan(<<a-double>>)", ulps: 2, double: true}
  - {call: "rsqrt(<<a-double>>)", ulps: 1, double: true}
