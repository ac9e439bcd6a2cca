//! What does a pretrained sentence encoder make of some text?
//!
//! The `encoder-offline` feature, which `encoder` includes, brings the code that runs one. Without
//! it an encoder can be named, and every attempt to open one says which feature to build.

#[cfg(feature = "encoder-offline")]
mod bert;
mod hub;
mod pretrained;
#[cfg_attr(not(feature = "encoder-offline"), path = "absent.rs")]
mod runtime;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::pretrained::Pretrained;
use self::runtime::Runtime;
use crate::math::Matrix;

/// The most tokens read from one call: about two minutes of speech.
pub const BUDGET: usize = 512;

/// A sentence-transformers model of the BERT family. Clones share its weights.
#[derive(Clone)]
pub struct Encoder {
    pretrained: Arc<Pretrained>,
    runtime: Arc<Runtime>,
}

/// Why an encoder cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum EncoderError {
    #[error(
        "this build cannot {what} a sentence encoder: install calltheme with `--features encoder`"
    )]
    NotBuilt { what: &'static str },
    #[error(
        "there is no such folder, and a name on Hugging Face has the form owner/model, \
         such as sentence-transformers/all-MiniLM-L6-v2"
    )]
    Name,
    #[error("{file}: {cause}")]
    File { file: &'static str, cause: String },
    #[error(
        "{what} is not supported: use a sentence-transformers BERT model with mean pooling, \
         such as sentence-transformers/all-MiniLM-L6-v2"
    )]
    Unsupported { what: String },
}

/// The tokens of some texts, in order.
pub struct Encoded {
    /// A row a token.
    pub vectors: Matrix,
    /// Which text each token came from. A window's markers go with the text beside them.
    pub texts: Vec<usize>,
    /// Whether the texts went on past the [`BUDGET`].
    pub is_cut: bool,
}

impl Encoder {
    /// Reads a folder that sentence-transformers saved, with its weights in `model.safetensors`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, EncoderError> {
        let folder = folder.as_ref();
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        Self::gather(&name, |file| Ok(folder.join(file)))
    }

    /// `locate` is asked for the small files first, so an unsupported model costs no long download.
    fn gather(
        name: &str,
        locate: impl Fn(&'static str) -> Result<PathBuf, String>,
    ) -> Result<Self, EncoderError> {
        Self::new(Pretrained::gather(name, locate)?.into())
    }

    pub(crate) fn new(pretrained: Arc<Pretrained>) -> Result<Self, EncoderError> {
        Ok(Self { runtime: Runtime::new(&pretrained)?.into(), pretrained })
    }

    pub(crate) fn pretrained(&self) -> &Arc<Pretrained> {
        &self.pretrained
    }

    /// The mean of a sentence's first [`BUDGET`] tokens' vectors, to compare with other runtimes.
    #[doc(hidden)]
    pub fn embed(&self, sentence: &str) -> Vec<f32> {
        let vectors = self.encode([sentence].into_iter()).vectors;
        let mean = vectors.view().mean_axis(ndarray::Axis(0));
        mean.map_or_else(|| vec![0.0; self.pretrained.width()], |mean| mean.to_vec())
    }

    /// Encodes windows of whole texts. Only a text longer than a window is split.
    pub(crate) fn encode<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Encoded {
        let (mut tokens, mut is_cut) = (Vec::new(), false);
        for (number, text) in texts.enumerate() {
            // No tokeniser needs more text than this to fill the budget.
            let read = text.floor_char_boundary(64 * BUDGET);
            tokens.extend(self.runtime.tokenize(&text[..read]).into_iter().map(|id| (id, number)));
            is_cut = tokens.len() > BUDGET || read < text.len();
            if is_cut {
                break;
            }
        }
        tokens.truncate(BUDGET);

        let (mut rows, mut texts) = (Vec::new(), Vec::new());
        for window in windows(&tokens, self.pretrained.window - MARKERS) {
            let (ids, owners): (Vec<u32>, Vec<usize>) = window.iter().copied().unzip();
            rows.extend(self.runtime.run(&self.pretrained, &ids));
            texts.extend(owners.first().into_iter().chain(&owners).chain(owners.last()));
        }
        let width = self.pretrained.width();
        let vectors = Matrix::from_rows(width, &Vec::from_iter(rows.chunks_exact(width)));
        Encoded { vectors, texts, is_cut }
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.pretrained.fmt(out)
    }
}

/// The tokens that open and close each window.
const MARKERS: usize = 2;

/// Cuts `(id, text)` tokens into runs of at most `room`, between texts wherever that can be done.
fn windows(mut tokens: &[(u32, usize)], room: usize) -> impl Iterator<Item = &[(u32, usize)]> {
    std::iter::from_fn(move || {
        let is_boundary = |&at: &usize| at == tokens.len() || tokens[at - 1].1 != tokens[at].1;
        let most = room.min(tokens.len());
        let length = (1..=most).rev().find(is_boundary).unwrap_or(most);
        tokens.split_off(..length).filter(|window| !window.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_end_between_turns_unless_one_is_too_long() {
        let lengths = |turns: &[usize]| {
            let tokens = (0..).zip(turns).flat_map(|(turn, &length)| vec![(0, turn); length]);
            windows(&Vec::from_iter(tokens), 5).map(<[_]>::len).collect::<Vec<_>>()
        };
        assert_eq!(lengths(&[2, 3, 4, 2]), [5, 4, 2]);
        assert_eq!(lengths(&[1, 12, 3]), [1, 5, 5, 5]);
        assert_eq!(lengths(&[]), [0; 0]);
    }
}
