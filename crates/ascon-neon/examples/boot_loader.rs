//! A boot loader installs an encrypted image that is larger than its buffer, with no allocator.
//!
//! It reads the image twice. The first pass only verifies, so a forged image never touches the
//! installed program. The second decrypts and verifies again, because external flash can change in
//! between. Only then is the program marked bootable.
//!
//! Run it with `--features hazmat`. Only `main` uses `std`, to print.

use ascon_neon::hazmat::DecryptInPieces;
use ascon_neon::{AsconAead128, AsconAead128Nonce, AsconAead128Tag, KeyInit};
use ascon_neon::{Started, parameters::Aead128};

const BUFFER_LEN: usize = 256;
const SLOT_LEN: usize = 8192;
const ERASED: u8 = 0xff;

/// Comes with an image. It is read once, so that both passes see the same.
struct Manifest {
    /// Authenticated, as the associated data.
    version: u32,
    len: usize,
    nonce: AsconAead128Nonce,
    tag: AsconAead128Tag,
}

/// Internal flash.
struct Slot {
    program: [u8; SLOT_LEN],
    bootable_version: Option<u32>,
}

#[derive(Debug, PartialEq)]
enum InstallError {
    TooLarge,
    Forged,
    ChangedWhileInstalling,
}

fn start_message<'k>(
    cipher: &'k AsconAead128,
    version: u32,
    nonce: &AsconAead128Nonce,
) -> Started<'k, Aead128> {
    let mut started = cipher.start(nonce);
    started.update_ad(b"firmware");
    started.update_ad(&version.to_le_bytes());
    started
}

/// `read(offset, buffer)` reads the ciphertext from external flash.
fn install_image(
    cipher: &AsconAead128,
    manifest: &Manifest,
    mut read: impl FnMut(usize, &mut [u8]),
    slot: &mut Slot,
) -> Result<(), InstallError> {
    if manifest.len > SLOT_LEN {
        return Err(InstallError::TooLarge);
    }
    let mut for_each_chunk = |process: &mut dyn FnMut(usize, &mut [u8])| {
        let mut buffer = [0; BUFFER_LEN];
        for offset in (0..manifest.len).step_by(BUFFER_LEN) {
            let chunk = &mut buffer[..BUFFER_LEN.min(manifest.len - offset)];
            read(offset, chunk);
            process(offset, chunk);
        }
    };

    let mut verifier = start_message(cipher, manifest.version, &manifest.nonce).verifier();
    for_each_chunk(&mut |_, chunk| verifier.update(chunk));
    verifier.finish(&manifest.tag).map_err(|_| InstallError::Forged)?;

    slot.bootable_version = None;
    slot.program.fill(ERASED);
    let mut decryptor = start_message(cipher, manifest.version, &manifest.nonce).decryptor();
    for_each_chunk(&mut |offset, chunk| {
        decryptor.update(chunk);
        slot.program[offset..][..chunk.len()].copy_from_slice(chunk);
    });
    if decryptor.finish(&manifest.tag).is_err() {
        slot.program.fill(ERASED);
        return Err(InstallError::ChangedWhileInstalling);
    }
    slot.bootable_version = Some(manifest.version);
    Ok(())
}

/// What the vendor does. Each version is released once, so it can serve as the nonce.
fn release_image(cipher: &AsconAead128, version: u32, image: &mut [u8]) -> Manifest {
    let nonce = u128::from(version).to_le_bytes().into();
    let mut encryptor = start_message(cipher, version, &nonce).encryptor();
    encryptor.update(image);
    Manifest { version, len: image.len(), nonce, tag: encryptor.finish() }
}

/// External flash that flips a bit in each read after the first `intact_len`.
fn simulate_flash(image: &[u8], mut intact_len: usize) -> impl FnMut(usize, &mut [u8]) {
    move |offset, buffer| {
        buffer.copy_from_slice(&image[offset..][..buffer.len()]);
        buffer[0] ^= u8::from(intact_len == 0);
        intact_len = intact_len.saturating_sub(buffer.len());
    }
}

fn main() {
    let cipher = AsconAead128::new(&[0x42; 16].into()); // a real key is random, and kept in fuses
    let program: [u8; 5000] = core::array::from_fn(|i| (i % 251) as u8);
    let mut image = program;
    let manifest = release_image(&cipher, 7, &mut image);
    let mut slot = Slot { program: [ERASED; SLOT_LEN], bootable_version: None };

    assert_eq!(
        install_image(&cipher, &manifest, simulate_flash(&image, usize::MAX), &mut slot),
        Ok(())
    );
    assert!(slot.program.starts_with(&program) && slot.bootable_version == Some(7));
    println!("installed {} bytes through a buffer of {BUFFER_LEN}", program.len());

    assert_eq!(
        install_image(&cipher, &manifest, simulate_flash(&image, 0), &mut slot),
        Err(InstallError::Forged)
    );
    assert!(slot.program.starts_with(&program) && slot.bootable_version == Some(7));
    println!("rejected a forged image, and kept the installed one");

    let swapped = install_image(&cipher, &manifest, simulate_flash(&image, image.len()), &mut slot);
    assert_eq!(swapped, Err(InstallError::ChangedWhileInstalling));
    assert!(slot.program == [ERASED; SLOT_LEN] && slot.bootable_version.is_none());
    println!("rejected an image that changed after the first pass, and erased it");
}
