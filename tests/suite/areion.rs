use areion::digest::block_api::CoreProxy;
use areion::{Areion512Md, Areion512MdLen32, Digest};
use test_support::make_bytes;

#[test]
#[ignore = "hashes 512 MiB, which takes minutes without AES instructions"]
fn half_a_gibibyte_of_zeros() {
    fn check<D: Digest>(expected: &str) {
        let zeros = vec![0; 1 << 20];
        let hasher = (0..512).fold(D::new(), |hasher, _| hasher.chain_update(&zeros));
        assert_eq!(hex::encode(hasher.finalize()), expected);
    }
    check::<Areion512Md>("7bf2af9038d3cdf20df42f2736f4f69b477ae674914ef305dee4da4a416dda55");
    check::<Areion512MdLen32>("55f6da7657040e0513771559599dd87b677939817c99c5751ba0c30393a64d7d");
}

#[test]
fn the_block_level_core_resumes_and_resets() {
    let message = make_bytes(2, 100);
    let (mut core, buffer) = Areion512Md::new_with_prefix(&message[..45]).decompose();
    assert_eq!(buffer.get_data(), &message[32..45]);
    let resumed = Areion512Md::compose(core.clone(), buffer).chain_update(&message[45..]);
    assert_eq!(resumed.finalize(), Areion512Md::digest(&message));
    areion::digest::Reset::reset(&mut core);
    assert_eq!(Areion512Md::compose(core, Default::default()).finalize(), Areion512Md::digest([]));
}
