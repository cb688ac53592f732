// The parts of linux/seccomp.h that the headers of Linux 4.18, as on the RHEL 8 family, may lack.
// Only the headers are old: whether the running kernel has these features is found out by trying them.
#pragma once

#include <linux/seccomp.h>
#include <sys/ioctl.h>

#ifndef SECCOMP_RET_USER_NOTIF
#define SECCOMP_RET_USER_NOTIF 0x7fc00000U
#define SECCOMP_FILTER_FLAG_NEW_LISTENER (1UL << 3)

struct seccomp_notif {
    __u64 id;
    __u32 pid, flags;
    seccomp_data data;
};

struct seccomp_notif_resp {
    __u64 id;
    __s64 val;
    __s32 error;
    __u32 flags;
};

#define SECCOMP_IOCTL_NOTIF_RECV _IOWR('!', 0, seccomp_notif)
#define SECCOMP_IOCTL_NOTIF_SEND _IOWR('!', 1, seccomp_notif_resp)
#endif

#ifndef SECCOMP_USER_NOTIF_FLAG_CONTINUE
#define SECCOMP_USER_NOTIF_FLAG_CONTINUE (1UL << 0)
#endif
