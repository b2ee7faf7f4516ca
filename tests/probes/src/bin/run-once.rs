//! Runs the single calls of each algorithm named on the command line once, on a short input. For Miri.

fn main() {
    for name in std::env::args().skip(1) {
        let mut probe_count = 0;
        probes::for_each_probe(&mut |probe| {
            if probe.algorithm == name && probe.interface == probes::Interface::Single {
                (probe.run)(&[1; 32], &mut [2; 35]);
                probe_count += 1;
            }
        });
        assert_ne!(probe_count, 0, "the registry has no algorithm `{name}`");
        println!("{name} on {}", crypto_lanes::backend());
    }
}
