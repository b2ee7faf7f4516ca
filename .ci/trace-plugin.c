/* A qemu plugin that counts the guest's instructions and hashes its control flow.
 *
 * `close(-0x7ace)` in the guest starts a count, and the next such call prints it. The hash of the
 * addresses of all executed translation blocks goes to standard error at exit. */
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

/* Debian does not ship qemu-plugin.h. These declarations are those of API version 1. */
typedef uint64_t u64;
struct tb;
typedef void on_syscall_fn(u64 id, unsigned cpu, int64_t number, u64, u64, u64, u64, u64, u64, u64, u64);
void qemu_plugin_register_vcpu_tb_trans_cb(u64 id, void (*)(u64 id, struct tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct tb *, void (*)(unsigned cpu, void *), int flags, void *);
void qemu_plugin_register_vcpu_syscall_cb(u64 id, on_syscall_fn *);
void qemu_plugin_register_atexit_cb(u64 id, void (*)(u64 id, void *), void *);
size_t qemu_plugin_tb_n_insns(const struct tb *);
u64 qemu_plugin_tb_vaddr(const struct tb *);
int qemu_plugin_version = 1;

static u64 instruction_count, address_hash;
static int is_counting;

/* `block` holds the address above 16 bits of instruction count. */
static void on_execute(unsigned cpu, void *block) {
    instruction_count += (uintptr_t)block & 0xffff;
    address_hash = (address_hash ^ address_hash >> 29 ^ (uintptr_t)block) * 0x9e3779b97f4a7c15;
}

static void on_translate(u64 id, struct tb *tb) {
    uintptr_t block = qemu_plugin_tb_vaddr(tb) << 16 | qemu_plugin_tb_n_insns(tb);
    qemu_plugin_register_vcpu_tb_exec_cb(tb, on_execute, 0, (void *)block);
}

static void on_syscall(u64 id, unsigned cpu, int64_t number, u64 a1, u64 a2, u64 a3, u64 a4, u64 a5,
                       u64 a6, u64 a7, u64 a8) {
    if ((int)a1 != -0x7ace) return;
    if (is_counting) dprintf(1, " %" PRIu64, instruction_count);
    is_counting = !is_counting;
    instruction_count = 0;
}

static void on_guest_exit(u64 id, void *unused) {
    dprintf(2, "control flow hash %016" PRIx64 "\n", address_hash);
}

int qemu_plugin_install(u64 id, const void *info, int argc, char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
    qemu_plugin_register_vcpu_syscall_cb(id, on_syscall);
    qemu_plugin_register_atexit_cb(id, on_guest_exit, NULL);
    return 0;
}
