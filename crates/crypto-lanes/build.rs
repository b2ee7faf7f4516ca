//! Names the target's vector family and the optimisation goal, so that the source needs no
//! long `cfg` predicates.

use std::env;

fn main() {
    let var = |name| env::var(name).unwrap_or_default();
    let has = |feature| var("CARGO_CFG_TARGET_FEATURE").split(',').any(|f| f == feature);

    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(x86_vectors, arm_vectors, for_speed, for_size)");
    println!("cargo::rustc-check-cfg=cfg(assume_neon, std_detection)");

    // Soft-float targets lack these baseline features, and vector code crashes LLVM there.
    match var("CARGO_CFG_TARGET_ARCH").as_str() {
        "x86_64" if has("sse2") => println!("cargo::rustc-cfg=x86_vectors"),
        "aarch64" if has("neon") && var("CARGO_CFG_TARGET_ENDIAN") == "little" => {
            println!("cargo::rustc-cfg=arm_vectors");
            // `cpufeatures` detects only on Linux, Android and Apple's systems.
            if matches!(var("CARGO_CFG_TARGET_OS").as_str(), "windows" | "freebsd" | "openbsd") {
                println!("cargo::rustc-cfg=std_detection");
            }
        }
        _ => {}
    }
    match var("OPT_LEVEL").as_str() {
        "0" => {}
        "s" | "z" => println!("cargo::rustc-cfg=for_size"),
        _ => println!("cargo::rustc-cfg=for_speed"),
    }
}
