//! How do an encoder's saved files become something that runs?

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};
use tokenizers::{EncodeOptions, Tokenizer};

use super::bert::Bert;
use super::pretrained::{TOKENIZER, Tensors, WEIGHTS, fault, unsupported};
use super::{EncoderError, MARKERS, Pretrained};
use crate::math::Bytes;

pub struct Runtime {
    tokenizer: Tokenizer,
    markers: [u32; MARKERS],
    bert: Bert,
}

impl Runtime {
    pub fn new(pretrained: &Pretrained) -> Result<Self, EncoderError> {
        let tokenizer = tokenizers::from_bytes(&pretrained.tokenizer.0)
            .map_err(|cause| fault(TOKENIZER, cause))?;
        let markers: [u32; MARKERS] = ids(&tokenizer, "", true)
            .try_into()
            .map_err(|_| unsupported("a tokeniser that does not mark a text's start and end"))?;
        let bert = Bert::new(pretrained)?;
        let highest = tokenizer.get_vocab(true).map(|(_, id)| id).chain(markers).max();
        if highest >= Some(bert.tokens as u32) {
            return Err(fault(TOKENIZER, format!("it has more tokens than {WEIGHTS}")));
        }
        Ok(Self { tokenizer, markers, bert })
    }

    pub fn tokenize(&self, text: &str) -> Vec<u32> {
        ids(&self.tokenizer, text, false)
    }

    /// The vector of each token of one window, and of the markers around them, end to end.
    pub fn run(&self, pretrained: &Pretrained, ids: &[u32]) -> Vec<f32> {
        let [open, close] = self.markers;
        self.bert.run(pretrained, &[&[open], ids, &[close]].concat())
    }
}

/// Text that the tokeniser cannot spell has no tokens.
fn ids(tokenizer: &Tokenizer, text: &str, with_markers: bool) -> Vec<u32> {
    let options = EncodeOptions::default()
        .with_add_special_tokens(with_markers)
        // A caller who says "[SEP]" has said a word.
        .with_encode_special_tokens(true)
        .without_padding()
        .without_truncation();
    let mut tokens = Vec::new();
    _ = tokenizer.encode_into(text, &options, &mut tokens);
    tokens.into_iter().map(|token| token.id()).collect()
}

pub fn read_tensors(file: &[u8]) -> Result<Tensors, EncoderError> {
    fn halves<const N: usize>(bytes: &[u8], read: impl Fn([u8; N]) -> f32) -> Bytes {
        let values = bytes.as_chunks().0.iter();
        Bytes(values.flat_map(|&value| f16::from_f32(read(value)).to_le_bytes()).collect())
    }
    let tensors = SafeTensors::deserialize(file).map_err(|cause| fault(WEIGHTS, cause))?;
    let weights = tensors.iter().filter(|(name, _)| {
        (name.starts_with("embeddings.") || name.starts_with("encoder.")) && !name.ends_with("_ids")
    });
    let converted = weights.map(|(name, tensor)| {
        let values = match tensor.dtype() {
            Dtype::F32 => halves(tensor.data(), f32::from_le_bytes),
            Dtype::BF16 => halves(tensor.data(), |value| bf16::from_le_bytes(value).to_f32()),
            Dtype::F16 => Bytes(tensor.data().into()),
            other => return Err(unsupported(format!("a weight of type {other}"))),
        };
        Ok((name.into(), values))
    });
    converted.collect()
}
