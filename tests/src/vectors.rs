//! The files of `vectors/`, and how an algorithm is checked against them.

use crate::{ALGORITHMS, Algorithm, Input, Output, Packet, SIZE_VARIANTS};
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use sha2::{Digest, Sha256};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../vectors");

/// One known answer. Fields that an algorithm does not have are empty.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Case {
    #[serde(with = "hex")]
    pub key: Vec<u8>,
    #[serde(with = "hex")]
    pub nonce: Vec<u8>,
    #[serde(with = "hex")]
    pub tweak: Vec<u8>,
    #[serde(with = "hex")]
    pub customization: Vec<u8>,
    #[serde(with = "hex")]
    pub ad: Vec<u8>,
    #[serde(with = "hex")]
    pub input: Vec<u8>,
    #[serde(with = "hex")]
    pub tag: Vec<u8>,
    /// Empty if the file has only `output_sha256`.
    #[serde(with = "hex")]
    pub output: Vec<u8>,
    pub output_len: usize,
    ad_len: Option<usize>,
    input_len: Option<usize>,
    #[serde(with = "hex")]
    pub output_sha256: Vec<u8>,
}

impl Case {
    /// Whether `output` is the expected one. Long outputs are compared by their SHA-256.
    pub fn output_is(&self, output: &[u8]) -> bool {
        match &*self.output_sha256 {
            [] => self.output == output,
            digest => *digest == *Sha256::digest(output),
        }
    }

    /// The arguments for `algorithm`, or `None` if their lengths are invalid for it.
    pub fn to_input(&self, algorithm: &Algorithm) -> Option<Input> {
        let nonce = if self.nonce.is_empty() { &self.tweak } else { &self.nonce };
        let (ad, message) = ([&*self.ad, &self.customization].concat(), self.input.clone());
        let is_valid = (self.key.len(), nonce.len()) == (algorithm.key_len, algorithm.nonce_len)
            && ad.len() <= algorithm.max_ad_len
            && (algorithm.accepts_len)(message.len())
            && (!algorithm.is_blockwise || message.len() == algorithm.info.block_len);
        is_valid.then(|| Input { key: self.key.clone(), nonce: nonce.clone(), ad, message })
    }

    /// A shorter tag is a prefix of a longer one, so tags are compared up to the shorter length.
    fn matches(&self, algorithm: &Algorithm, Output { body, tag }: &Output) -> bool {
        let body = if algorithm.has_body { &body[..] } else { &[] };
        if self.tag.is_empty() {
            return self.output_is(&[body, tag].concat());
        }
        let len = tag.len().min(self.tag.len()).max(1);
        self.output_is(body) && tag.starts_with(&self.tag[..len])
    }

    /// Checks the one-shot call in both directions, and the other interfaces where they are cheap.
    fn check(&self, algorithm: &Algorithm, input: &Input) -> bool {
        if algorithm.is_xof {
            return self.output_is(&finalize_split(algorithm, input, self.output_len));
        }
        let Some(output) = algorithm.try_forward(input) else { return false };
        let inverse = algorithm.backward(input, &output);
        let is_mac = algorithm.authenticates && !algorithm.has_body;
        self.matches(algorithm, &output)
            && inverse.is_none_or(|(accepted, message)| accepted && message == input.message)
            && (!algorithm.is_blockwise || check_block_batch(algorithm, input, &output))
            && (!is_mac || finalize_split(algorithm, input, 0) == output.tag)
            && (!is_mac || check_mac_batch(algorithm, input, &output.tag))
    }
}

fn finalize_split(algorithm: &Algorithm, input: &Input, xof_len: usize) -> Vec<u8> {
    let (instance, mut message) = (algorithm.instantiate(&input.key), input.message.clone());
    let mut state = instance.start(&input.nonce, &input.ad);
    let (front, back) = message.split_at_mut(input.message.len() / 3);
    state.update(front);
    state.update(back);
    state.finalize(xof_len)
}

fn check_block_batch(algorithm: &Algorithm, input: &Input, Output { body, tag }: &Output) -> bool {
    // Orthros needs 128 blocks for a bitsliced batch on every backend.
    let count = if algorithm.info.aes_rounds == 0 { 128 } else { 2 };
    let batch = algorithm.forward(&Input { message: input.message.repeat(count), ..input.clone() });
    batch == Output { body: body.repeat(count), tag: tag.repeat(count) }
}

fn check_mac_batch(algorithm: &Algorithm, input: &Input, tag: &[u8]) -> bool {
    let Some(backward_batch) = algorithm.backward_batch else { return true };
    let (mut messages, mut accepted_count) = ([input.message.clone(), input.message.clone()], 0);
    let packets =
        messages.iter_mut().map(|m| Packet { input, ad: &[], buffer: (&mut **m).into(), tag });
    backward_batch(packets.collect(), &mut |_, result| accepted_count += result.iter().len());
    accepted_count == 2
}

/// One file of `vectors/`.
#[derive(Clone, Copy, Debug)]
pub struct VectorFile {
    /// The file's name, without `.json`.
    pub name: &'static str,
    json: &'static [u8],
}

#[allow(clippy::missing_panics_doc, reason = "the files are embedded, and the suite parses each")]
impl VectorFile {
    /// Every file.
    pub fn all() -> impl Iterator<Item = Self> {
        FILES.files().filter_map(|file| {
            Some(Self { name: file.path().to_str()?.strip_suffix(".json")?, json: file.contents() })
        })
    }

    /// The file `vectors/NAME.json`, which must exist.
    pub fn named(name: &str) -> Self {
        Self::all().find(|file| file.name == name).expect(name)
    }

    /// Parses the cases, and expands `ad_len` and `input_len`.
    pub fn cases(self) -> Vec<Case> {
        #[derive(Deserialize)]
        struct File {
            cases: Vec<Case>,
        }
        let File { mut cases } = serde_json::from_slice(self.json).expect(self.name);
        for case in &mut cases {
            for (bytes, len) in [(&mut case.ad, case.ad_len), (&mut case.input, case.input_len)] {
                if let Some(len) = len {
                    *bytes = (0..251).collect::<Vec<u8>>().repeat(len.div_ceil(251));
                    bytes.truncate(len);
                }
            }
        }
        cases
    }

    /// Whether `case` applies to at least one of this file's algorithms, and all of those pass it.
    pub fn passes(self, case: &Case) -> bool {
        let results: Vec<_> = (ALGORITHMS.iter().chain(&*SIZE_VARIANTS))
            .filter(|algorithm| algorithm.info.vector_file == self.name)
            .filter_map(|algorithm| Some(case.check(algorithm, &case.to_input(algorithm)?)))
            .collect();
        !results.is_empty() && !results.contains(&false)
    }

    /// Checks every case on the current backend, and returns their count.
    ///
    /// # Errors
    /// Names the first case that fails.
    pub fn run(self) -> Result<usize, String> {
        let cases = self.cases();
        match cases.iter().position(|case| !self.passes(case)) {
            Some(index) => Err(format!("{}: wrong answer for case {index}", self.name)),
            None => Ok(cases.len()),
        }
    }
}
