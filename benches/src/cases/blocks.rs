use super::{DIRECTIONS, SINGLE_CALLS, Table};
use crate::calls::{keyed, new_key, to_array, unkeyed};
use crate::case::{Axis, Case, Section::*};
use crate::{BATCH_LEN, baselines::Baselines, benchmark::Burst, subject::Subject};
use areion::Permutation;
use cipher::{Array, Block, BlockCipherDecrypt, BlockCipherEncrypt, KeyIvInit, StreamCipher};
use registry::{Info, Keyed, Visitor};
use simpira::SimpiraWide;

const PERMUTATION_CALLS: [&str; 2] = ["permute", "invert"];

pub(super) struct Blocks<'a>(pub(super) &'a mut Table, pub(super) &'a Baselines);

impl Visitor for Blocks<'_> {
    fn permutation<P: Permutation<State = [u8; N]>, const N: usize>(&mut self, info: Info) {
        let table = self.0.select(info.name, Primitives);
        let permute = unkeyed(|state| P::permute(state.try_into().unwrap()));
        let invert = unkeyed(|state| P::invert(state.try_into().unwrap()));
        let calls = [(permute, P::permute_many as fn(&mut [[u8; N]])), (invert, P::invert_many)];
        for (verb, (single, call)) in PERMUTATION_CALLS.into_iter().zip(calls) {
            let batch =
                Subject::per_batch(|_| (), move |_, burst| call(burst.ring.as_chunks_mut().0));
            let [single, batch] = restrict_states(single, batch, |size| size == N);
            let count_rounds = move |_| info.aes_rounds;
            table.add(verb, &single, &[]).fixed(&[N], 1).latency(&[N]).aes_rounds(count_rounds);
            let case = table.add(&format!("{verb}_many"), &batch, &[]).aes_rounds(count_rounds);
            case.against_ours(SINGLE_CALLS, &single).fixed(&[N], 192).sweep(Axis::Count, N, 1);
        }
    }

    fn simpira_any_width(&mut self, info: Info) {
        let table = self.0.select(info.name, Primitives);
        for (i, verb) in PERMUTATION_CALLS.into_iter().enumerate() {
            let call = [simpira::permute, simpira::invert][i];
            let single = unkeyed(move |state| call(state).unwrap());
            let call = [simpira::permute_many, simpira::invert_many][i];
            let call = move |_: &[()], burst: Burst<'_>| call(burst.stride, burst.ring).unwrap();
            let [single, batch] =
                restrict_states(single, Subject::per_batch(|_| (), call), is_width);
            let case = table.add(verb, &single, &[]).aes_rounds(count_simpira_rounds);
            case.fixed(&[32, 512, 4096], 1).sweep(Axis::Width, 16, 1);
            let case = table.add(&format!("{verb}_many"), &batch, &[]);
            sweep_widths(case.fixed(&[16, 32, 64, 80, 128], 120), &single);
        }
    }

    fn simpira_wide(&mut self, info: Info) {
        let table = self.0.select_keyed::<SimpiraWide>(info, Sectors);
        for (i, verb) in DIRECTIONS.into_iter().enumerate() {
            let call = [SimpiraWide::encrypt_sectors, SimpiraWide::decrypt_sectors][i];
            let single =
                keyed(move |key, _, data, _| call(key, 1 << 20, data.len(), data).unwrap());
            let batch = Subject::per_batch(new_key, move |keys, burst| {
                call(&keys[0], 1 << 20, burst.stride, burst.ring).unwrap();
            });
            let [single, batch] =
                restrict_states(single, batch, |size| size > 16 && is_width(size));
            let case = table.add(&format!("{verb}_sectors"), &batch, &self.1.sectors[i]);
            case.fixed(&[512, 4096], 1).fixed(&[512, 4096], BATCH_LEN).sweep(Axis::Width, 16, 1);
            sweep_widths(case, &single);
        }
    }

    fn prf<C: BlockCipherEncrypt + Keyed>(&mut self, info: Info) {
        let ours = process_blocks(C::encrypt_block, C::encrypt_blocks);
        let aes = process_blocks(aes::Aes128Enc::encrypt_block, aes::Aes128Enc::encrypt_blocks);
        add_blocks(self.0.select_keyed::<C>(info, Primitives), info, "encrypt", ours, aes);
    }

    fn block_cipher<C: BlockCipherEncrypt + BlockCipherDecrypt + Keyed>(&mut self, info: Info) {
        self.prf::<C>(info);
        let ours = process_blocks(C::decrypt_block, C::decrypt_blocks);
        let aes = process_blocks(aes::Aes128Dec::decrypt_block, aes::Aes128Dec::decrypt_blocks);
        add_blocks(self.0, info, "decrypt", ours, aes);
    }

    fn stream_cipher<S: KeyIvInit + StreamCipher + 'static>(&mut self, info: Info) {
        fn new_and_apply<S: KeyIvInit + StreamCipher>() -> Subject {
            Subject::per_packet(Clone::clone, |key, nonce, buffer, _| {
                S::new(to_array(key), to_array(nonce)).apply_keystream(buffer)
            })
        }
        let aes = new_and_apply::<ctr::Ctr128BE<aes::Aes128Enc>>().named("AES-CTR (ctr)", "AES");
        let table = self.0.select(info.name, Encryption);
        table.add("new and apply_keystream", &new_and_apply::<S>(), &[aes]).messages(&[64, 1500]);
    }
}

