use proptest::prelude::*;
use simpira::hazmat::RoundRange;
use simpira::*;
use test_support::*;

#[test]
fn words_stay_in_place_between_rounds() {
    let input: [u8; 128] = make_bytes(1, 128).try_into().unwrap();
    for (round, targets) in [(0, [1, 3, 5, 7]), (1, [0, 2, 4, 6])] {
        let mut states = [input];
        Simpira1024::permute_rounds(round..round + 1, &mut states).unwrap();
        let changed =
            (0..8).filter(|word| states[0][16 * word..][..16] != input[16 * word..][..16]);
        assert!(changed.eq(targets));
    }
}

#[test]
fn batches_match_single_calls_at_every_small_width() {
    let check = |(blocks, count, placement): (usize, usize, Placement)| {
        check_simpira_batch(16 * blocks, &make_bytes(blocks as u64, 16 * blocks * count), placement)
    };
    // 31 states use every group size, and the offsets vary the alignment of the transposed words.
    for blocks in apply_stride(1..=36) {
        check((blocks, 31, Placement::Offset(16 * (blocks / 2 % 4))));
        check((blocks, blocks % 19, Placement::BeforeGuardPage));
    }
    check_property(24, (1..80usize, 0..36usize, Placement::any()), check);
}

#[test]
fn backends_agree_on_wide_states() {
    check_property(8, (any::<u64>(), 5..600usize), |(seed, blocks)| {
        assert_backends_agree(|| {
            let mut state = make_bytes(seed, 16 * blocks);
            invert(&mut state).unwrap();
            state
        });
    });
}

#[test]
fn a_compile_time_width_equals_the_run_time_one() {
    fn check<const B: usize>() {
        let input = make_bytes(2, 3 * 16 * B);
        let mut expected = input.clone();
        permute_many(16 * B, &mut expected).unwrap();
        let mut states: Vec<[[u8; 16]; B]> = input.as_chunks().0.as_chunks().0.to_vec();
        Simpira::<B>::permute(&mut states[0]);
        Simpira::<B>::permute_many(&mut states[1..]);
        assert_eq!(states.as_flattened().as_flattened(), expected);
        Simpira::<B>::invert(&mut states[2]);
        Simpira::<B>::invert_many(&mut states[..2]);
        assert_eq!(states.as_flattened().as_flattened(), input);
    }
    check::<1>();
    check::<4>();
    check::<5>();
    check::<256>();
}

#[test]
fn a_bad_width_leaves_the_buffer_untouched() {
    for len in [0, 15, 17, MAX_WIDTH + 16] {
        let mut state = vec![7; len];
        assert_eq!([permute(&mut state), invert(&mut state)], [Err(InvalidWidth); 2]);
        assert_eq!(state, vec![7; len]);
    }
    for width in [0, 24, 64, usize::MAX] {
        let mut states = [7; 96];
        assert_eq!(permute_many(width, &mut states), Err(InvalidWidth));
        assert_eq!(invert_many(width, &mut states), Err(InvalidWidth));
        assert_eq!(states, [7; 96]);
    }
}
