//! No keyed call leaves a secret in a dead stack frame or a freed allocation.
//!
//! Batches, key unwrapping, wide-block calls and failed checks zeroize their whole stack. Other
//! calls zeroize their buffers, and may leave `MAX_SPILLED_WORDS` words of secrets in register spills.
//! Unoptimized code copies every value, so the stack tests run only with `--release`.
//!
//! ```sh
//! cargo test --release -p zeroize-tests --no-default-features --features lemac
//! ```

#![cfg_attr(not(feature = "default"), allow(dead_code, reason = "no crate uses every helper"))]

mod aeads;
mod heap;
mod stack;

use stack::Report;

/// The bulk loops spill. A batch of one packet zeroizes only the spills, and so checks the buffers.
const MAX_SPILLED_WORDS: usize = 128;

/// Checks an OPP or OTR type on a permutation.
#[cfg(any(feature = "areion", feature = "simpira"))]
macro_rules! check_masked_aead {
    ($report:expr, $aead:ty, $permutation:ty) => {
        let derive_masks: aeads::Masks =
            |key, nonce, len| aeads::derive_masks(<$permutation>::permute, key, nonce, len);
        aeads::check_calls::<$aead>($report, derive_masks, MAX_SPILLED_WORDS);
        aeads::check_batches::<$aead>($report, derive_masks);
    };
}

/// Checks a key-wrapping type.
#[cfg(any(feature = "areion", feature = "simpira"))]
macro_rules! check_kwf {
    ($report:expr, $kwf:ty) => {
        for (name, ad) in [("unwrap", b"valid"), ("failed unwrap", b"other")] {
            $report.check_stack(name, |run| {
                let (kwf, secret) = (run.generate_keyed::<$kwf>(), run.generate_secret("secret", 16));
                let wrapped = kwf.wrap(b"valid", secret.as_array().unwrap());
                run.add_output(&wrapped);
                let result = run.call(|| kwf.unwrap(ad, &wrapped));
                assert_eq!(result.is_ok(), ad == b"valid");
                // Moving the unaligned `Result` also copies parts of the returned secret, between zeros.
                for secret in result.iter() {
                    run.add_output(&[&[0; 7], &secret[..], &[0; 7]].concat());
                }
            });
        }
        $report.check_buffers("wrap", MAX_SPILLED_WORDS, |run| {
            let (kwf, secret) = (run.generate_keyed::<$kwf>(), run.generate_secret("secret", 16));
            let wrapped = run.call(|| kwf.wrap(b"valid", secret.as_array().unwrap()));
            run.add_output(&wrapped);
        });
    };
}

#[cfg(feature = "areion")]
#[test]
#[cfg_attr(debug_assertions, ignore = "needs --release")]
fn areion() {
    use areion::{aead::consts::U32, *};
    let mut report = Report::default();
    check_masked_aead!(&mut report, Areion256Opp, Areion256);
    check_masked_aead!(&mut report, Opp<Areion256, U32, U32>, Areion256);
    check_masked_aead!(&mut report, Areion512Opp, Areion512);
    check_masked_aead!(&mut report, Areion256Otr, Areion256);
    check_kwf!(report, Areion512Kwf);
    report.assert_clean();
}

