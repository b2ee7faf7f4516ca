use super::{ONE_SHOT, SINGLE_CALLS, Table};
use crate::calls::{self, keyed, new_key, prefix, split_message, to_array};
use crate::case::{Axis, Section::Authentication};
use crate::subject::{CallResult, Subject};
use crate::{Workload, baselines::Baselines, benchmark::Burst};
use digest::{FixedOutputReset, block_api::EagerHash};
use lemac::{KeyIvInit, Mac, MacKey, MacStream, Message, Variant, hazmat::Uhf};
use registry::{Hash, Info, Keyed, Visitor};

pub(super) struct Macs<'a>(pub(super) &'a mut Table, pub(super) &'a Baselines);

impl Visitor for Macs<'_> {
    fn mac<M: Mac + FixedOutputReset + Keyed>(&mut self, info: Info) {
        let cmac = calls::mac::<cmac::Cmac<aes::Aes128Enc>>().named("AES-CMAC (cmac)", "AES");
        let table = self.0.select_keyed::<M>(info, Authentication);
        table.add("mac", &calls::mac::<M>(), &[cmac]).messages(&[16, 64, 1500]);
    }

    fn md_hash<D: Hash + EagerHash>(&mut self, info: Info) {
        let baseline = calls::hmac::<sha2::Sha256>().named("HMAC-SHA-256", "MAC");
        let table = self.0.select(info.name, Authentication);
        table.add("HMAC", &calls::hmac::<D>(), &[baseline]).messages(&[64, 1500]);
    }

    fn universal_hash<V: Variant>(&mut self, info: Info)
    where
        Uhf<V>: Keyed,
    {
        let hash = keyed::<Uhf<V>, _>(|key, _, message, _| key.hash(message));
        let table = self.0.select(info.name, Authentication);
        table.add("hash", &hash, &self.1.macs).messages(&[64, 1500]);
    }

    fn nonce_mac<V: Variant>(&mut self, info: Info) {
        let (table, macs) = (self.0.select_keyed::<MacKey<V>>(info, Authentication), &self.1.macs);
        let mac = keyed::<MacKey<V>, _>(|key, nonce, message, _| key.mac(nonce, message));
        let [mac, verify] = mac.paired_with(keyed::<MacKey<V>, _>(|key, nonce, message, tag| {
            key.verify(nonce, message, prefix(tag)).unwrap()
        }));
        table.add("mac", &mac, macs).messages(&[64, 1500, 32768]).latency(&[64]);
        table.add("verify", &verify, macs).messages(&[64, 1500]);

        let [update, update_4_kib] = [usize::MAX, 4096].map(|chunk_len| {
            keyed::<MacKey<V>, _>(move |key, nonce, message, _| {
                let mut mac = key.start(nonce);
                message.chunks(chunk_len).for_each(|chunk| mac.update(chunk));
                mac.finalize().into_bytes()
            })
        });
        table.add("update", &update, macs).against_ours(ONE_SHOT, &mac).messages(&[64, 1500]);
        let case = table.add("update, 4 KiB chunks", &update_4_kib, &[]);
        case.against_ours(ONE_SHOT, &mac).fixed(&[32768], 1);
        let incremental = keyed::<MacKey<V>, _>(|key, nonce, message, _| {
            let mut mac = key.start(nonce);
            split_message(message).for_each(|chunk| mac.update(chunk));
            mac.finalize().into_bytes()
        });
        let expanding = Subject::per_packet(Clone::clone, |key, nonce, message, _| {
            let mac = MacStream::<V, MacKey<V>>::new(to_array(key), nonce.into());
            mac.chain_update(message).finalize().into_bytes()
        });
        table.add_forms("mac", &[("incremental", incremental), ("with key expansion", expanding)]);

        let batch = Subject::per_batch(new_key, mac_many::<V>);
        let [batch, verify_batch] =
            batch.paired_with(Subject::per_batch(new_key, verify_many::<V>));
        let case = table.add("mac_many", &batch, macs).against_ours(SINGLE_CALLS, &mac);
        let with_8_keys =
            |size| (Axis::Count, Workload { key_count: 8, ..Workload::fixed(size, 1) });
        case.batches(&[64, 1500]).sweeps.extend([50, 1400].map(with_8_keys));
        let case = table.add("verify_many", &verify_batch, macs);
        case.against_ours(SINGLE_CALLS, &verify).batches(&[64, 1500]);
    }
}

fn mac_many<V: Variant>(keys: &[MacKey<V>], burst: Burst<'_>) {
    let messages = burst.zip().map(|(packet, data, output)| {
        (output, Message { key: &keys[packet.key_index], nonce: packet.nonce, data })
    });
    MacKey::mac_many(messages, |output, tag| tag.store(output));
}

fn verify_many<V: Variant>(keys: &[MacKey<V>], burst: Burst<'_>) {
    let messages = burst.zip().map(|(packet, data, tag)| {
        ((), Message { key: &keys[packet.key_index], nonce: packet.nonce, data }, *prefix(tag))
    });
    MacKey::verify_many(messages, |(), result| result.unwrap());
}
