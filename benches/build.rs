//! Compiles the wrapper of Intel's library, whose interface is C macros.

fn main() {
    println!("cargo::rerun-if-changed=src/baselines/intel.c");
    #[cfg(feature = "intel")]
    {
        cc::Build::new().file("src/baselines/intel.c").compile("intel");
        println!("cargo::rustc-link-lib=IPSec_MB");
    }
}