#[cfg(feature = "simpira")]
#[test]
#[cfg_attr(debug_assertions, ignore = "needs --release")]
fn simpira() {
    use simpira::*;
    let mut report = Report::default();
    check_masked_aead!(&mut report, Simpira256Opp, Simpira256);
    check_masked_aead!(&mut report, Simpira256Otr, Simpira256);
    check_kwf!(report, Simpira512Kwf);

    for block_count in [1, 37] {
        report.check_buffers(&format!("Simpira256Em of {block_count}"), MAX_SPILLED_WORDS, |run| {
            let cipher = run.generate_keyed::<Simpira256Em>();
            let mut blocks = vec![Default::default(); block_count];
            run.call(|| cipher.encrypt_blocks(&mut blocks));
        });
    }

    // Each fixed width has its own kernel, and the other widths share one.
    for len in [32, 48, 64, 80, 96, 128, 512, 4096] {
        type Call = fn(&SimpiraWide, &mut [u8], usize) -> Result<(), WideError>;
        let calls: [(&str, usize, Call); 4] = [
            ("encrypt", 1, |cipher, data, _| cipher.encrypt(&[7; 32], data)),
            ("decrypt", 1, |cipher, data, _| cipher.decrypt(&[7; 32], data)),
            ("encrypt_sectors", 19, |cipher, data, len| cipher.encrypt_sectors(5, len, data)),
            ("decrypt_sectors", 19, |cipher, data, len| cipher.decrypt_sectors(5, len, data)),
        ];
        for (name, sector_count, call) in calls {
            report.check_stack(&format!("SimpiraWide::{name} of {len} bytes"), |run| {
                let cipher = run.generate_keyed::<SimpiraWide>();
                let mut data = run.generate_secret("input", sector_count * len);
                run.call(|| call(&cipher, &mut data, len)).unwrap();
            });
        }
        for name in ["encryption", "decryption", "failed decryption"] {
            report.check_stack(&format!("SimpiraAead {name} of {len} bytes"), |run| {
                let (cipher, nonce) = (run.generate_keyed::<SimpiraAead>(), [7; 16].into());
                let mut buffer = run.generate_secret("plaintext", len);
                let mut encrypt =
                    || cipher.encrypt_slice(&nonce, b"ad", &mut buffer, len - 20).is_ok();
                if name == "encryption" {
                    return assert!(run.call(encrypt));
                }
                assert!(encrypt());
                let ad: &[u8] = if name == "decryption" { b"ad" } else { b"other" };
                let is_ok = run.call(|| cipher.decrypt_slice(&nonce, ad, &mut buffer).is_ok());
                assert_eq!(is_ok, name == "decryption");
            });
        }
    }
    report.assert_clean();
}

#[cfg(feature = "simpira")]
#[test]
fn simpira_aead_frees_no_plaintext() {
    use simpira::{KeyInit, SimpiraAead};
    heap::assert_no_plaintext_is_freed(|buffer| {
        SimpiraAead::new(&[1; 32].into()).encrypt_in_place(&[7; 16].into(), b"", buffer).unwrap();
    });
}

#[cfg(feature = "lemac")]
#[test]
#[cfg_attr(debug_assertions, ignore = "needs --release")]
fn lemac() {
    use lemac::{Mac, MacKey, Message, Variant, hazmat::LeMac0Variant, variant};
    // The 13 state words and a block exceed the registers, so some initial words are spilled.
    const MAX_SPILLED_WORDS: usize = 10;
    const NONCE: [u8; 16] = [7; 16];

    fn check<V: Variant>(report: &mut Report) {
        let generate_key = stack::Run::generate_keyed::<MacKey<V>>;
        let format_name = |call, count| format!("{} {call} of {count}", std::any::type_name::<V>());
        for len in [0, 20, 128, 1500, 5000] {
            let message = vec![1; len];
            report.check_buffers(&format_name("mac", len), MAX_SPILLED_WORDS, |run| {
                let key = generate_key(run);
                let tag = run.call(|| key.mac(&NONCE, &message));
                assert_eq!(tag, key.mac(&NONCE, &message));
            });
            report.check_buffers(&format_name("Mac::finalize", len), MAX_SPILLED_WORDS, |run| {
                let key = generate_key(run);
                let tag = run.call(|| key.start(&NONCE).chain_update(&message).finalize());
                assert_eq!(tag.into_bytes(), key.mac(&NONCE, &message));
            });
            report.check_stack(&format_name("failed verify", len), |run| {
                let key = generate_key(run);
                run.call(|| key.verify(&NONCE, &message, &[0; 16])).unwrap_err();
            });
            report.check_stack(&format_name("failed Mac::verify", len), |run| {
                let key = generate_key(run);
                let mac = key.start(&NONCE).chain_update(&message);
                run.call(|| mac.verify(&[0; 16].into())).unwrap_err();
            });
        }
        for lens in aeads::list_batches() {
            for (name, is_verify) in [("mac_many", false), ("failed verify_many", true)] {
                report.check_stack(&format_name(name, lens.len()), |run| {
                    let (keys, data) = ([generate_key(run), generate_key(run)], vec![1; 5000]);
                    let messages = lens.iter().enumerate().map(|(index, &len)| {
                        let key = &*keys[index / 9 % 2];
                        (index, Message { key, nonce: NONCE, data: &data[..len] })
                    });
                    let mut tags = vec![[0; 16]; lens.len()];
                    if is_verify {
                        let items = messages.map(|(index, message)| (index, message, [0; 16]));
                        run.call(|| MacKey::verify_many(items, |_, r| assert!(r.is_err())));
                    } else {
                        run.call(|| MacKey::mac_many(messages, |index, tag| tags[index] = tag));
                        run.add_output(tags.as_flattened());
                    }
                });
            }
        }
    }
    let mut report = Report::default();
    check::<variant::LeMac>(&mut report);
    check::<LeMac0Variant>(&mut report);
    check::<variant::PetitMac>(&mut report);
    report.assert_clean();
}

