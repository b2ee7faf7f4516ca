/* Preloaded, this makes an aarch64 CPU look like a Raspberry Pi 4. qemu has no such model. */
#include <asm/hwcap.h>
#include <elf.h>

extern unsigned long __getauxval(unsigned long key);

unsigned long getauxval(unsigned long key) {
    unsigned long value = __getauxval(key);
    if (key == AT_HWCAP) {
        value &= ~(HWCAP_AES | HWCAP_PMULL | HWCAP_SHA3);
    }
    return value;
}
