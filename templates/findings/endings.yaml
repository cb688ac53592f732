# Why the runtime stopped a program, by `Ending.cause`. Each is a phrase that another sentence takes in.

# Limits that the program passed.
cpu-time: "{{ ending.amount | round | int }} s of CPU time"
idle-time: "{{ ending.amount | round | int }} s asleep or waiting"
device-time: "{{ ending.amount | number }} s of work on the device"
calls: more than {{ ending.amount | int | counted("CUDA call") }}
launches: more than {{ "{:,}".format(ending.amount | int) }} launches
kernel-arguments: more than {{ (ending.amount // 2**20) | int }} MiB of kernel arguments
output: more than {{ (ending.amount // 2**20) | int }} MiB of output
files: more than {{ (ending.amount // 2**20) | int }} MiB of files
threads: too many threads
modules: more than {{ ending.amount | int }} different kernels or modules
streams: too many streams that wait for one another

# What we cannot run.
unloadable: a program that could not be loaded
unknown-kernel: a launch of a kernel that the build did not find
missing-kernel: the kernel {{ ending.detail }}, which is not in the device code
parameter-sizes: parameters of {{ ending.detail }} whose sizes differ between the host and the device
memory: allocations of {{ "{:,}".format((ending.amount // 2**20) | int) }} MiB, which is more memory than this machine can spare for one program
mappings: managed or pinned memory beside {{ ending.amount | int | counted("other allocation") }}
functor-pointer: a Thrust functor that follows a device variable to a function or a string
lacking: "{{ ending.detail }}"
