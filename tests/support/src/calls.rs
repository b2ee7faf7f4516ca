//! Checks of single calls, in place and out of place.

use crate::{PlacedBuffer, Placement, for_each_backend};
use aead::inout::InOutBuf;
use conformance::{Algorithm, Input, Output};

/// The associated data, input and output of one call.
pub(crate) struct Buffers<'a> {
    original: &'a [u8],
    ad: PlacedBuffer,
    source: PlacedBuffer,
    /// `None` for an in-place call.
    destination: Option<PlacedBuffer>,
}

impl<'a> Buffers<'a> {
    pub(crate) fn new(ad: &[u8], input: &'a [u8], is_in_place: bool, placement: Placement) -> Self {
        let destination = (!is_in_place).then(|| placement.put(input));
        Self { original: input, ad: placement.put(ad), source: placement.put(input), destination }
    }

    /// Resets the buffers. A separate output starts non-zero, to detect a missing zeroization.
    pub(crate) fn load_arguments(&mut self) -> (&[u8], InOutBuf<'_, '_, u8>) {
        self.source.copy_from_slice(self.original);
        let Some(destination) = &mut self.destination else {
            return (&self.ad, (&mut *self.source).into());
        };
        destination.fill(0xaa);
        (&self.ad, InOutBuf::new(&self.source, destination).unwrap())
    }

    /// `expected` is `None` after a failed tag check, which must restore the ciphertext if the call
    /// is in place, and zero the output otherwise.
    pub(crate) fn assert_output(&self, algorithm: &Algorithm, expected: Option<&[u8]>) {
        let (name, len) = (algorithm.info.name, self.original.len());
        let in_place_body = expected.filter(|_| algorithm.has_body && self.destination.is_none());
        assert!(*self.source == *in_place_body.unwrap_or(self.original), "{name}: {len} bytes");
        if let Some(output) = self.destination.as_deref().filter(|_| algorithm.has_body) {
            assert!(output == expected.unwrap_or(&vec![0; len]), "{name}: {len} bytes, separate");
        }
    }
}

/// Checks that `input` maps to `expected`, with every argument at `at`.
pub fn check_forward(algorithm: &Algorithm, input: &Input, expected: &Output, at: Placement) {
    let [key, nonce] = [&input.key, &input.nonce].map(|bytes| at.put(bytes));
    for is_in_place in [true, false] {
        let mut buffers = Buffers::new(&input.ad, &input.message, is_in_place, at);
        for_each_backend(|| {
            let (ad, buffer) = buffers.load_arguments();
            let tag = algorithm.instantiate(&key).forward(&nonce, ad, buffer).unwrap();
            assert_eq!(tag, expected.tag, "{} bytes, {at:?}", input.message.len());
            buffers.assert_output(algorithm, Some(&expected.body));
        });
    }
}

/// Checks that `received` maps back to `input.message` if `is_valid`, and is rejected otherwise.
pub fn check_backward(
    algorithm: &Algorithm,
    input: &Input,
    received: &Output,
    is_valid: bool,
    placement: Placement,
) {
    let [key, nonce, tag] = [&input.key, &input.nonce, &received.tag].map(|b| placement.put(b));
    for is_in_place in [true, false] {
        let mut buffers = Buffers::new(&input.ad, &received.body, is_in_place, placement);
        for_each_backend(|| {
            let (ad, buffer) = buffers.load_arguments();
            let Some(accepted) = algorithm.instantiate(&key).backward(&nonce, ad, buffer, &tag)
            else {
                return assert!(!algorithm.authenticates);
            };
            assert_eq!(accepted, is_valid, "{} bytes, {placement:?}", received.body.len());
            buffers.assert_output(algorithm, is_valid.then_some(&input.message));
        });
    }
}
