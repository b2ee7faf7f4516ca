//! The block cipher `P(block ^ key) ^ key`.

use crate::permutation::fixed_width::Simpira256;
use cipher::array::Array;
use cipher::consts::{U32, U280};
use cipher::inout::{InOut, InOutBuf};
use cipher::{
    AlgorithmName, Block, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt,
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, Key, KeyInit,
    KeySizeUser, ParBlocks, ParBlocksSizeUser,
};
use core::fmt;
use crypto_lanes::{
    BlockVector, GroupKernel, Simd, Vector, array_of, dispatch, for_each_group, inlined,
    zeroize_slice,
};
use perm_modes::kernel::{
    Rounds, SHORT_STACK_BYTES, group_size, load_group, load_states, remainder_sizes, store_group,
    store_states, xor_states, zeroize_kernel_stack,
};
use zeroize::ZeroizeOnDrop;

/// The Even–Mansour block cipher of the Simpira paper. Key and block have 32 bytes, and the claim
/// is 128-bit security.
///
/// Like any bare block cipher it is a building block: equal blocks show, and changes go unnoticed.
#[derive(Clone)]
pub struct Simpira256Em {
    key: [u8; 32],
}

impl Simpira256Em {
    fn process_block<const INVERSE: bool>(&self, mut block: InOut<Block<Self>>) {
        let (key, input) = (&self.key, &block.get_in().0);
        block.get_out().0 = dispatch!(|simd| encipher_block::<_, INVERSE>(simd, key, input));
    }

    fn process_blocks<const INVERSE: bool>(&self, mut blocks: InOutBuf<Block<Self>>) {
        let (count, key, blocks) = (blocks.len(), &self.key, &mut blocks);
        if count == 1 {
            self.process_block::<INVERSE>(blocks.get(0));
        } else if count > 1 {
            dispatch!(|simd| for_each_group(&mut Kernel::<_, INVERSE>(simd, key, blocks), count));
            zeroize_kernel_stack::<SHORT_STACK_BYTES>(0);
        }
    }
}

#[inline(always)]
fn encipher_block<S: Simd, const INVERSE: bool>(simd: S, key: &[u8; 32], x: &[u8; 32]) -> [u8; 32] {
    let (key, mut output) = (load_states::<S::V128, 2>(simd, key), [0; 32]);
    let masked = xor_states(load_states(simd, x), key);
    let permuted = Rounds::<Simpira256, 2, INVERSE>::permute_state(simd, masked);
    store_states(simd, xor_states(permuted, key), &mut output);
    output
}

type Blocks<'i, 'o> = InOutBuf<'i, 'o, Block<Simpira256Em>>;

struct Kernel<'a, 'i, 'o, S, const INVERSE: bool>(S, &'a [u8; 32], &'a mut Blocks<'i, 'o>);

impl<S: Simd, const INVERSE: bool> GroupKernel for Kernel<'_, '_, '_, S, INVERSE> {
    const LANE_COUNT: usize = S::AesNative::BLOCKS;
    const GROUP_SIZE: usize = group_size::<Simpira256, S, 2>(INVERSE);
    const REMAINDER_SIZES: &'static [usize] = remainder_sizes(Self::GROUP_SIZE);

    #[inline(always)]
    fn process_group<const G: usize>(&mut self, start: usize, count: usize) {
        let (simd, key, blocks) = (self.0, self.1, &mut *self.2);
        let xor_key = inlined!(|group: [[S::AesNative; 2]; G]| {
            let key = array_of!(|i| BlockVector::splat(Vector::load(simd, &key[16 * i..])));
            array_of!(|index| xor_states(group[index], key))
        });
        let input = Array::slice_as_flattened(&blocks.get_in()[start..][..count]);
        let masked = xor_key(load_group(simd, input));
        let group = xor_key(Rounds::<Simpira256, 2, INVERSE>::permute_group(simd, masked));
        let output = Array::slice_as_flattened_mut(&mut blocks.get_out()[start..][..count]);
        store_group(simd, group, output);
    }
}

impl KeySizeUser for Simpira256Em {
    type KeySize = U32;
}

impl KeyInit for Simpira256Em {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        Self { key: key.0 }
    }
}

impl BlockSizeUser for Simpira256Em {
    type BlockSize = U32;
}

struct BlockBackend<'a>(&'a Simpira256Em);

impl BlockSizeUser for BlockBackend<'_> {
    type BlockSize = U32;
}

impl ParBlocksSizeUser for BlockBackend<'_> {
    /// Whole groups on every backend, and enough to amortize zeroizing the stack.
    type ParBlocksSize = U280;
}

impl BlockCipherEncrypt for Simpira256Em {
    #[inline]
    fn encrypt_with_backend(&self, f: impl BlockCipherEncClosure<BlockSize = U32>) {
        f.call(&BlockBackend(self));
    }
}

impl BlockCipherEncBackend for BlockBackend<'_> {
    fn encrypt_block(&self, block: InOut<Block<Self>>) {
        self.0.process_block::<false>(block);
    }

    #[inline]
    fn encrypt_par_blocks(&self, blocks: InOut<ParBlocks<Self>>) {
        self.encrypt_tail_blocks(blocks.into_buf());
    }

    fn encrypt_tail_blocks(&self, blocks: InOutBuf<Block<Self>>) {
        self.0.process_blocks::<false>(blocks);
    }
}

impl BlockCipherDecrypt for Simpira256Em {
    #[inline]
    fn decrypt_with_backend(&self, f: impl BlockCipherDecClosure<BlockSize = U32>) {
        f.call(&BlockBackend(self));
    }
}

impl BlockCipherDecBackend for BlockBackend<'_> {
    fn decrypt_block(&self, block: InOut<Block<Self>>) {
        self.0.process_block::<true>(block);
    }

    #[inline]
    fn decrypt_par_blocks(&self, blocks: InOut<ParBlocks<Self>>) {
        self.decrypt_tail_blocks(blocks.into_buf());
    }

    fn decrypt_tail_blocks(&self, blocks: InOutBuf<Block<Self>>) {
        self.0.process_blocks::<true>(blocks);
    }
}

impl AlgorithmName for Simpira256Em {
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Simpira256Em")
    }
}

impl fmt::Debug for Simpira256Em {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simpira256Em").finish_non_exhaustive()
    }
}

impl Drop for Simpira256Em {
    fn drop(&mut self) {
        zeroize_slice(&mut self.key);
    }
}

impl ZeroizeOnDrop for Simpira256Em {}
