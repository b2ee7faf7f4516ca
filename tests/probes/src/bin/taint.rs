//! Runs every probe on every backend under Valgrind, with key and data marked as undefined. Valgrind
//! then reports any branch or address that depends on them.
//!
//! With the argument `leak` it runs the leaky control instead, which Valgrind must report.

use crypto_lanes::{Backend, testing};
use std::hint::black_box;

const SECRET: usize = 0x4d43_0001;
const PUBLIC: usize = 0x4d43_0002;

/// Sends Valgrind a client request: a sequence of instructions that does nothing on a real CPU.
fn mark_memory(request: usize, bytes: &mut [u8]) {
    let arguments = [request, bytes.as_mut_ptr().expose_provenance(), bytes.len(), 0, 0, 0];
    // SAFETY: the rotations add up to 128 bits, so they change only the flags.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!(
            "rol rdi, 3; rol rdi, 13; rol rdi, 61; rol rdi, 51; xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") 0usize => _,
        );
    }
    black_box(arguments);
}

fn run_tainted(run: probes::ProbeFn) {
    for len in [0, 5, 33, 64, 100, 255, 1500, 9001] {
        let (mut key, mut data) = ([7; 32], vec![9; len]);
        mark_memory(SECRET, &mut key);
        mark_memory(SECRET, &mut data);
        run(&key, &mut data);
    }
}

fn main() {
    if std::env::args().any(|argument| argument == "leak") {
        return run_tainted(probes::LEAKY);
    }
    testing::on_declassify(|byte| mark_memory(PUBLIC, std::slice::from_mut(byte)));
    for backend in Backend::available() {
        testing::with_backend(backend, || {
            probes::for_each_probe(&mut |probe| run_tainted(probe.run))
        });
        println!("{}", backend.name());
    }
}
