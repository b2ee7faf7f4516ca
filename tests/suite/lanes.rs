//! Each vector type against plain bytes, and its AES rounds against the `aes` crate.

use aes::hazmat;
use crypto_lanes::{
    AesRound, Backend, Block, BlockVector, ByteShuffle, NibbleShuffle, Simd, Vector, array_of,
    deinterleave, dispatch, interleave, verify_tag,
};
use test_support::{Placement, for_each_backend, make_array, make_bytes};

/// Runs `$check::<V>(simd)` for every width of every backend, and for the vector type `$other`.
macro_rules! for_each_vector {
    ($check:ident $(, $other:ident)?) => {{
        fn check_widths<S: Simd>(simd: S) {
            // On 32-bit Arm only Ascon has NEON code, and it needs no token.
            let expected =
                if cfg!(target_arch = "arm") { Backend::Soft } else { Backend::current() };
            assert_eq!(S::BACKEND, expected);
            $check::<S::V128>(simd);
            $check::<S::V256>(simd);
            $check::<S::V512>(simd);
            $($check::<S::$other>(simd);)?
        }
        for_each_backend(|| dispatch!(|simd| check_widths(simd)));
    }};
}

fn to_bytes<V: Vector>(vector: V) -> Vec<u8> {
    let mut bytes = vec![0; V::BYTES];
    vector.store(&mut bytes);
    bytes
}

#[test]
fn aes_rounds_match_the_aes_crate() {
    fn check<V: BlockVector>(simd: V::Simd) {
        type Step = fn(&mut aes::Block);
        let round: Step = |block| hazmat::cipher_round(block, &Default::default());
        let inv_round: Step = |block| hazmat::equiv_inv_cipher_round(block, &Default::default());
        let (mix, inv_mix): (Step, Step) = (hazmat::mix_columns, hazmat::inv_mix_columns);

        // Every byte value reaches the S-box.
        let every_byte: Vec<u8> = (0..=255).collect();
        for input in [every_byte, make_bytes(1, 512)].concat().chunks(V::BYTES) {
            let key = make_bytes(input[0].into(), V::BYTES);
            let (x, k) = (V::load(simd, input).to_aes(), V::load(simd, &key).to_aes());
            let pairs: [(V::AesRound, &[Step]); 9] = [
                (x.round(k), &[round]),
                ((x ^ k).round_after(simd, k) ^ k, &[round]),
                (x.last_round(k), &[round, inv_mix]),
                (x.inv_round(k), &[inv_round]),
                (x.inv_last_round(k), &[inv_round, mix]),
                (x.mix(k), &[mix]),
                (x.inv_mix() ^ k, &[inv_mix]),
                (x.both_rounds(k, x).0, &[round]),
                (x.both_rounds(x, k).1, &[round, inv_mix]),
            ];
            for (actual, steps) in pairs {
                let mut expected = input.to_vec();
                for block in aes::Block::slice_as_chunks_mut(&mut expected).0 {
                    steps.iter().for_each(|step| step(block));
                }
                expected.iter_mut().zip(&key).for_each(|(byte, key)| *byte ^= key);
                assert_eq!(to_bytes(V::from_aes(actual)), expected);
            }
        }
        let block: Block = make_array(2);
        assert_eq!(to_bytes(V::from_aes(AesRound::splat(simd, &block))), block.repeat(V::BLOCKS));
    }
    for_each_vector!(check);
}

#[test]
fn operators_match_u64() {
    fn apply_operators<V: Vector>(simd: V::Simd, a: &[u8], b: &[u8]) -> [Vec<u8>; 6] {
        let (a, b) = (V::load(simd, a), V::load(simd, b));
        [a ^ b, a & b, a | b, !a, a << 13, a >> 51].map(to_bytes)
    }
    fn check<V: Vector>(simd: V::Simd) {
        let (a, b) = (make_bytes(7, V::BYTES), make_bytes(8, V::BYTES));
        let results = apply_operators::<V>(simd, &a, &b);
        for offset in (0..V::BYTES).step_by(8) {
            let expected = apply_operators::<u64>(crypto_lanes::Soft, &a[offset..], &b[offset..]);
            assert_eq!(results.each_ref().map(|bytes| &bytes[offset..][..8]), expected);
        }
    }
    for_each_vector!(check, Widest);
}

