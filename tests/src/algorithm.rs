//! An algorithm as a function on byte strings, so that each failure mode needs only one test.
//!
//! An algorithm maps a message to a *body* of the same length, a *tag*, or both. A digest counts as
//! a tag, a tweak as a nonce, and a customization string as associated data.
#![allow(clippy::missing_panics_doc, reason = "a panic is a test failure")]

use aead::inout::InOutBuf;
use std::fmt::Debug;

/// The output length of an XOF, unless a test specifies another.
pub const XOF_LEN: usize = 58;

/// One registry entry, with the capabilities that its kind implies.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Algorithm {
    pub info: registry::Info,
    /// Returns `None` for a key of the wrong length.
    pub try_instantiate: fn(key: &[u8]) -> Option<Box<dyn Instance>>,
    pub key_len: usize,
    pub nonce_len: usize,
    pub max_ad_len: usize,
    /// Whether a message of this length is valid.
    pub accepts_len: fn(usize) -> bool,
    pub has_body: bool,
    pub authenticates: bool,
    /// Whether a message is a batch of independent blocks.
    pub is_blockwise: bool,
    pub is_incremental: bool,
    pub is_xof: bool,
    pub forward_batch: Option<ForwardBatch>,
    pub backward_batch: Option<fn(Vec<Packet>, OnResult)>,
    /// For unkeyed incremental algorithms. Returns `None` for an invalid state.
    pub deserialize: Option<Deserialize>,
}

/// Returns each packet's index and tag, in the order of the callbacks.
pub type ForwardBatch = fn(Vec<Packet>) -> Vec<(usize, Vec<u8>)>;
/// Receives each packet's index and, if it is accepted, its plaintext (empty for a MAC).
pub type OnResult<'a> = &'a mut dyn FnMut(usize, Option<&[u8]>);
/// Loads a serialized state.
pub type Deserialize = fn(&[u8]) -> Option<Box<dyn Incremental>>;

/// An algorithm with its key, if it has one.
pub trait Instance: Debug + Send + Sync {
    /// Writes the body and returns the tag, or `None` if encryption returns an error.
    fn forward(&self, nonce: &[u8], ad: &[u8], buffer: InOutBuf<u8>) -> Option<Vec<u8>>;

    /// Inverts `forward` and verifies the tag, as far as each applies. `None` if neither does.
    fn backward(&self, _nonce: &[u8], _ad: &[u8], _: InOutBuf<u8>, _tag: &[u8]) -> Option<bool> {
        None
    }

    /// Verifies through the calls that accept a tag or ciphertext of any length.
    fn verify_slice(&self, _nonce: &[u8], _ad: &[u8], _received: &Output) -> bool {
        unreachable!("this algorithm does not authenticate")
    }

    /// Starts an incremental computation.
    fn start(&self, _nonce: &[u8], _ad: &[u8]) -> Box<dyn Incremental + '_> {
        unreachable!("this algorithm is not incremental")
    }
}

/// The state of an incremental computation.
pub trait Incremental {
    /// Replaces `chunk` with its body, if the algorithm has one.
    fn update(&mut self, chunk: &mut [u8]);

    /// Returns the tag. Only an XOF uses `xof_len`.
    fn finalize(self: Box<Self>, xof_len: usize) -> Vec<u8>;

    /// The indices and digests from `finalize_many`, if the type has it.
    fn finalize_many(&self, _messages: &[Vec<u8>]) -> Option<Vec<(usize, Vec<u8>)>> {
        None
    }

    /// A clone, if the type allows one.
    fn try_clone(&self) -> Option<Box<dyn Incremental>> {
        None
    }

    /// The input for [`Algorithm::deserialize`].
    fn serialize(&self) -> Vec<u8> {
        unreachable!("this state is not serializable")
    }

    /// Calls `reset`, if the type has it.
    fn reset(&mut self) {}

    /// Returns the tag and resets, if the type can.
    fn finalize_reset(&mut self) -> Option<Vec<u8>> {
        None
    }
}

/// One item of a batch. `ad` and `buffer` override the fields of `input`.
#[allow(missing_docs, missing_debug_implementations)]
pub struct Packet<'a> {
    pub input: &'a Input,
    pub ad: &'a [u8],
    pub buffer: InOutBuf<'a, 'a, u8>,
    /// Unused in the forward direction.
    pub tag: &'a [u8],
}

/// The arguments of a call. Those that an algorithm lacks are empty.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Input {
    pub key: Vec<u8>,
    pub nonce: Vec<u8>,
    pub ad: Vec<u8>,
    pub message: Vec<u8>,
}

/// The result of a call. For an algorithm without a body, `body` is the message.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Output {
    pub body: Vec<u8>,
    pub tag: Vec<u8>,
}

impl Algorithm {
    /// The first valid message length from `len` upwards, or else the last one below it.
    pub fn nearest_len(&self, len: usize) -> usize {
        (len..len + 129).chain((0..len).rev()).find(|&len| (self.accepts_len)(len)).unwrap()
    }

    /// An instance with `key`.
    pub fn instantiate(&self, key: &[u8]) -> Box<dyn Instance> {
        (self.try_instantiate)(key).expect("`key` has `key_len` bytes")
    }

    /// [`Instance::forward`], in place.
    pub fn try_forward(&self, Input { key, nonce, ad, message }: &Input) -> Option<Output> {
        let mut body = message.clone();
        let tag = self.instantiate(key).forward(nonce, ad, (&mut *body).into())?;
        Some(Output { body, tag })
    }

    /// [`Self::try_forward`], for a valid input.
    pub fn forward(&self, input: &Input) -> Output {
        self.try_forward(input).expect("`input` is valid")
    }

    /// [`Instance::backward`], in place. Also returns the buffer's final contents.
    pub fn backward(&self, input: &Input, received: &Output) -> Option<(bool, Vec<u8>)> {
        let (Input { key, nonce, ad, .. }, mut buffer) = (input, received.body.clone());
        let instance = self.instantiate(key);
        Some((instance.backward(nonce, ad, (&mut *buffer).into(), &received.tag)?, buffer))
    }
}
