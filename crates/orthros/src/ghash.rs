//! GHASH. The `ghash` crate does not build for x86 without SSE, and on aarch64 it uses intrinsics
//! that Miri lacks. There the portable implementation replaces it.

use crate::Block;

cfg_select! {
    any(miri, all(any(target_arch = "x86", target_arch = "x86_64"), not(target_feature = "sse2"))) => {
        mod portable;
        use portable::GHash;
    }
    _ => {
        #[cfg(test)]
        mod portable;
        use ghash::{GHash, universal_hash::UniversalHash};
    }
}

#[derive(Clone)]
pub(crate) struct HashKey(GHash);

impl HashKey {
    pub(crate) fn new(key: &Block) -> Self {
        Self(GHash::new(key))
    }

    /// Hashes the parts in turn, each padded with zeros to whole blocks. The caller must zeroize
    /// the stack.
    #[inline(never)]
    pub(crate) fn hash(&self, parts: [&[u8]; 3]) -> Block {
        let mut state = self.0.clone();
        for part in parts {
            // Unlike `update_padded`, this calls no `memcpy`.
            let (blocks, tail) = Block::slice_as_chunks(part);
            if !blocks.is_empty() {
                state.update(blocks);
            }
            if !tail.is_empty() {
                let [low, high] = crypto_lanes::partial::load(tail).map(u128::from);
                state.update(&[(high << 64 | low).to_le_bytes().into()]);
            }
        }
        state.finalize()
    }
}

// With its `zeroize` feature, `GHash` would also zeroize each message's clone, a byte at a time.
impl Drop for HashKey {
    fn drop(&mut self) {
        self.0 = GHash::new(&Block::default());
        zeroize::optimization_barrier(&self.0);
    }
}

#[cfg(all(test, not(miri), any(target_feature = "sse2", not(target_arch = "x86"))))]
#[test]
fn the_portable_hash_equals_the_library() {
    // Each hash becomes the next key. All ones causes the most carries.
    let (mut key, mut blocks) = (Block::from([0xff; 16]), [Block::from([0xff; 16]); 4]);
    for i in 0..64 {
        let mut state = portable::GHash::new(&key);
        state.update(&blocks);
        let expected = HashKey::new(&key).hash([Block::slice_as_flattened(&blocks), &[], &[]]);
        assert_eq!(state.finalize(), expected);
        (blocks[i % 4], key) = (key, expected);
    }
}
