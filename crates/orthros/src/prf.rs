//! The pseudorandom function, behind the block cipher traits.

use crate::{Block, Key, dispatch, kernel::round_keys::RoundKeys};
use cipher::{
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut,
    InOutBuf, KeyInit, KeySizeUser, ParBlocks, ParBlocksSizeUser, consts::U16,
    inout::NotEqualError,
};
use zeroize::ZeroizeOnDrop;

/// The Orthros pseudorandom function, from 16 bytes to 16 bytes. **It has no inverse.**
///
/// The method names come from [`BlockCipherEncrypt`], but nothing can undo them. Never use this in
/// ECB, CBC, XTS, OCB or a key wrap: encryption may compile and run, and the data is then lost.
///
/// [`encrypt_blocks`](BlockCipherEncrypt::encrypt_blocks) is much faster than a loop.
///
/// ```
/// use orthros::{Block, BlockCipherEncrypt, KeyInit, Orthros};
///
/// let prf = Orthros::new(&0x4a2be60e3db6abe0c03eaec66fd05d0c_u128.to_be_bytes().into());
/// let mut block = Block::from(0xa947436710924ccd47f2d571deea8f05_u128.to_be_bytes());
/// prf.encrypt_block(&mut block);
/// assert_eq!(block, 0xe4cec0d077a3401d8c4d07b6d5196e5f_u128.to_be_bytes());
/// ```
///
/// Decryption does not compile:
///
/// ```compile_fail,E0277
/// fn needs_inverse<C: orthros::cipher::BlockCipherDecrypt>() {}
/// needs_inverse::<orthros::Orthros>();
/// ```
#[derive(Clone)]
pub struct Orthros(pub(crate) RoundKeys);

impl KeySizeUser for Orthros {
    type KeySize = U16;
}

impl KeyInit for Orthros {
    #[inline]
    fn new(key: &Key) -> Self {
        Self(dispatch::expand_key(&key.0))
    }
}

impl BlockSizeUser for Orthros {
    type BlockSize = U16;
}

// The slice methods bypass the backend, which would split their input into batches of a fixed size.
impl BlockCipherEncrypt for Orthros {
    #[inline]
    fn encrypt_with_backend(&self, f: impl BlockCipherEncClosure<BlockSize = U16>) {
        f.call(&self.0);
    }

    #[inline]
    fn encrypt_blocks_inout(&self, blocks: InOutBuf<'_, '_, Block>) {
        dispatch::process_blocks(&self.0, None, blocks);
    }

    #[inline]
    fn encrypt_blocks(&self, blocks: &mut [Block]) {
        self.encrypt_blocks_inout(blocks.into());
    }

    #[inline]
    fn encrypt_blocks_b2b(
        &self,
        input: &[Block],
        output: &mut [Block],
    ) -> Result<(), NotEqualError> {
        InOutBuf::new(input, output).map(|blocks| self.encrypt_blocks_inout(blocks))
    }
}

impl_name_traits!(Orthros, "Orthros");

impl Drop for Orthros {
    fn drop(&mut self) {
        self.0 = RoundKeys::ZERO;
        zeroize::optimization_barrier(self);
    }
}

impl ZeroizeOnDrop for Orthros {}

impl BlockSizeUser for RoundKeys {
    type BlockSize = U16;
}

impl ParBlocksSizeUser for RoundKeys {
    /// The widest batch of this architecture. Generic modes keep that many blocks on the stack.
    type ParBlocksSize = cfg_select! {
        target_arch = "x86_64" => cipher::consts::U512,
        target_arch = "aarch64" => cipher::consts::U128,
        _ => cipher::consts::U64,
    };
}

impl BlockCipherEncBackend for RoundKeys {
    #[inline]
    fn encrypt_block(&self, block: InOut<'_, '_, Block>) {
        dispatch::evaluate_block(self, block);
    }

    #[inline]
    fn encrypt_par_blocks(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
        self.encrypt_tail_blocks(blocks.into_buf());
    }

    #[inline]
    fn encrypt_tail_blocks(&self, blocks: InOutBuf<'_, '_, Block>) {
        dispatch::process_blocks(self, None, blocks);
    }
}
