//! The hash and the XOFs.

use ascon_neon::*;
use test_support::for_each_backend;

#[test]
fn output_is_independent_of_read_sizes() {
    fn check(xof: impl ExtendableOutput + Clone) {
        let whole = xof.clone().finalize_boxed(58);
        for_each_backend(|| {
            for reads in [&[1, 7, 0, 8, 9, 33][..], &[33, 9, 8, 7, 1], &[1; 58]] {
                let mut reader = xof.clone().finalize_xof();
                let output: Vec<u8> =
                    reads.iter().flat_map(|&len| reader.read_boxed(len)).collect();
                assert_eq!(*output, *whole);
            }
            assert!((0..18).all(|len| *xof.clone().finalize_boxed(len) == whole[..len]));
        });
    }
    check(AsconXof128::default().chain(b"message"));
    check(AsconCxof128::try_new_customized(b"purpose").unwrap());
}

#[test]
fn a_customization_has_at_most_256_bytes() {
    assert!(AsconCxof128::try_new_customized(&[0xff; 256]).is_ok());
    let error = AsconCxof128::try_new_customized(&[0xff; 257]).unwrap_err();
    assert_eq!(error, InvalidCustomizationError);
}