#[cfg(feature = "ascon-neon")]
#[test]
#[cfg_attr(debug_assertions, ignore = "needs --release")]
fn ascon() {
    use aeads::{NO_MASKS, check_batches, check_calls};
    use ascon_neon::*;
    const MAX_SPILLED_WORDS: usize = 0;

    fn check<A: AeadMany + KeyInit>(report: &mut Report) {
        check_calls::<A>(report, NO_MASKS, MAX_SPILLED_WORDS);
        check_batches::<A>(report, NO_MASKS);
    }
    let mut report = Report::default();
    check::<AsconAead128>(&mut report);
    check::<TruncatedAsconAead128<aead::consts::U8>>(&mut report);
    check::<MaskedAsconAead128>(&mut report);
    check::<Ascon128>(&mut report);
    check::<Ascon128a>(&mut report);
    check::<Ascon80pq>(&mut report);
    report.check_stack("failed Verifier::finish", |run| {
        let cipher = run.generate_keyed::<AsconAead128>();
        let mut verifier = cipher.start(&[7; 16].into()).verifier();
        verifier.update(&[1; 45]);
        run.call(|| verifier.finish(&[0; 16].into())).unwrap_err();
    });
    report.assert_clean();
}

#[cfg(feature = "orthros")]
#[test]
#[cfg_attr(debug_assertions, ignore = "needs --release")]
fn orthros() {
    use aeads::{NO_MASKS, check_calls};
    use orthros::*;
    const MAX_SPILLED_WORDS: usize = 0;

    let mut report = Report::default();
    check_calls::<OrthrosGcm>(&mut report, NO_MASKS, MAX_SPILLED_WORDS);
    for block_count in [1, 2, 3, 4, 5, 37, 600] {
        let format_name = |call| format!("{call} of {block_count} blocks");
        let generate_key = stack::Run::generate_keyed::<Orthros>;
        report.check_buffers(&format_name("encrypt_blocks"), MAX_SPILLED_WORDS, |run| {
            let (cipher, mut blocks) = (generate_key(run), vec![Block::default(); block_count]);
            run.call(|| cipher.encrypt_blocks(&mut blocks));
        });
        report.check_buffers(&format_name("apply_keystream"), MAX_SPILLED_WORDS, |run| {
            let (cipher, mut keystream) = (generate_key(run), vec![0; 16 * block_count]);
            let mut stream = cipher.ctr(&Block::default());
            run.call(|| stream.apply_keystream(&mut keystream));
            run.add_secret("keystream", &keystream);
        });
        report.check_stack(&format_name("failed OrthrosCmac::verify_reset"), |run| {
            let mut mac = run.generate_keyed::<OrthrosCmac>();
            mac.update(&vec![1; 16 * block_count]);
            run.call(|| mac.verify_reset(&Block::default())).unwrap_err();
        });
    }
    // Bit planes and intermediate states match no known secret.
    for block_count in [5, 37, 126, 512] {
        report.check_stack(&format!("batch of {block_count} blocks"), |run| {
            let cipher = run.generate_keyed::<Orthros>();
            let mut blocks = vec![Block::default(); block_count];
            run.call(|| cipher.encrypt_blocks(&mut blocks));
        });
    }
    report.assert_clean();
}
