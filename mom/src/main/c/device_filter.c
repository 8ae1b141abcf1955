// Denies a cgroup v2 access to some devices. Version 2 has no control file for that: the kernel consults a BPF program,
// which is removed with the cgroup.
#include "shepherd.h"

#include <linux/bpf.h>
#include <stddef.h>
#include <sys/syscall.h>

enum { RETURN_VALUE = BPF_REG_0, REQUEST = BPF_REG_1, TYPE = BPF_REG_2, MAJOR = BPF_REG_3, MINOR = BPF_REG_4 };
enum { FIXED_INSTRUCTIONS = 7, INSTRUCTIONS_PER_DEVICE = 4, TYPE_BITS = 0xFFFF };

#define LOAD(to, member)                                                                                               \
    (struct bpf_insn) {                                                                                                \
        BPF_LDX | BPF_MEM | BPF_W, to, REQUEST, offsetof(struct bpf_cgroup_dev_ctx, member), 0                         \
    }

static struct bpf_insn step(int code, int reg, int skip, int value) {
    return (struct bpf_insn){.code = code, .dst_reg = reg, .off = skip, .imm = value};
}

// Builds a program that returns 0 (deny) for each of the character devices, given as major:minor, and 1 (allow) for
// anything else.
static int compile(char **devices, struct bpf_insn *program) {
    struct bpf_insn *next = program;
    *next++ = LOAD(TYPE, access_type);
    *next++ = step(BPF_ALU | BPF_AND | BPF_K, TYPE, 0, TYPE_BITS);
    *next++ = LOAD(MAJOR, major);
    *next++ = LOAD(MINOR, minor);
    *next++ = step(BPF_ALU64 | BPF_MOV | BPF_K, RETURN_VALUE, 0, 0);
    for (int major, minor; *devices && sscanf(*devices, "%d:%d", &major, &minor) == 2; devices++) {
        *next++ = step(BPF_JMP | BPF_JNE | BPF_K, TYPE, 3, BPF_DEVCG_DEV_CHAR);
        *next++ = step(BPF_JMP | BPF_JNE | BPF_K, MAJOR, 2, major);
        *next++ = step(BPF_JMP | BPF_JNE | BPF_K, MINOR, 1, minor);
        *next++ = step(BPF_JMP | BPF_EXIT, 0, 0, 0);
    }
    *next++ = step(BPF_ALU64 | BPF_MOV | BPF_K, RETURN_VALUE, 0, 1);
    *next++ = step(BPF_JMP | BPF_EXIT, 0, 0, 0);
    return next - program;
}

static int load(char **devices) {
    size_t count = 0;
    while (devices[count]) {
        count++;
    }
    struct bpf_insn program[FIXED_INSTRUCTIONS + count * INSTRUCTIONS_PER_DEVICE];
    union bpf_attr request;
    memset(&request, 0, sizeof request);
    request.prog_type = BPF_PROG_TYPE_CGROUP_DEVICE;
    request.insn_cnt = compile(devices, program);
    request.insns = (uintptr_t)program;
    request.license = (uintptr_t) "";
    return syscall(SYS_bpf, BPF_PROG_LOAD, &request, sizeof request);
}

// The programs attached to ancestor cgroups stay in force.
bool device_filter_attach(const char *cgroup, char **devices) {
    int program = load(devices);
    int target = program < 0 ? -1 : open(cgroup, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    union bpf_attr request;
    memset(&request, 0, sizeof request);
    request.target_fd = target;
    request.attach_bpf_fd = program;
    request.attach_type = BPF_CGROUP_DEVICE;
    request.attach_flags = BPF_F_ALLOW_MULTI;
    return target >= 0 && syscall(SYS_bpf, BPF_PROG_ATTACH, &request, sizeof request) == 0 && close(program) == 0 &&
           close(target) == 0;
}
