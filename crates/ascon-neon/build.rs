//! Sets one `cfg` for each kind of kernel that the target has.

use std::env;

fn main() {
    let var = |name| env::var(name).unwrap_or_default();
    let arch = var("CARGO_CFG_TARGET_ARCH");

    println!("cargo::rerun-if-changed=build.rs");
    println!(
        "cargo::rustc-check-cfg=cfg(interleaved, armv7_neon, batch_backend, for_size, unoptimized)"
    );

    let has_64_bit_registers = var("CARGO_CFG_TARGET_POINTER_WIDTH") == "64"
        || ["wasm32", "x86_64", "aarch64"].contains(&arch.as_str());
    if !has_64_bit_registers {
        println!("cargo::rustc-cfg=interleaved");
    }
    // The targets on which `crypto_lanes` can report NEON.
    let can_detect_neon = ["linux", "android"].contains(&var("CARGO_CFG_TARGET_OS").as_str())
        || env::var_os("CARGO_CFG_ASSUME_NEON").is_some();
    let is_little_endian = var("CARGO_CFG_TARGET_ENDIAN") == "little";
    let has_armv7_neon = arch == "arm" && is_little_endian && can_detect_neon;
    if has_armv7_neon {
        println!("cargo::rustc-cfg=armv7_neon");
    }
    let has_feature =
        |name| var("CARGO_CFG_TARGET_FEATURE").split(',').any(|feature| feature == name);
    if has_armv7_neon
        || arch == "x86_64" && has_feature("sse2")
        || arch == "aarch64" && is_little_endian && has_feature("neon")
    {
        println!("cargo::rustc-cfg=batch_backend");
    }
    // Forced inlining costs flash at `s` and `z`, and a stack slot for every temporary at 0.
    match var("OPT_LEVEL").as_str() {
        "0" => println!("cargo::rustc-cfg=unoptimized"),
        "s" | "z" => println!("cargo::rustc-cfg=for_size"),
        _ => {}
    }
}