#[test]
#[allow(dead_code, reason = "some targets have no byte shuffle")]
fn byte_shuffles_match_their_definitions() {
    fn assert_bytes<V: Vector>(vector: V, expected: impl Fn(usize) -> u8) {
        assert_eq!(to_bytes(vector), (0..V::BYTES).map(expected).collect::<Vec<_>>());
    }
    fn check_bytes<V: ByteShuffle>(simd: V::Simd) {
        let [a, b] = [9, 10].map(|seed| make_bytes(seed, V::BYTES));
        let (x, y) = (V::load(simd, &a), V::load(simd, &b));
        assert_bytes(V::broadcast(simd, a.first_chunk().unwrap()), |i| a[i % 16]);
        let indices = y & V::splat_u32(simd, 0x0f0f_0f0f);
        assert_bytes(x.shuffle(indices), |i| a[i / 16 * 16 + usize::from(b[i] % 16)]);
        assert_bytes(x.unpack_low_u8(y), |i| [&a, &b][i % 2][i / 16 * 16 + i % 16 / 2]);
        assert_bytes(x.unpack_high_u8(y), |i| [&a, &b][i % 2][i / 16 * 16 + i % 16 / 2 + 8]);
        for bit in 0..32 {
            let is_set = |i: usize| a[i / 4 * 4 + bit / 8] >> (bit % 8) & 1;
            assert_bytes(x.test_bit_u32(V::splat_u32(simd, 1 << bit)), |i| is_set(i) * 0xff);
        }
    }
    fn check_nibbles<S: Simd<Widest = V>, V: NibbleShuffle<Simd = S>>(simd: S) {
        check_bytes::<V>(simd);
        let bytes = [11, 12, 13, 14].map(|seed| make_bytes(seed, V::BYTES));
        let vectors = bytes.each_ref().map(|bytes| V::load(simd, bytes));
        let [x, y, z, _] = vectors;
        assert_bytes(x.shuffle_pair(y, z & V::splat_u32(simd, 0x1f1f_1f1f)), |i| {
            let index = usize::from(bytes[2][i] % 32);
            bytes[index / 16][i / 16 * 16 + index % 16]
        });
        let low_nibbles = V::splat_u32(simd, 0x0f0f_0f0f);
        assert_bytes((x & low_nibbles).pack_nibbles(y & low_nibbles), |i| {
            let source = &bytes[i % 16 / 8][i / 16 * 16 + i % 8 * 2..];
            source[0] << 4 | source[1] & 15
        });
        let make_mask = |b: usize| core::array::from_fn::<u8, 32, _>(|i| 1_u8 << ((i + b) % 8));
        let masks = array_of(|b| V::load(simd, &make_mask(b)));
        assert_bytes(V::collect_bits(vectors, masks), |i| {
            (0..4).map(|b| (bytes[b][i] >> ((i + b) % 8) & 1) << b).sum()
        });
    }
    for_each_backend(|| {
        dispatch!(|simd| match {
            Avx512 => check_bytes::<<crypto_lanes::Avx512 as Simd>::Widest>(simd),
            Avx2 | AesNi | Neon => check_nibbles(simd),
            _ => (),
        })
    });
}

#[test]
fn dispatch_takes_the_first_listed_backend_that_is_included() {
    fn get_backend<S: Simd>(_: S) -> Backend {
        S::BACKEND
    }
    for_each_backend(|| {
        let expected = match Backend::current() {
            Backend::Avx2 | Backend::Vaes256 | Backend::Avx512 => Backend::Avx2,
            Backend::NeonAes | Backend::NeonSha3 => Backend::NeonAes,
            _ => Backend::Soft,
        };
        let selected =
            dispatch!(|simd| match { Avx2 | NeonAes => get_backend(simd), _ => get_backend(simd) });
        assert_eq!(selected, expected);
    });
}

