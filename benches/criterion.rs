//! The table of cases under criterion. A group is one operation, with every algorithm and baseline.

use criterion::{BenchmarkId, Criterion, Throughput};
use std::{collections::BTreeMap, time::Duration};

fn main() {
    let cases = speed::build_cases();
    let mut groups = BTreeMap::<_, BTreeMap<_, _>>::new();
    for case in &cases {
        for &workload in &case.workloads {
            let operation = case.row_name(workload).split_off(case.algorithm.len() + 1);
            let group = groups.entry(operation).or_default();
            group.insert((workload.size, case.algorithm), (&case.subject, workload));
            for baseline in case.baselines.iter().filter(|baseline| baseline.kind != speed::OURS) {
                group.insert((workload.size, baseline.name), (baseline, workload));
            }
        }
    }
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600))
        .configure_from_args();
    for (operation, members) in groups {
        let mut group = criterion.benchmark_group(operation);
        for ((size, name), (subject, workload)) in members {
            let Some(mut benchmark) = subject.build_benchmark(workload) else { continue };
            // An iteration is a burst.
            let elements = workload.burst_len() as u64;
            let bytes = (workload.compute_mean(&|len| len) * elements as f64) as u64;
            group.throughput(Throughput::ElementsAndBytes { elements, bytes });
            group.bench_function(BenchmarkId::new(name, size), |bencher| {
                bencher.iter_custom(|burst_count| benchmark.time_bursts(burst_count as usize));
            });
        }
    }
    criterion.final_summary();
}
