//! What is kept of a sentence-transformers model, and which models will do?

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use compact_str::CompactString;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{EncoderError, runtime};
use crate::math::Bytes;

pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";

/// An encoder as a model file holds it.
#[derive(Serialize, Deserialize)]
pub struct Pretrained {
    pub name: CompactString,
    pub(super) sizes: Sizes,
    /// The most tokens that it was trained to read at once.
    pub(super) window: usize,
    pub(super) tokenizer: Bytes,
    pub(super) tensors: Tensors,
}

/// Row-major, in little-endian half precision: half the file, at a cosine of 0.99999.
pub type Tensors = BTreeMap<CompactString, Bytes>;

/// Named as in `config.json`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sizes {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub max_position_embeddings: usize,
    pub layer_norm_eps: f32,
}

impl Pretrained {
    pub(super) fn gather(
        name: &str,
        locate: impl Fn(&'static str) -> Result<PathBuf, String>,
    ) -> Result<Self, EncoderError> {
        if cfg!(not(feature = "encoder-offline")) {
            return Err(EncoderError::NotBuilt { what: "run" });
        }
        let read = |file| {
            let path = locate(file).map_err(|cause| fault(file, cause))?;
            std::fs::read(path).map_err(|cause| fault(file, cause))
        };
        let json = |file| serde_json::from_slice(&read(file)?).map_err(|cause| fault(file, cause));

        let config: Value = json("config.json")?;
        expect(&config, "model_type", "bert")?;
        expect(&config, "hidden_act", "gelu")?;
        expect(&config, "position_embedding_type", "absolute")?;
        let sizes: Sizes = typed("config.json", config)?;
        for module in typed::<Vec<Value>>("modules.json", json("modules.json")?)? {
            let kind = module["type"].as_str().and_then(|kind| kind.rsplit('.').next());
            if !matches!(kind, Some("Transformer" | "Pooling" | "Normalize")) {
                return Err(unsupported(format!("the module {}", module["type"])));
            }
        }
        let pooling = json("1_Pooling/config.json")?;
        expect(&pooling, "pooling_mode", "mean")?;
        expect(&pooling, "pooling_mode_mean_tokens", true)?;
        for other in ["cls_token", "max_tokens", "mean_sqrt_len_tokens", "lasttoken"] {
            expect(&pooling, &format!("pooling_mode_{other}"), false)?;
        }
        let reading = json("sentence_bert_config.json")?;
        expect(&reading, "do_lower_case", false)?;
        // Newer releases of sentence-transformers leave the length to the tokeniser.
        let window = match reading["max_seq_length"].as_u64() {
            None => json("tokenizer_config.json")?["model_max_length"].as_u64(),
            given => given,
        };
        Ok(Self {
            name: name.into(),
            sizes,
            window: window
                .map_or(usize::MAX, |most| most as usize)
                .min(sizes.max_position_embeddings),
            tokenizer: Bytes(read(TOKENIZER)?),
            tensors: runtime::read_tensors(&read(WEIGHTS)?)?,
        })
    }

    /// How many numbers an embedding has.
    pub fn width(&self) -> usize {
        self.sizes.hidden_size
    }
}

impl fmt::Debug for Pretrained {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Encoder").field(&self.name).finish()
    }
}

/// A key that is absent has its default, which is the wanted value.
fn expect(config: &Value, key: &str, wanted: impl Into<Value>) -> Result<(), EncoderError> {
    match config.get(key) {
        Some(found) if *found != wanted.into() => Err(unsupported(format!("{key} {found}"))),
        _ => Ok(()),
    }
}

fn typed<T: DeserializeOwned>(file: &'static str, value: Value) -> Result<T, EncoderError> {
    serde_json::from_value(value).map_err(|cause| fault(file, cause))
}

pub fn fault(file: &'static str, cause: impl ToString) -> EncoderError {
    EncoderError::File { file, cause: cause.to_string() }
}

pub fn unsupported(what: impl Into<String>) -> EncoderError {
    EncoderError::Unsupported { what: what.into() }
}