#[test]
fn partial_loads_and_stores_touch_only_their_bytes() {
    fn check<V: BlockVector>(simd: V::Simd) {
        let data = make_bytes(3, V::BYTES + 1);
        let whole = V::load(simd, &data);
        for len in 0..=V::BYTES {
            let padded = |fill| [&data[..len], &vec![fill; V::BYTES - len]].concat();
            for placement in [Placement::BeforeGuardPage, Placement::AfterGuardPage] {
                let mut bytes = placement.put(&data[..len]);
                assert_eq!(to_bytes(V::load_partial(simd, &bytes)), padded(0));
                whole.store_partial(&mut bytes);
            }
            assert_eq!(to_bytes(whole.mask_prefix(simd, len)), padded(0));

            let mut target = vec![0xaa; V::BYTES];
            whole.store_partial(&mut target[..len]);
            assert_eq!(target, padded(0xaa));

            let marked = (0..V::BYTES).map(|i| if i == len { 0x80 } else { 0 });
            assert!(marked.eq(to_bytes(V::make_padding_vector::<0x80>(simd, len))));
        }
    }
    for_each_vector!(check);
}

#[test]
fn words_and_blocks_are_in_lane_order() {
    fn check_transposition<V: BlockVector, const W: usize>(simd: V::Simd) {
        let data = make_bytes(4, W * V::BYTES);
        let rows: [V; W] = array_of(|i| V::load(simd, &data[i * V::BYTES..]));
        let columns = deinterleave(rows);
        for (word, column) in columns.into_iter().enumerate() {
            let expected = data.chunks(16).skip(word).step_by(W).collect::<Vec<_>>().concat();
            assert_eq!(to_bytes(column), expected);
            assert_eq!(to_bytes(V::gather(simd, |lane| &data[16 * (lane * W + word)..])), expected);
        }
        assert_eq!(interleave(columns).map(to_bytes).concat(), data);
    }
    fn check<V: BlockVector>(simd: V::Simd) {
        let data = make_bytes(5, V::BYTES);
        let words: Vec<u64> = data.as_chunks().0.iter().map(|w| u64::from_le_bytes(*w)).collect();
        let vector = V::from_words(simd, &words);
        assert_eq!(to_bytes(vector), data);
        assert!((0..words.len()).all(|i| vector.word(i) == words[i]));
        let zero = V::splat_u32(simd, 0);
        for (i, lane) in words.chunks(2).enumerate() {
            let get_lane = |vector: V| [vector.word(2 * i), vector.word(2 * i + 1)];
            assert_eq!(get_lane(vector.unpack_low_u64(zero)), [lane[0], 0]);
            assert_eq!(get_lane(zero.unpack_high_u64(vector)), [0, lane[1]]);
        }
        assert_eq!((vector.block(0) << 3).word(1), words[1] << 3);
        assert_eq!((vector.block(0) >> 5).word(0), words[0] >> 5);
        assert_eq!(vector.reduce_xor().word(1), words.chunks(2).fold(0, |sum, lane| sum ^ lane[1]));
        assert_eq!(to_bytes(V::splat_u32(simd, 0x0403_0201)), [1, 2, 3, 4].repeat(4 * V::BLOCKS));
        let indices = [13, 0xff, 0, 15, 7, 8, 8, 1, 0xff, 2, 14, 3, 9, 4, 12, 0xff];
        let shuffle = |lane: &[u8]| indices.map(|i| *lane.get(usize::from(i)).unwrap_or(&0));
        assert!(data.chunks(16).flat_map(shuffle).eq(to_bytes(vector.shuffle_bytes(&indices))));
        check_transposition::<V, 1>(simd);
        check_transposition::<V, 2>(simd);
        check_transposition::<V, 3>(simd);
        check_transposition::<V, 4>(simd);
        check_transposition::<V, 6>(simd);
        check_transposition::<V, 8>(simd);
    }
    for_each_vector!(check);
}

#[test]
fn verify_tag_accepts_only_equal_tags() {
    for len in [4, 8, 13, 16, 64] {
        let tag = make_bytes(6, len);
        assert!(verify_tag(&tag, &tag));
        assert!(!verify_tag(&tag, &tag[..len - 1]));
        for bit in 0..8 * len {
            let mut other = tag.clone();
            other[bit / 8] ^= 1 << (bit % 8);
            assert!(!verify_tag(&tag, &other));
        }
    }
}

/// The runs on emulated CPUs name the backend that they expect, so that none passes on a lower one.
#[test]
fn the_best_backend_is_selected() {
    assert_eq!(Some(Backend::current()), Backend::available().last());
    if let Ok(expected) = std::env::var("EXPECTED_BACKEND") {
        assert_eq!(crypto_lanes::backend(), expected);
    }
}
