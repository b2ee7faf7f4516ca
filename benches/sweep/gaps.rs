//! The worst points of a series.

use serde::Serialize;
use speed::Axis;
use std::{fmt, ops::Range};

#[derive(Serialize)]
pub(crate) struct Point {
    pub(crate) size: usize,
    /// Per call.
    pub(crate) ns: f64,
    /// The fastest at this size, and its time divided by ours.
    pub(crate) baseline: String,
    pub(crate) ratio: f64,
}

#[derive(Serialize)]
pub(crate) struct Gaps {
    pub(crate) lowest_ratio: Extremum,
    /// The baseline at that size.
    pub(crate) baseline: String,
    pub(crate) median_ratio: f64,
    pub(crate) non_monotonic: Option<Extremum>,
    pub(crate) growth: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Extremum {
    pub(crate) value: f64,
    size: usize,
}

/// Messages of these sizes are long, yet fit the L2 cache.
const CACHED_SIZES: Range<usize> = 1 << 14..1 << 18;

impl Gaps {
    /// `points` are in ascending order of size. `None` if there are none.
    pub(crate) fn find(axis: Axis, points: &[Point]) -> Option<Self> {
        let mut ranked: Vec<_> = points.iter().collect();
        ranked.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));
        let (&lowest, last) = (ranked.first()?, points.last()?);

        let ns_per_byte = |point: &Point| point.ns / point.size as f64;
        let cached = points.iter().filter(|point| CACHED_SIZES.contains(&point.size));
        let cached_ns = cached.map(ns_per_byte).reduce(f64::min);
        Some(Self {
            lowest_ratio: Extremum { value: lowest.ratio, size: lowest.size },
            baseline: lowest.baseline.clone(),
            median_ratio: ranked[ranked.len() / 2].ratio,
            // Simpira's widths are different permutations, and some wider ones have fewer rounds.
            non_monotonic: find_non_monotonic(points).filter(|_| axis != Axis::Width),
            growth: cached_ns
                .filter(|_| last.size >= CACHED_SIZES.end)
                .map(|ns| ns_per_byte(last) / ns),
        })
    }
}

fn find_non_monotonic(points: &[Point]) -> Option<Extremum> {
    // Longer messages get too few samples to rule out an interruption.
    let cached_count = points.partition_point(|point| point.size < CACHED_SIZES.end);
    let (last, others) = points[..cached_count].split_last()?;
    let ratios_to_larger = others.iter().rev().scan(last.ns, |min_ns, point| {
        let value = point.ns / *min_ns;
        *min_ns = min_ns.min(point.ns);
        Some(Extremum { value, size: point.size })
    });
    ratios_to_larger.max_by(|a, b| a.value.total_cmp(&b.value))
}

impl fmt::Display for Extremum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} at {}", self.value, self.size)
    }
}

#[test]
fn each_gap_is_found_at_its_size() {
    let times = [(1, 10.0), (2, 30.0), (3, 40.0), (4, 20.0), (1 << 15, 1e3), (1 << 20, 64e3)];
    let points =
        times.map(|(size, ns)| Point { size, ns, baseline: String::new(), ratio: 20.0 / ns });
    let gaps = Gaps::find(Axis::Length, &points).unwrap();
    assert_eq!(gaps.non_monotonic, Some(Extremum { value: 2.0, size: 3 }));
    assert_eq!((gaps.lowest_ratio.size, gaps.growth), (1 << 20, Some(2.0)));
}
