# An NVIDIA H100 80GB HBM3 (SXM). The limits are from the CUDA programming guide, for compute capability 9.0.
# The rest is what benchmarks/estimates/microbenchmarks.cu measured. Cycles are those of one SM.
name: H100
architecture: 90
sms: 132
megahertz: 1980

warps_per_sm: 64
blocks_per_sm: 32
registers_per_sm: 65536
shared_kib_per_sm: 228

# The cycles of one instruction for one warp. An SM starts four in each cycle.
instruction_cycles: 0.25
double_cycles: 0.59
integer_multiply_cycles: 0.5
tensor_cycles: {f16: 0.87, bf16: 0.87, tf32: 2.36, s8: 0.59, u8: 0.59}  # for 1,024 multiply-adds; bf16 is taken as f16

# Shared memory and L1 are one unit, which serves one wavefront in each cycle.
cache_lines_per_cycle: 4
l2_gigabytes_per_second: 7800
l2_store_cycles: 2.6  # for each sector
dram_gigabytes_per_second: 3170

shared_wait_cycles: 30
load_wait_cycles: 294  # for one load from L2
tile_wait_cycles: 420  # for a whole block's loads from L2, up to the barrier
block_start_cycles: 160
launch_microseconds: 5.8

# Times that overlap are added as (a^p + b^p)^(1/p). With p = 1 nothing overlaps, and with a large p everything does.
unit_overlap: 5  # two units that are equally busy took 1.15 times as long as one
wait_overlap: 2  # one block's waiting, against the work of the others

# cuBLAS 13's GEMM with TF32 off: its rate at 4,096 a side, and what each call takes besides. These were measured on an
# H200, which has the same SMs and clock.
cublas_teraflops: {float: 51, double: 62, half: 800, bfloat16: 800}  # bfloat16 is taken as half
cublas_microseconds: 20
