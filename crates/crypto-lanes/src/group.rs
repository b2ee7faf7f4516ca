//! Splitting a count into groups whose size is a constant.
//!
//! A *group* is as many vectors as a kernel interleaves to keep the execution units busy. Its size
//! must be a constant for the vectors to stay in registers, so each size is a copy of the kernel.

/// Work on independent items, one in each lane of a vector.
pub trait GroupKernel {
    /// The items in one vector.
    const LANE_COUNT: usize;

    /// The vectors in a full group, from 1 to 10.
    const GROUP_SIZE: usize;

    /// Up to five ascending group sizes for the items that full groups leave. Those that are not
    /// below [`Self::GROUP_SIZE`] are ignored.
    const REMAINDER_SIZES: &'static [usize];

    /// Processes the `count` items from index `start` in `G` vectors.
    fn process_group<const G: usize>(&mut self, start: usize, count: usize);
}

/// Processes `item_count` items in full groups, and the remainder in the smallest groups that hold it.
///
/// So the last group may get fewer items than it has lanes.
///
/// # Panics
/// If there is a remainder, and the kernel has no size for it.
#[inline(always)]
pub fn for_each_group<K: GroupKernel>(kernel: &mut K, item_count: usize) {
    let (mut start, full_count) = (0, K::GROUP_SIZE * K::LANE_COUNT);
    while item_count - start >= full_count {
        // Two medium groups overlap better than a full one and a tiny one.
        let max_split_count = const { 2 * largest_remainder_size::<K>() * K::LANE_COUNT };
        if const { K::REMAINDER_SIZES.len() > 2 }
            && (full_count + 1..=max_split_count.min(full_count + 2 * K::LANE_COUNT))
                .contains(&(item_count - start))
        {
            break;
        }
        (const { select_group::<K>(K::GROUP_SIZE) })(kernel, start, full_count);
        start += full_count;
    }
    if const { remainder_size::<K>(0) == 0 } {
        return assert!(start == item_count);
    }
    while start < item_count {
        let count =
            (item_count - start).min(const { largest_remainder_size::<K>() * K::LANE_COUNT });
        macro_rules! try_sizes {
            ($($index:literal)*) => {$(
                if const { remainder_size::<K>($index) > 0 }
                    && count <= const { remainder_size::<K>($index) * K::LANE_COUNT }
                {
                    (const { select_group::<K>(remainder_size::<K>($index)) })(kernel, start, count);
                    start += count;
                    continue;
                }
            )*};
        }
        try_sizes!(0 1 2 3 4);
    }
}

/// `K::REMAINDER_SIZES[index]`, or 0 if that is missing or ignored. A size of 1 also counts where
/// it equals `K::GROUP_SIZE`, for a vector that is partly filled.
const fn remainder_size<K: GroupKernel>(index: usize) -> usize {
    assert!(K::REMAINDER_SIZES.len() <= 5);
    let size = if index < K::REMAINDER_SIZES.len() { K::REMAINDER_SIZES[index] } else { 0 };
    if size < K::GROUP_SIZE || index == 0 && size == 1 && K::LANE_COUNT > 1 { size } else { 0 }
}

const fn largest_remainder_size<K: GroupKernel>() -> usize {
    let mut index = 4;
    while index > 0 && remainder_size::<K>(index) == 0 {
        index -= 1;
    }
    remainder_size::<K>(index)
}

/// Returns `K::process_group::<size>`. Stable Rust cannot pass a computed constant, and with a chain
/// of `if const` the compiler would instantiate every size.
const fn select_group<K: GroupKernel>(size: usize) -> fn(&mut K, usize, usize) {
    macro_rules! match_size {
        ($($size:literal)*) => {
            match size {
                0 => |_, _, _| {},
                $($size => K::process_group::<$size>,)*
                _ => panic!("a group has at most 10 vectors"),
            }
        };
    }
    match_size!(1 2 3 4 5 6 7 8 9 10)
}
