//! What the registers of x86_64 and aarch64 have in common, given their intrinsics.

/// Defines methods that are each one intrinsic on two registers.
macro_rules! binary_methods {
    ($($name:ident: $intrinsic:expr),* $(,)?) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            // SAFETY: the token proves the intrinsic's feature.
            Self(unsafe { $intrinsic(self.0, other.0) }, self.1)
        }
    )*};
}

/// Implements an operator from an expression in intrinsics that the token proves.
macro_rules! impl_operator {
    ($name:ident, $trait:path, $method:ident, |$x:ident $(, $y:ident: $type:ty)?| $body:expr) => {
        impl<S: Simd> $trait for $name<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self $(, $y: $type)?) -> Self {
                let $x = self.0;
                // SAFETY: the token proves the feature.
                Self(unsafe { $body }, self.1)
            }
        }
    };
}

/// Defines a register of little-endian `Lane`s, and implements every trait but `AesRound` and
/// `NibbleShuffle`. `lanes` has each lane's index and the intrinsic that extracts it, and `join` is
/// their inverse. The optional intrinsics are for `avx512` and `neon-sha3`, and a register of four
/// lanes needs the masked ones.
macro_rules! impl_register {
    (
        $name:ident($raw:ty), lanes: [$($lane:literal: $extract:expr),+ $(,)?],
        xor: $xor:ident, and: $and:ident, or: $or:ident,
        unpack_u8: [$low_u8:expr, $high_u8:expr], unpack_u64: [$low_u64:expr, $high_u64:expr],
        shuffle: $shuffle:ident, broadcast: $broadcast:expr, join: $join:expr,
        splat_u32: |$value:ident| $splat_u32:expr,
        splat_u64: |$word:ident| $splat_u64:expr,
        shl: |$x:ident, $bits:ident| $shl:expr,
        shr: |$y:ident, $count:ident| $shr:expr,
        test_bit_u32: |$z:ident, $bit:ident| $test_bit:expr,
        $(load_masked: $load_masked:ident, store_masked: $store_masked:ident,)?
        $(xor3: $xor3:expr, xor_and_not: $xor_and_not:expr,)?
        $(permute_words: $permute_words:ident,)?
    ) => {
        #[derive(Clone, Copy)]
        pub struct $name<S>($raw, S);

        impl_operator!($name, BitXor, bitxor, |x, other: Self| $xor(x, other.0));
        impl_operator!($name, BitAnd, bitand, |x, other: Self| $and(x, other.0));
        impl_operator!($name, BitOr, bitor, |x, other: Self| $or(x, other.0));
        impl_operator!($name, Not, not, |x| $xor(x, { let $value = u32::MAX; $splat_u32 }));
        impl_operator!($name, Shl<u32>, shl, |$x, $bits: u32| $shl);
        impl_operator!($name, Shr<u32>, shr, |$y, $count: u32| $shr);

        impl<S: Simd> Vector for $name<S> {
            type Simd = S;

            #[inline(always)]
            fn load(simd: S, bytes: &[u8]) -> Self {
                // SAFETY: the slice is as long as the register, for which any bytes are valid.
                Self(unsafe { bytes[..Self::BYTES].as_ptr().cast::<$raw>().read_unaligned() }, simd)
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                // SAFETY: the slice is as long as the register.
                unsafe { bytes[..Self::BYTES].as_mut_ptr().cast::<$raw>().write_unaligned(self.0) }
            }

            #[inline(always)]
            fn splat_u32(simd: S, $value: u32) -> Self {
                // SAFETY: the token proves the feature.
                Self(unsafe { $splat_u32 }, simd)
            }
        }

        impl<S: Simd> ByteShuffle for $name<S> {
            binary_methods!(shuffle: $shuffle, unpack_low_u8: $low_u8, unpack_high_u8: $high_u8);

            #[inline(always)]
            fn simd(self) -> S {
                self.1
            }

            #[inline(always)]
            fn broadcast(simd: S, block: &Block) -> Self {
                // SAFETY: the token proves the feature, and `block` is as long as a lane.
                Self(unsafe { $broadcast(block.as_ptr().cast::<Lane>().read_unaligned()) }, simd)
            }

            #[inline(always)]
            fn test_bit_u32(self, bit: Self) -> Self {
                let ($z, $bit) = (self.0, bit.0);
                // SAFETY: the token proves the feature.
                Self(unsafe { $test_bit }, self.1)
            }
        }

        #[allow(unused_unsafe, reason = "one lane needs no intrinsic to join or extract it")]
        impl<S: Simd<V128 = V128<S>>> BlockVector for $name<S>
        where
            Self: AesRound<Simd = S>,
        {
            type AesRound = Self;

            binary_methods!(unpack_low_u64: $low_u64, unpack_high_u64: $high_u64);

            #[inline(always)]
            fn load_partial(simd: S, bytes: &[u8]) -> Self {
                $(if const { matches!(S::BACKEND, Backend::Avx512) } {
                    // An empty slice may dangle, and a masked access to an unmapped page is very slow.
                    if bytes.is_empty() {
                        return Vector::zero(simd);
                    }
                    let mask = make_byte_mask(bytes.len());
                    // SAFETY: the token proves AVX-512, and the mask covers only bytes of the slice.
                    return Self(unsafe { $load_masked(mask as _, bytes.as_ptr().cast()) }, simd);
                })?
                if const { Self::BLOCKS == 1 } {
                    return Self::from_words(simd, &partial::load(bytes));
                }
                let halves = Pair::<S::V128>::load_partial(simd, bytes);
                Self::from_blocks(inlined!(|i| halves.block(i)))
            }

            #[inline(always)]
            fn store_partial(self, bytes: &mut [u8]) {
                $(if const { matches!(S::BACKEND, Backend::Avx512) } {
                    if !bytes.is_empty() {
                        let mask = make_byte_mask(bytes.len());
                        // SAFETY: as in `load_partial`.
                        unsafe { $store_masked(bytes.as_mut_ptr().cast(), mask as _, self.0) };
                    }
                    return;
                })?
                if const { Self::BLOCKS == 1 } {
                    return partial::store([self.word(0), self.word(1)], bytes);
                }
                Pair::<S::V128>(self.block(0), self.block(1)).store_partial(bytes);
            }

            #[inline(always)]
            fn from_blocks(mut block: impl FnMut(usize) -> V128<S>) -> Self {
                let blocks = [$(block($lane)),+];
                // SAFETY: the token proves the feature.
                Self(unsafe { $join($(blocks[$lane].0),+) }, blocks[0].1)
            }

            #[inline(always)]
            fn block(self, i: usize) -> V128<S> {
                // SAFETY: the token proves the feature.
                V128(unsafe { [$($extract(self.0)),+] }[i % Self::BLOCKS], self.1)
            }

            #[inline(always)]
            fn from_words(simd: S, words: &[u64]) -> Self {
                Self::load_words(simd, words)
            }

            #[inline(always)]
            fn word(self, i: usize) -> u64 {
                // SAFETY: a register is an array of words.
                let words: [u64; size_of::<$raw>() / 8] = unsafe { transmute(self.0) };
                words[i]
            }

            $(#[inline(always)]
            fn select_blocks(self, other: Self, indices: &[usize; 4]) -> Self {
                let words: [u64; 8] = crate::array_of!(|i| (2 * indices[i / 2] + i % 2) as u64);
                let indices = Self::from_words(self.1, &words);
                // SAFETY: the token proves the feature.
                Self(unsafe { $permute_words(self.0, indices.0, other.0) }, self.1)
            })?

            #[inline(always)]
            fn shuffle_bytes(self, indices: &Block) -> Self {
                self.shuffle(Self::broadcast(self.1, indices))
            }

            #[inline(always)]
            fn to_aes(self) -> Self {
                self
            }

            #[inline(always)]
            fn from_aes(blocks: Self) -> Self {
                blocks
            }
        }

        impl<S: Simd> U64Vector for $name<S> {
            $(
                const FUSED: bool = matches!(S::BACKEND, Backend::Avx512 | Backend::NeonSha3);

                #[inline(always)]
                fn xor3(self, b: Self, c: Self) -> Self {
                    match Self::FUSED {
                        // SAFETY: `FUSED` means that the token proves the feature.
                        true => Self(unsafe { $xor3(self.0, b.0, c.0) }, self.1),
                        false => self ^ b ^ c,
                    }
                }

                #[inline(always)]
                fn xor_and_not(self, b: Self, c: Self) -> Self {
                    match Self::FUSED {
                        // SAFETY: as in `xor3`.
                        true => Self(unsafe { $xor_and_not(self.0, b.0, c.0) }, self.1),
                        false => self ^ (b & !c),
                    }
                }
            )?

            #[inline(always)]
            fn splat_u64(simd: S, $word: u64) -> Self {
                // SAFETY: the token proves the feature.
                Self(unsafe { $splat_u64 }, simd)
            }

            #[inline(always)]
            fn load_words(simd: S, words: &[u64]) -> Self {
                // SAFETY: the slice is as long as the register, for which any bytes are valid.
                Self(unsafe { words[..Self::LANES].as_ptr().cast::<$raw>().read_unaligned() }, simd)
            }

            #[inline(always)]
            fn store_words(self, words: &mut [u64]) {
                // SAFETY: the slice is as long as the register.
                unsafe { words[..Self::LANES].as_mut_ptr().cast::<$raw>().write_unaligned(self.0) }
            }

            #[inline(always)]
            fn gather_halves(simd: S, block: impl Fn(usize) -> u128) -> [Self; 2] {
                let blocks = [$([block(2 * $lane), block(2 * $lane + 1)]),+];
                // SAFETY: the token proves the feature, and a lane is 16 plain bytes.
                unsafe {
                    let even = $join($(transmute::<u128, Lane>(blocks[$lane][0])),+);
                    let odd = $join($(transmute::<u128, Lane>(blocks[$lane][1])),+);
                    [Self($low_u64(even, odd), simd), Self($high_u64(even, odd), simd)]
                }
            }

            #[inline(always)]
            fn scatter_halves([low, high]: [Self; 2], mut block: impl FnMut(usize, u128)) {
                // SAFETY: the token proves the feature, and a register is an array of lanes.
                let [even, odd]: [[u128; size_of::<$raw>() / 16]; 2] = unsafe {
                    transmute([$low_u64(low.0, high.0), $high_u64(low.0, high.0)])
                };
                $(
                    block(2 * $lane, even[$lane]);
                    block(2 * $lane + 1, odd[$lane]);
                )+
            }

            #[inline(always)]
            fn swap_bytes(self) -> Self {
                const INDICES: &Block = &[7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8];
                self.shuffle(Self::broadcast(self.1, INDICES))
            }
        }
    };
}

pub(super) use {binary_methods, impl_operator, impl_register};
