use orthros::{Block, KeyInit, Mac, OrthrosCmac};

/// The tag of `b"b"` under the zero key.
const TAG: [u8; 16] = 0xea201f81_7e244c09_e94f2b20_4ac081bf_u128.to_be_bytes();

fn start_mac(message: &[u8]) -> OrthrosCmac {
    OrthrosCmac::new(&[0; 16].into()).chain_update(message)
}

#[test]
fn truncated_tags_have_8_to_16_bytes() {
    let padded = [[0; 16], TAG, [0; 16]].concat();
    for len in 0..=32 {
        let (left, right) = (&padded[16..][..len], &padded[32 - len..32]);
        let expected = (8..=16).contains(&len);
        assert_eq!(start_mac(b"b").verify_truncated_left(left).is_ok(), expected, "{len} bytes");
        assert_eq!(start_mac(b"b").verify_truncated_right(right).is_ok(), expected, "{len} bytes");
        assert_eq!(start_mac(b"b").verify_slice(left).is_ok(), len == 16, "{len} bytes");
    }
}

#[test]
fn every_byte_of_a_truncated_tag_is_checked() {
    for (len, index) in (8..=16).flat_map(|len| (0..len).map(move |index| (len, index))) {
        let (mut left, mut right) = (TAG[..len].to_vec(), TAG[16 - len..].to_vec());
        left[index] ^= 1;
        right[index] ^= 1;
        assert!(start_mac(b"b").verify_truncated_left(&left).is_err());
        assert!(start_mac(b"b").verify_truncated_right(&right).is_err());
    }
}

#[test]
fn a_failed_check_resets_the_state() {
    let assert_is_reset =
        |mac: OrthrosCmac| assert_eq!(mac.chain_update(b"b").finalize().into_bytes(), TAG);
    for len in [0, 1, 15, 16, 17] {
        let mut mac = start_mac(b"a");
        assert!(mac.verify_slice_reset(&vec![0; len]).is_err());
        assert_is_reset(mac);
    }
    let mut mac = start_mac(b"a");
    assert!(mac.verify_reset(&Block::default()).is_err());
    assert_is_reset(mac);
}
