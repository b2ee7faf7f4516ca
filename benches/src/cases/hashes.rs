use super::{SINGLE_CALLS, Table};
use crate::calls::{self, get_ad, prefix, read_xof, split_message, unkeyed};
use crate::case::{Axis, Section::Hashing};
use crate::subject::{CallResult, Subject};
use crate::{baselines::Baselines, benchmark::Burst};
use digest::{Digest, ExtendableOutputReset, TryCustomizedInit};
use registry::{CustomizedXof, FixedHash, Hash, HashState, Info, Visitor};

pub(super) struct Hashes<'a>(pub(super) &'a mut Table, pub(super) &'a Baselines);

impl Visitor for Hashes<'_> {
    fn fixed_hash<H: FixedHash<N>, const N: usize>(&mut self, info: Info) {
        let single = unkeyed(|input| H::hash(prefix(input))).filter_sizes(|size| size == N);
        let hash_many = |_: &[()], Burst { ring, outputs, .. }: Burst<'_>| {
            let inputs = ring.as_chunks().0;
            H::hash_many(inputs, &mut outputs.as_flattened_mut().as_chunks_mut().0[..inputs.len()]);
        };
        let batch = Subject::per_batch(|_| (), hash_many).filter_sizes(|size| size == N);
        let batch = batch.adapted(|workload| workload.is_contiguous = true);
        let table = self.0.select(info.name, Hashing);
        table.add("hash", &single, &self.1.hashes).fixed(&[N], 1).latency(&[N]);
        let case = table.add("hash_many", &batch, &self.1.batch_hashes).fixed(&[N], 192);
        case.against_ours(SINGLE_CALLS, &single).sweep(Axis::Count, N, 1);
        case.aes_rounds(move |_| info.aes_rounds);
    }

    fn hash<D: Hash>(&mut self, info: Info) {
        let Baselines { hashes, batch_hashes, ascon_hash, .. } = self.1;
        let baselines =
            if info.name.contains("Ascon") { [ascon_hash; 2] } else { [hashes, batch_hashes] };
        let (table, single) = (self.0.select(info.name, Hashing), calls::digest::<D>());
        let case = table.add("digest", &single, baselines[0]);
        case.messages(&[16, 64, 1024, 16384]).latency(&[16, 64]);
        let incremental = unkeyed(|message| {
            let mut hash = D::new();
            split_message(message).for_each(|chunk| Digest::update(&mut hash, chunk));
            hash.finalize()
        });
        table.add_forms("digest", &[("incremental", incremental)]);

        let batch = hash_many::<D>(None);
        let case = table.add("digest_many", &batch, baselines[1]).batches(&[64, 1024]);
        case.against_ours(SINGLE_CALLS, &single);
        case.aes_rounds(move |len| (len + 9).div_ceil(info.block_len) * info.aes_rounds);
        for prefix_len in [1, 13, 32] {
            let joined = batch.adapted(move |workload| workload.extra_len = prefix_len);
            let subject = hash_many(Some(D::new_with_prefix(vec![1; prefix_len])));
            let case =
                table.add(&format!("finalize_many, {prefix_len}-byte prefix"), &subject, &[]);
            case.against_ours("our digest_many, joined", &joined).batches(&[64, 1024]);
        }
    }

    fn xof<X: ExtendableOutputReset + Default + HashState>(&mut self, info: Info) {
        let baseline = read_xof(ascon_xof128::AsconXof128::default).named("ascon-xof128", "Ascon");
        let table = self.0.select(info.name, Hashing);
        table.add("read, from 32 bytes", &read_xof(X::default), &[baseline]).messages(&[64, 1024]);
    }

    fn customized_xof<X: CustomizedXof>(&mut self, info: Info) {
        let baseline =
            read_xof(|| ascon_xof128::AsconCxof128::try_new_customized(get_ad()).unwrap());
        let baselines = [baseline.named("ascon-xof128", "Ascon")];
        let subject = read_xof(|| X::try_new_customized(get_ad()).unwrap());
        let table = self.0.select(info.name, Hashing);
        table.add("customize and read, from 32 bytes", &subject, &baselines).messages(&[64, 1024]);
    }
}

/// `finalize_many` on `prefix_state` if there is one, or else `digest_many`.
fn hash_many<D: Hash>(prefix_state: Option<D>) -> Subject {
    let call = move |_: &[()], Burst { packets, ring, stride, outputs, .. }: Burst<'_>| {
        let inputs = packets.iter().zip(ring.chunks(stride));
        let messages = inputs.map(|(packet, buffer)| &buffer[..packet.len]);
        let store = |index: usize, digest: digest::Output<D>| digest.store(&mut outputs[index]);
        match &prefix_state {
            Some(state) => state.finalize_many(messages, store),
            None => D::digest_many(messages, store),
        }
    };
    Subject::per_batch(|_| (), call)
}
