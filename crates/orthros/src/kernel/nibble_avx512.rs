//! The unpacked layout in one AVX-512 register.

use super::nibbles::{Nibbles, StoredNibbles, get_source_bit};
use super::planes::ShufflePlanes;
use crate::spec::{NIBBLE_PERMUTATION, SBOX_AND_INVERSE};
use crypto_lanes::{Avx512, Block, BlockVector, ByteShuffle, Simd, U64Vector, Vector, array_of};

pub(super) type V512 = <Avx512 as Simd>::V512;

/// A constant register, from an expression for byte `i`. The second form makes four registers.
macro_rules! load_table {
    ($simd:expr, |$i:ident| $byte:expr) => {
        V512::load($simd, &const { make_table!(64, |$i| $byte as u8) })
    };
    ($simd:expr, |$register:ident, $i:ident| $byte:expr) => {{
        let tables = &const { make_table!(4, |$register| make_table!(64, |$i| $byte as u8)) };
        array_of::<_, 4>(crypto_lanes::inlined!(|index| V512::load($simd, &tables[index])))
    }};
}
pub(super) use load_table;

#[inline(always)]
pub(super) fn splat_u8(simd: Avx512, byte: u8) -> V512 {
    V512::splat_u32(simd, u32::from_ne_bytes([byte; 4]))
}

/// The index of a nibble in the unpacked layout.
pub(super) const fn get_unpacked_index(branch: usize, nibble: usize) -> usize {
    nibble / 16 * 32 + branch * 16 + nibble % 16
}

/// The unpacked index of the nibble that has the bit of [`get_source_bit`].
pub(super) const fn get_source_index(permutation: usize, index: usize, bit: usize) -> usize {
    get_unpacked_index(index / 16 % 2, get_source_bit(permutation, index, bit) / 4)
}

/// The 64 bytes of [`get_unpacked_index`].
#[derive(Clone, Copy)]
pub(crate) struct NibblesAvx512(V512);

impl NibblesAvx512 {
    /// Packs branch `FIRST` into the first lane, and the other branch into the second.
    #[inline(always)]
    fn pack<const FIRST: usize>(self) -> V512 {
        let simd = self.0.simd();
        // Each two nibbles become the low byte of a 16-bit word.
        let pairs = self.0.multiply_add_u8(V512::splat_u32(simd, 0x0110_0110));
        let order = load_table!(simd, |i| i % 16 / 8 * 32 + (i / 16 + FIRST) % 2 * 16 + i % 8 * 2);
        pairs.permute_bytes(order)
    }
}

impl Nibbles for NibblesAvx512 {
    type Simd = Avx512;
    type Bitslicing = ShufflePlanes<Avx512>;

    #[inline(always)]
    fn splat(simd: Avx512, block: &Block) -> Self {
        let packed = V512::broadcast(simd, block);
        let bytes = packed.shuffle(load_table!(simd, |i| i / 32 * 8 + i % 16 / 2));
        let nibbles = bytes.multishift(load_table!(simd, |i| 8 * (i % 8) + 4 * (1 - i % 2)));
        Self(nibbles & splat_u8(simd, 15))
    }

    #[inline(always)]
    fn xor_branches(self, other: &Block) -> Block {
        let sum = self.pack::<0>() ^ self.pack::<1>() ^ V512::broadcast(self.0.simd(), other);
        let mut block = [0; 16];
        sum.block(0).store(&mut block);
        block
    }

    #[inline(always)]
    fn xor_stored(self, stored: &StoredNibbles) -> Self {
        Self(self.0 ^ V512::load(self.0.simd(), &stored.unpacked))
    }

    #[inline(always)]
    fn store(self) -> StoredNibbles {
        let (mut unpacked, mut blocks) = ([0; 64], [[0; 16]; 4]);
        self.0.store(&mut unpacked);
        self.pack::<0>().store(blocks.as_flattened_mut());
        StoredNibbles { unpacked, blocks: [blocks[0], blocks[1]] }
    }

    #[inline(always)]
    fn substitute<const INVERSE: bool>(self) -> Self {
        Self(
            V512::broadcast(self.0.simd(), &SBOX_AND_INVERSE[usize::from(INVERSE)]).shuffle(self.0),
        )
    }

    #[inline(always)]
    fn permute<const PERMUTATION: usize>(self) -> Self {
        let simd = self.0.simd();
        // For bit `b` of each byte: the source nibble, and the offset that moves the source bit to `b`.
        let indices = load_table!(simd, |b, i| get_source_index(PERMUTATION, i, 3 - b));
        let offsets = load_table!(simd, |b, i| {
            (8 * i + 64 + (3 - get_source_bit(PERMUTATION, i, 3 - b) % 4) - b) % 64
        });
        let bits: [_; 4] = array_of!(|b| self.0.permute_bytes(indices[b]).multishift(offsets[b]));
        let mut nibbles = bits[0] & splat_u8(simd, 1);
        for (b, &bit) in bits.iter().enumerate().skip(1) {
            nibbles = nibbles.select_bits(bit, splat_u8(simd, 1 << b));
        }
        Self(nibbles)
    }

    #[inline(always)]
    fn mix_columns(self, key: &StoredNibbles) -> Self {
        let [a, b, c] = rotate_columns(self.0);
        Self(a.xor3(b, V512::load(a.simd(), &key.unpacked)) ^ c)
    }

    // Rotating the constant indices instead of the data shortens the dependency chain by one step.
    #[inline(always)]
    fn permute_nibbles_and_mix_columns(self, key: &StoredNibbles) -> Self {
        let (x, key) = (self.0, V512::load(self.0.simd(), &key.unpacked));
        let indices = load_table!(x.simd(), |i| get_source_index(NIBBLE_PERMUTATION, i, 0));
        let [a, b, c] = rotate_columns(indices);
        Self(x.permute_bytes(a).xor3(x.permute_bytes(b), key) ^ x.permute_bytes(c))
    }

    #[inline(always)]
    fn get_avx512_token(simd: Avx512) -> Option<Avx512> {
        Some(simd)
    }
}

/// Rotates each column by one, two and three nibbles.
#[inline(always)]
fn rotate_columns(x: V512) -> [V512; 3] {
    [x.rotate_left_u32::<8>(), x.rotate_left_u32::<16>(), x.rotate_left_u32::<24>()]
}
