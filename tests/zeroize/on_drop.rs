//! Drops each type that holds a secret in storage that the test owns, and inspects the storage.
//!
//! This is a package of its own, as another crate in the build could switch on a `zeroize` feature
//! that ours forgot. `--no-default-features --features NAME` builds one crate alone.

use std::mem::MaybeUninit;

/// Asserts that dropping a value leaves nothing that depends on its secrets. `construct` builds it from
/// bytes, which must change every secret and nothing else.
#[track_caller]
fn assert_zeroized<T>(construct: impl Fn(&[u8]) -> T) {
    let snapshots = [1, 2].map(|seed| {
        let secret: Vec<u8> = (0..384).map(|i: usize| (i * 7 + seed * 91) as u8).collect();
        let mut slot = MaybeUninit::new(construct(&secret));
        let address = std::hint::black_box(slot.as_mut_ptr());
        // SAFETY: the bytes are in `slot`. Reading them volatile keeps padding from being assumed.
        let snapshot =
            || (0..size_of::<T>()).map(|i| unsafe { address.cast::<u8>().add(i).read_volatile() });
        let before: Vec<u8> = snapshot().collect();
        // SAFETY: the value is initialised, and is not used again.
        unsafe { address.drop_in_place() };
        (before, snapshot().collect::<Vec<u8>>())
    });
    let [(before_1, after_1), (before_2, after_2)] = snapshots;
    assert_ne!(before_1, before_2, "the secret must reach the value");
    assert_ne!(before_1, after_1, "nothing was zeroized");
    // Padding may hold anything, but is shorter than the shortest secret.
    let differing: Vec<bool> = after_1.iter().zip(&after_2).map(|(a, b)| a != b).collect();
    assert!(differing.windows(8).all(|run| run.contains(&false)), "a secret survived");
}

/// The first bytes, as any array type.
fn take_prefix<K: for<'a> TryFrom<&'a [u8], Error: std::fmt::Debug>>(secret: &[u8]) -> K {
    secret[..size_of::<K>()].try_into().unwrap()
}

#[test]
#[should_panic = "a secret survived"]
fn control_with_an_omitted_field_fails() {
    struct Leaky([[u8; 16]; 2]);
    impl Drop for Leaky {
        fn drop(&mut self) {
            self.0[0] = [0; 16];
            std::hint::black_box(self);
        }
    }
    assert_zeroized(|secret| Leaky([take_prefix(secret); 2]));
}

#[cfg(feature = "areion")]
#[test]
fn areion() {
    use areion::{aead::consts::U32, digest::block_api::CoreProxy, *};
    assert_zeroized(|secret| Opp::<Areion256, U32, U32>::new(&take_prefix(secret)));
    assert_zeroized(|secret| Areion512Opp::new(&take_prefix(secret)));
    assert_zeroized(|secret| Areion256Otr::new(&take_prefix(secret)));
    assert_zeroized(|secret| Areion512Kwf::new(&take_prefix(secret)));
    assert_zeroized(|secret| Areion512Md::new_with_prefix(&secret[..63]));
    assert_zeroized(|secret| Areion512MdLen32::new_with_prefix(&secret[..63]));
    assert_zeroized(|secret| Areion512Md::new_with_prefix(&secret[..63]).decompose());
}

#[cfg(feature = "simpira")]
#[test]
fn simpira() {
    use simpira::*;
    assert_zeroized(|secret| Simpira256Opp::new(&take_prefix(secret)));
    assert_zeroized(|secret| Simpira256Otr::new(&take_prefix(secret)));
    assert_zeroized(|secret| Simpira512Kwf::new(&take_prefix(secret)));
    assert_zeroized(|secret| Simpira256Em::new(&take_prefix(secret)));
    assert_zeroized(|secret| SimpiraWide::new(&take_prefix(secret)));
    assert_zeroized(|secret| SimpiraAead::new(&take_prefix(secret)));
    assert_zeroized(|secret| Simpira512Md::new_with_prefix(&secret[..63]));
}

#[cfg(feature = "lemac")]
#[test]
fn lemac() {
    use lemac::hazmat::{LeMac0Variant, Uhf, UniversalHash};
    use lemac::{KeyInit, KeyIvInit, Mac, MacKey, MacStream, Variant, variant};
    fn check<V: Variant>() {
        assert_zeroized(|secret| MacKey::<V>::new(&take_prefix(secret)));
        let start = |key: &[u8]| MacStream::<V, MacKey<V>>::new(&take_prefix(key), &[0; 16].into());
        assert_zeroized(|secret| start(secret).chain_update(&secret[1..]));
        assert_zeroized(|secret| {
            let mut uhf = Uhf::<V>::new(&take_prefix(secret));
            uhf.update_padded(&secret[16..]);
            uhf
        });
    }
    check::<variant::LeMac>();
    check::<LeMac0Variant>();
    check::<variant::PetitMac>();
}

#[cfg(feature = "ascon-neon")]
#[test]
fn ascon() {
    use ascon_neon::{hazmat::DecryptInPieces, *};
    assert_zeroized(|secret| AsconAead128::new(&take_prefix(secret)));
    assert_zeroized(|secret| MaskedAsconAead128::new(&take_prefix(secret)));
    assert_zeroized(|secret| Ascon80pq::new(&take_prefix(secret)));

    let cipher = AsconAead128::new(&[1; 16].into());
    assert_zeroized(|secret| cipher.start(&take_prefix(secret)));
    assert_zeroized(|secret| cipher.start(&take_prefix(secret)).encryptor());
    assert_zeroized(|secret| cipher.start(&take_prefix(secret)).verifier());
    assert_zeroized(|secret| cipher.start(&take_prefix(secret)).decryptor());

    let customized = |secret: &[u8]| AsconCxof128::try_new_customized(&secret[..15]).unwrap();
    assert_zeroized(|secret| AsconHash256::new_with_prefix(&secret[..15]));
    assert_zeroized(|secret| AsconXof128::default().chain(&secret[..15]));
    assert_zeroized(customized);
    assert_zeroized(|secret| customized(secret).finalize_xof());
}

#[cfg(feature = "orthros")]
#[test]
fn orthros() {
    use orthros::*;
    assert_zeroized(|secret| Orthros::new(&take_prefix(secret)));
    assert_zeroized(|secret| OrthrosGcm::new(&take_prefix(secret)));
    assert_zeroized(|secret| OrthrosCmac::new(&take_prefix(secret)).chain_update(&secret[..31]));
    assert_zeroized(|secret| {
        let mut stream = OrthrosCtr::new(&take_prefix(secret), &Default::default());
        stream.apply_keystream(&mut [0]);
        stream
    });
}
