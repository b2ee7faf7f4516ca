//! The format of a sealed file.
//!
//! ```text
//! header   "AREISEAL", the version byte 01, 32 random bytes
//! chunks   64 KiB of ciphertext and a 16-byte tag each; the last is shorter, and may be empty
//! ```
//!
//! HKDF over Areion512-MD, with the header as salt, turns the key into 16 bytes of key and 11 of
//! nonce for this file alone. The chunks are STREAM over Areion256-OPP: the rest of each nonce is
//! the chunk's number and a flag for the last chunk.

use aead_stream::{DecryptorBE32, EncryptorBE32};
use anyhow::{Context, Result, anyhow, ensure};
use areion::{Areion256Opp, Areion512Md, KeyInit};
use hkdf::Hkdf;
use std::io::{Read, Write};
use zeroize::Zeroizing;

pub(crate) type Key = Zeroizing<[u8; 32]>;

const MAGIC: &[u8] = b"AREISEAL";
const VERSION: u8 = 1;
pub(crate) const HEADER_LEN: usize = MAGIC.len() + 1 + 32;
pub(crate) const CHUNK_LEN: usize = 64 * 1024;
pub(crate) const TAG_LEN: usize = 16;

pub(crate) fn encrypt(key: &Key, input: &mut dyn Read, output: &mut dyn Write) -> Result<()> {
    let mut random = [0; 32];
    getrandom::fill(&mut random)?;
    let header = [MAGIC, &[VERSION], &random].concat();
    output.write_all(&header)?;

    let (cipher, nonce) = derive_file_cipher(key, &header);
    let mut stream = EncryptorBE32::from_aead(cipher, &nonce.into());
    let too_long = |_| anyhow!("the input is longer than the limit of 256 TiB");
    let mut chunk = Zeroizing::new(Vec::with_capacity(CHUNK_LEN + TAG_LEN));
    while read_chunk(&mut chunk, input, CHUNK_LEN)? {
        stream.encrypt_next_in_place(&[], &mut *chunk).map_err(too_long)?;
        output.write_all(&chunk)?;
    }
    stream.encrypt_last_in_place(&[], &mut *chunk).map_err(too_long)?;
    output.write_all(&chunk)?;
    Ok(output.flush()?)
}

/// On an error, `output` may have received the chunks before the bad one, and must be discarded.
pub(crate) fn decrypt(key: &Key, input: &mut dyn Read, output: &mut dyn Write) -> Result<()> {
    let mut chunk = Zeroizing::new(Vec::with_capacity(CHUNK_LEN + TAG_LEN));
    let is_header_complete = read_chunk(&mut chunk, input, HEADER_LEN)?;
    ensure!(chunk.starts_with(MAGIC), "this is not a sealed file");
    ensure!(is_header_complete, "the file is truncated");
    let version = chunk[MAGIC.len()];
    ensure!(
        version == VERSION,
        "the file has format version {version}; this program reads {VERSION}"
    );

    let (cipher, nonce) = derive_file_cipher(key, &chunk);
    let mut stream = DecryptorBE32::from_aead(cipher, &nonce.into());
    let rejected = "the key is wrong, or the file is modified or truncated";
    while read_chunk(&mut chunk, input, CHUNK_LEN + TAG_LEN)? {
        stream.decrypt_next_in_place(&[], &mut *chunk).ok().context(rejected)?;
        output.write_all(&chunk)?;
    }
    stream.decrypt_last_in_place(&[], &mut *chunk).ok().context(rejected)?;
    output.write_all(&chunk)?;
    Ok(output.flush()?)
}

fn derive_file_cipher(key: &Key, header: &[u8]) -> (Areion256Opp, [u8; 11]) {
    let hkdf = Hkdf::<Areion512Md>::new(Some(header), key.as_slice());
    let (mut file_key, mut nonce) = (Zeroizing::new([0; 16]), [0; 11]);
    hkdf.expand(b"key", &mut *file_key).expect("16 bytes is within HKDF's limit");
    hkdf.expand(b"nonce", &mut nonce).expect("11 bytes is within HKDF's limit");
    (Areion256Opp::new((&*file_key).into()), nonce)
}

/// Replaces `buffer` by the next `len` bytes, and returns whether there were that many.
fn read_chunk(buffer: &mut Vec<u8>, input: &mut dyn Read, len: usize) -> Result<bool> {
    buffer.clear();
    Ok(input.take(len as u64).read_to_end(buffer)? == len)
}
