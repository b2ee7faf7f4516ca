use super::get_batch_blocks;
use crate::failure_modes::backends::assert_matches_model;
use test_support::*;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn a_message_past_the_limit_is_rejected_before_anything_is_written() {
    use aead::{AeadInOut, KeyInit, inout::InOutBuf};
    const LEN: usize = (1 << 36) - 31;
    let cipher = orthros::OrthrosGcm::new(&make_array(1));
    // Address space with no memory behind it. It is read-only, so that a write ends the test.
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: this asks for a new mapping, at an address of the kernel's choice.
    let start = unsafe { libc::mmap(std::ptr::null_mut(), LEN, libc::PROT_READ, flags, -1, 0) };
    assert_ne!(start, libc::MAP_FAILED);
    // SAFETY: the mapping has `LEN` bytes, and outlives each use.
    let buffer = || unsafe { InOutBuf::<u8>::from_raw(start.cast(), start.cast(), LEN) };
    assert!(cipher.encrypt_inout_detached(&make_array(2), &[], buffer()).is_err());
    assert!(cipher.decrypt_inout_detached(&make_array(2), &[], buffer(), &make_array(3)).is_err());
    // SAFETY: nothing refers to the mapping any more.
    unsafe { libc::munmap(start, LEN) };
}

#[test]
fn bitsliced_batches_match_the_model_and_release_nothing_after_a_bad_tag() {
    let gcm = select_algorithms(|a| a.info.name == "OrthrosGcm").next().unwrap();
    let batch_len = 16 * get_batch_blocks();
    let batch_lens = [batch_len - 1, batch_len, batch_len + 1, batch_len + 33, 2 * batch_len + 1];
    for len in [495, 496, 497, 576, 1500].into_iter().chain(batch_lens) {
        let mut input = make_input(gcm, len as u64, len % 50, len);
        if len % 2 == 1 {
            // With all ones, a carry out of the 32-bit counter would be detected.
            input.nonce.fill(0xff);
        }
        assert_matches_model(gcm, &input);
        let mut output = gcm.forward(&input);
        check_backward(gcm, &input, &output, true, Placement::Offset(0));
        output.tag[len % 16] ^= 1;
        check_backward(gcm, &input, &output, false, Placement::Offset(0));
    }
}