/// Restricts two calls to the valid state sizes, and makes the states of `batch` contiguous.
fn restrict_states(single: Subject, batch: Subject, is_valid: fn(usize) -> bool) -> [Subject; 2] {
    let batch = batch.adapted(|workload| workload.is_contiguous = true);
    [single.filter_sizes(is_valid), batch.filter_sizes(is_valid)]
}

fn is_width(size: usize) -> bool {
    simpira::permute_many(size, &mut []).is_ok()
}

/// Adds the series of a batch call on Simpira states of any width.
fn sweep_widths(case: &mut Case, single: &Subject) {
    case.against_ours(SINGLE_CALLS, single).aes_rounds(count_simpira_rounds);
    case.sweep(Axis::Width, 16, BATCH_LEN).sweep(Axis::Count, 80, 1).sweep(Axis::Count, 528, 1);
}

fn count_simpira_rounds(width: usize) -> usize {
    match width / 16 {
        1 => 12,
        3 => 42,
        block_count @ (2 | 4 | 6) => 15 * block_count,
        8 => 144,
        block_count => 24 * block_count - 36,
    }
}

/// One call per block of each buffer, and one call per buffer.
fn process_blocks<C: Keyed + cipher::BlockSizeUser>(
    single: impl Fn(&C, &mut Block<C>) + Clone + 'static,
    batch: impl Fn(&C, &mut [Block<C>]) + Clone + 'static,
) -> [Subject; 2] {
    let single = keyed(move |key, _, buffer, _| {
        Array::slice_as_chunks_mut(buffer).0.iter_mut().for_each(|block| single(key, block));
    });
    [single, keyed(move |key, _, buffer, _| batch(key, Array::slice_as_chunks_mut(buffer).0))]
}

fn add_blocks(table: &mut Table, info: Info, verb: &str, ours: [Subject; 2], aes: [Subject; 2]) {
    let (block_len, aes) = (info.block_len, aes.map(|aes| [aes.named("AES-128 (aes)", "AES")]));
    let count_rounds = move |len| len / block_len * info.aes_rounds;
    let one_block = ours[0].filter_sizes(move |size| size == block_len);
    let case = table.add(&format!("{verb}_block"), &one_block, &aes[0]).aes_rounds(count_rounds);
    case.fixed(&[block_len], 1).latency(&[block_len]);
    let batch = ours[1].filter_sizes(move |size| size > 0 && size.is_multiple_of(block_len));
    let case = table.add(&format!("{verb}_blocks"), &batch, &aes[1]).aes_rounds(count_rounds);
    case.against_ours(SINGLE_CALLS, &ours[0]).sweep(Axis::Length, block_len, 1);
    case.fixed(&[64, 1024, 4096, 65536], 1);
}
