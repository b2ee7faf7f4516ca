//! The reduced-round calls of Areion and Simpira.

use areion::hazmat::{InvalidRounds, RoundRange};
use test_support::{assert_backends_agree, make_bytes};

#[test]
fn round_ranges_compose() {
    check::<areion::Areion256, _>();
    check::<areion::Areion512, _>();
    check::<simpira::Simpira128, _>();
    check::<simpira::Simpira256, _>();
    check::<simpira::Simpira384, _>();
    check::<simpira::Simpira512, _>();
    check::<simpira::Simpira768, _>();
    check::<simpira::Simpira1024, _>();
}

fn check<P: RoundRange<State = [u8; N]>, const N: usize>() {
    let input = make_bytes(47, 47 * N).as_chunks::<N>().0.to_vec();
    let mut expected = input.clone();
    P::permute_many(&mut expected);
    for split in 0..=P::ROUNDS {
        let partial = assert_backends_agree(|| {
            let mut states = input.clone();
            P::permute_rounds(0..split, &mut states).unwrap();
            let partial = states.clone();
            P::permute_rounds(split..P::ROUNDS, &mut states).unwrap();
            assert_eq!(states, expected);
            P::invert_rounds(split..P::ROUNDS, &mut states).unwrap();
            assert_eq!(states, partial);
            P::invert_rounds(0..split, &mut states).unwrap();
            assert_eq!(states, input);
            partial
        });
        assert_eq!((partial == input, partial == expected), (split == 0, split == P::ROUNDS));
    }
    let mut states = input.clone();
    for (start, end) in [(0, P::ROUNDS + 1), (3, 2), (usize::MAX, usize::MAX)] {
        assert_eq!(P::permute_rounds(start..end, &mut states), Err(InvalidRounds));
        assert_eq!(P::invert_rounds(start..end, &mut states), Err(InvalidRounds));
    }
    assert_eq!(states, input);
}
