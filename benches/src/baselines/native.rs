//! The baselines written in C and assembly. Their types share no trait, hence the macros.

use super::{Baselines, push_pair};
use crate::calls::{get_ad, new_key, prefix};
use crate::subject::Subject;
use aegis::{aegis128l::*, aegis128x2::*, aegis128x4::*};
use aws_lc_sys::*;
use std::ptr::{null, null_mut};
use xts_mode::Xts128;

pub(super) fn add_baselines(all: &mut Baselines) {
    macro_rules! add_gcm {
        ($library:ident, $name:literal, $convert_tag:expr $(, $range:expr)?) => {{
            use $library::aead::{AES_128_GCM, Aad, LessSafeKey as Key, Nonce, UnboundKey};
            let new_key = |key: &[u8; 64]| Key::new(UnboundKey::new(&AES_128_GCM, &key[..16]).unwrap());
            let new_nonce = |bytes: &[u8; 16]| Nonce::assume_unique_for_key(*prefix(bytes));
            let seal = move |key: &Key, nonce: &[u8; 16], ad: &[u8], buffer: &mut [u8]| {
                let tag = key.seal_in_place_separate_tag(new_nonce(nonce), Aad::from(ad), buffer);
                *prefix::<16>(tag.unwrap().as_ref())
            };
            let encrypt =
                Subject::per_packet(new_key, move |key, nonce, buffer, _| seal(key, nonce, get_ad(), buffer));
            let decrypt = Subject::per_packet(new_key, move |key, nonce, buffer, tag| {
                let (ad, tag) = (Aad::from(get_ad()), $convert_tag(prefix::<16>(tag)));
                key.open_in_place_separate_tag(new_nonce(nonce), ad, tag, buffer $(, $range)?).unwrap();
            });
            let gmac = Subject::per_packet(new_key, move |key, nonce, ad, _| seal(key, nonce, ad, &mut []));
            let labels = [(concat!("GCM (", $name, ")"), "GCM"), (concat!("GMAC (", $name, ")"), "MAC")];
            all.push_gcm(labels, [encrypt, decrypt, gmac]);
        }};
    }
    add_gcm!(aws_lc_rs, "aws-lc-rs", <[u8; 16]>::as_slice);
    add_gcm!(ring, "ring", |tag: &[u8; 16]| (*tag).into(), 0..);

    let copy_key = |bytes: &[u8; 64]| *prefix::<16>(bytes);
    macro_rules! add_aegis {
        ($cipher:ident, $mac:ident, $name:literal) => {{
            let encrypt = Subject::per_packet(copy_key, |key, nonce, buffer, _| {
                $cipher::<16>::new(key, nonce).encrypt_in_place(buffer, get_ad())
            });
            let pair =
                encrypt.paired_with(Subject::per_packet(copy_key, |key, nonce, buffer, tag| {
                    $cipher::<16>::new(key, nonce)
                        .decrypt_in_place(buffer, prefix(tag), get_ad())
                        .unwrap()
                }));
            push_pair(&mut all.aeads, concat!("AEGIS (", $name, ")"), "AEGIS", pair);

            let mac = Subject::per_packet(copy_key, |key, nonce, message, _| {
                let mut mac = $mac::<16>::new_with_nonce(key, nonce);
                mac.update(message);
                mac.finalize()
            });
            all.macs.push(mac.named(concat!("AEGIS MAC (", $name, ")"), "MAC"));
            // Without a nonce, the keyed state is initialized once and reused.
            let new_state = |bytes: &[u8; 64]| $mac::<16>::new(prefix(bytes));
            let mac = Subject::per_packet(new_state, |mac, _, message, _| {
                mac.update(message);
                mac.finalize_and_reset()
            });
            all.macs.push(mac.named(concat!("nonceless AEGIS MAC (", $name, ")"), "nonceless MAC"));
        }};
    }
    add_aegis!(Aegis128L, Aegis128LMac, "128L");
    add_aegis!(Aegis128X2, Aegis128X2Mac, "128X2");
    add_aegis!(Aegis128X4, Aegis128X4Mac, "128X4");

    // AWS-LC exports XTS only for AES-256, and `aws-lc-rs` does not wrap it.
    let reference_calls = [Xts128::<aes::Aes256>::encrypt_sector, Xts128::decrypt_sector];
    for (direction, new_context) in [XtsContext::new::<1>, XtsContext::new::<0>].iter().enumerate()
    {
        let reference = Subject::per_packet(
            |key| Xts128::new(new_key(key), aead::KeyInit::new(prefix::<32>(&key[32..]).into())),
            move |xts, tweak, sector, _| reference_calls[direction](xts, sector, (*tweak).into()),
        );
        let xts =
            Subject::per_packet(*new_context, |xts, tweak, sector, _| xts.apply(tweak, sector));
        let xts = xts.filter_sizes(|size| size >= 16).named("XTS (aws-lc, AES-256)", "XTS");
        all.sectors[direction].push(xts.checked_against(&reference));
    }
}

struct XtsContext(*mut EVP_CIPHER_CTX);

impl XtsContext {
    fn new<const ENCRYPT: i32>(key: &[u8; 64]) -> Self {
        // SAFETY: the context is not null, and AES-256-XTS reads a key of 64 bytes.
        unsafe {
            let (context, cipher, key) = (EVP_CIPHER_CTX_new(), EVP_aes_256_xts(), key.as_ptr());
            assert!(!context.is_null());
            assert_eq!(EVP_CipherInit_ex(context, cipher, null_mut(), key, null(), ENCRYPT), 1);
            Self(context)
        }
    }

    fn apply(&mut self, tweak: &[u8; 16], sector: &mut [u8]) {
        let (len, bytes) = (sector.len().try_into().unwrap(), sector.as_mut_ptr());
        // SAFETY: the tweak has 16 bytes, and XTS reads and writes `len` bytes in place.
        unsafe {
            assert!(EVP_CipherInit_ex(self.0, null(), null_mut(), null(), tweak.as_ptr(), -1) == 1);
            assert!(EVP_CipherUpdate(self.0, bytes, &mut 0, bytes, len) == 1);
        }
    }
}

impl Drop for XtsContext {
    fn drop(&mut self) {
        // SAFETY: `self` owns the context.
        unsafe { EVP_CIPHER_CTX_free(self.0) }
    }
}
