//! The cases and workloads of particular algorithms, beyond those of their kind.

use super::Table;
use crate::calls::{keyed, split_message, unkeyed};
use crate::{Case, OURS, Section, Subject, Workload, baselines::aes_crate, calibration};
use areion::{Areion256, Permutation};
use cipher::StreamCipher;
use orthros::Orthros;

/// Case names, sizes, the batch length, and whether there is also a row of mixed lengths.
const EXTRA_ROWS: &[(&[&str], &[usize], usize, bool)] = &[
    (&["Areion256Opp encrypt_many"], &[64], 1, true),
    (&["Areion256Opp decrypt_many", "LeMac mac_many", "PetitMac mac_many"], &[], 1, true),
    (&["Areion512Md digest_many"], &[64, 1024], 64, true),
    (&["Simpira512Md digest_many"], &[1024], 64, false),
    (&["Simpira256Em encrypt_blocks"], &[32], 1, false),
    (&["LeMac mac"], &[16, 333], 1, false),
    (&["AsconAead128 encrypt", "AsconAead128 decrypt"], &[16], 1, false),
    (&["AsconAead128 encrypt, incremental, 100-byte chunks"], &[1500], 1, false),
    (&["AsconAead128 encrypt_many"], &[64], 5, false),
    (&["AsconAead128 encrypt_many", "AsconAead128 decrypt_many"], &[21], 32, true),
    (&["AsconHash256 digest_many"], &[21, 64, 1024], 64, true),
    (&["OrthrosGcm encrypt", "OrthrosGcm decrypt"], &[65536], 1, false),
];

pub(super) fn add_extra_cases(table: &mut Table) {
    for &(names, sizes, batch_len, has_mixed) in EXTRA_ROWS {
        for name in names {
            let case = table.get_case(name).fixed(sizes, batch_len);
            case.workloads.extend(has_mixed.then(|| Workload::mixed(60)));
        }
    }
    // The message, padding and zero blocks, the finalization, and two encryptions.
    let lemac = table.get_case("LeMac mac_many").aes_rounds(|len| 8 * (len / 64 + 5) + 90 + 20);
    let with_8_keys = |len| Workload { key_count: 8, ..Workload::fixed(len, 32) };
    lemac.workloads.extend([64, 1500].map(with_8_keys));
    // The inverse takes four AES instructions a round, and six to enter and leave its own form.
    table.get_case("Areion512 invert").aes_rounds(|_| 66);
    table.get_case("Areion512 invert_many").aes_rounds(|_| 66);
    table.get_case("Areion256 permute").baselines.push(aes_crate::areion_on_hazmat());
    add_bounds(table);
    add_orthros_ctr(table);
}

/// Compares calls with only the permutations or AES rounds that they need.
fn add_bounds(table: &mut Table) {
    let mac = table.get_case("LeMac mac").subject.clone();
    let mut compare = |name: &str, suffix: &str, baseline: Subject, sizes: &[usize]| {
        let Case { algorithm, operation, section, subject, .. } = table.get_case(name).clone();
        let table = table.select(algorithm, section);
        table.add(&(operation + suffix), &subject, &[baseline]).fixed(sizes, 1);
    };
    let permute = |call: fn(&mut [[u8; 32]])| unkeyed(move |bytes| call(bytes.as_chunks_mut().0));
    let areion = permute(Areion256::permute_many).paired_with(permute(Areion256::invert_many));
    for (name, bound) in [
        ("Areion256Opp encrypt", &areion[0]),
        ("Areion256Opp decrypt", &areion[1]),
        ("Areion256Otr encrypt", &areion[0]),
        ("Simpira256Opp encrypt", &permute(simpira::Simpira256::permute_many)),
    ] {
        let bound = bound.adapted(|workload| workload.size = 32 * (workload.size.div_ceil(32) + 3));
        compare(name, ", beside its bound", bound.named("its permutations", OURS), &[1500, 16384]);
    }
    compare("Areion256Opp encrypt", " vs AES-CTR", aes_crate::ctr_with_equal_rounds(), &[16384]);
    let rounds = calibration::lemac_rounds_only().named("its AES rounds", OURS);
    compare("LeMac mac", ", beside its bound", rounds, &[64, 1500]);
    let chained = mac.adapted(|w| *w = Workload::latency(w.size)).named("chained mac", OURS);
    compare("LeMac update", ", beside its latency", chained, &[64, 1500]);
}

/// Each message starts a stream from a key that is already expanded, which `KeyIvInit` cannot do.
fn add_orthros_ctr(table: &mut Table) {
    let one_shot =
        keyed::<Orthros, _>(|key, nonce, data, _| key.ctr(nonce.into()).apply_keystream(data));
    let incremental = keyed::<Orthros, _>(|key, nonce, buffer, _| {
        let mut stream = key.ctr(nonce.into());
        split_message(buffer).for_each(|chunk| stream.apply_keystream(chunk));
    });
    let mut output = Vec::new();
    let out_of_place = keyed::<Orthros, _>(move |key, nonce, input, _| {
        output.resize(input.len(), 0);
        key.ctr(nonce.into()).apply_keystream_b2b(input, &mut output);
    });
    let (table, call) = (table.select("OrthrosCtr", Section::Encryption), "apply_keystream");
    table.add(call, &one_shot, &[aes_crate::ctr()]).messages(&[64, 576, 1500, 65536]);
    table.add_forms(call, &[("incremental", incremental), ("to another buffer", out_of_place)]);
}
