//! Any bytes are either rejected as a serialized state, or resume to the same output on every backend.

#![cfg_attr(fuzzing, no_main)]

use fuzz::Source;
use test_support::for_each_backend;

fuzz::define_target!(check_resumption);

/// Serializing and deserializing partway through the message must not change the result.
fn check_resumption(source: &mut Source) {
    let algorithm = source.choose_algorithm(|a| a.deserialize.is_some());
    let deserialize = algorithm.deserialize.unwrap();

    // Arbitrary bytes, but often with trailing zeros, as the formats require.
    let mut serialized = vec![0; algorithm.instantiate(&[]).start(&[], &[]).serialize().len()];
    let filled_len = source.next_int(serialized.len());
    for bytes in serialized[..filled_len].chunks_mut(8) {
        bytes.copy_from_slice(&source.next_u64().to_le_bytes()[..bytes.len()]);
    }

    // An MD state at its length limit does not deserialize, so the message stops one byte short.
    let mut message = source.next_message();
    if algorithm.info.name.contains("Md") {
        let absorbed_len = u64::from_le_bytes(serialized[32..40].try_into().unwrap());
        let max_len = u64::saturating_sub((1 << 60) - 1, absorbed_len);
        message.truncate(max_len.try_into().unwrap_or(usize::MAX));
    }

    let (front, back) = message.split_at(source.next_int(message.len()));
    let xof_len = source.next_len(512);
    let absorb = |serialized: &[u8], input: &[u8]| {
        let mut state = deserialize(serialized)?;
        state.update(&mut input.to_vec());
        Some((state.serialize(), state.finalize(xof_len)))
    };
    let expected = absorb(&serialized, &message);
    for_each_backend(|| {
        let resumed = absorb(&serialized, front).map(|(state, _)| absorb(&state, back).unwrap());
        assert_eq!(resumed, expected, "{}", algorithm.info.name);
    });
}
