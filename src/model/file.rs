//! How is a model saved, and how is a file proved sound before it is used?
//!
//! A file is the magic number, the format version, the payload's length, the payload's CRC-32
//! (all little-endian), and the payload in bincode.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use bincode::config::{self, Config};

use super::{Model, Saved};
use crate::encoder::{Encoder, EncoderError};

const MAGIC: [u8; 8] = *b"CALLTHEM";
const FORMAT: u32 = 1;
const HEADER_BYTES: usize = 24;
pub const LARGEST_FILE: usize = 2 << 30;

/// bincode counts an integer at its decoded width, up to eight times its size in the file.
fn encoding() -> impl Config {
    config::standard().with_limit::<{ LARGEST_FILE.saturating_mul(8) }>()
}

/// Why a model could not be read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum ModelError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a calltheme model: make one with `calltheme train`")]
    Foreign,
    #[error(
        "the model is in format {found}, and this calltheme reads format {FORMAT}: upgrade calltheme"
    )]
    Format { found: u32 },
    #[error("the model is cut short, at {found} bytes of {expected}: copy it again")]
    Cut { found: usize, expected: usize },
    #[error("the model is corrupt ({cause}): copy or train it again")]
    Corrupt { cause: String },
    #[error("the model takes {bytes} bytes, and the limit is {LARGEST_FILE}")]
    TooLarge { bytes: u64 },
    #[error(transparent)]
    Encoder(#[from] EncoderError),
}

fn corrupt(cause: impl ToString) -> ModelError {
    ModelError::Corrupt { cause: cause.to_string() }
}

impl Model {
    /// Reads a model file. The model takes its name from the file's stem.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        let path = path.as_ref();
        Self::read(&path.file_stem().unwrap_or_default().to_string_lossy(), File::open(path)?)
    }

    /// Reads the contents of a model file.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, ModelError> {
        Self::read(name, bytes)
    }

    fn read(name: &str, mut file: impl Read) -> Result<Self, ModelError> {
        let mut header = Vec::new();
        file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut header)?;
        let Header { length, checksum } = Header::parse(&header)?;
        let mut payload = Vec::new();
        file.take(length as u64 + 1).read_to_end(&mut payload)?;
        if payload.len() < length {
            return Err(ModelError::Cut {
                found: HEADER_BYTES + payload.len(),
                expected: HEADER_BYTES + length,
            });
        }
        if payload.len() > length || crc32fast::hash(&payload) != checksum {
            return Err(corrupt("its checksum does not match"));
        }
        // Borrowing means that a false length fails against the payload, before any allocation.
        let (saved, read): (Saved, _) =
            bincode::serde::borrow_decode_from_slice(&payload, encoding()).map_err(corrupt)?;
        if read != length || !saved.is_sound() {
            return Err(corrupt("its parts do not fit together"));
        }
        let encoder = saved.encoder.clone().map(Encoder::new).transpose()?;
        Ok(Self::new(name, checksum, saved, encoder))
    }

    /// The contents of a model file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, ModelError> {
        let payload = payload(&self.saved)?;
        let (length, checksum) = (payload.len() as u64, crc32fast::hash(&payload));
        Ok([
            &MAGIC[..],
            &FORMAT.to_le_bytes(),
            &length.to_le_bytes(),
            &checksum.to_le_bytes(),
            &payload,
        ]
        .concat())
    }

    /// Writes a model file. A reader sees the old file or the new one, never a part of either.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ModelError> {
        let path = path.as_ref();
        let folder =
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        // Created like any file, so that the umask decides who may read it.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(&self.to_bytes()?)?;
        file.as_file().sync_all()?;
        file.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    }
}

pub(super) fn checksum(saved: &Saved) -> Result<u32, ModelError> {
    Ok(crc32fast::hash(&payload(saved)?))
}

fn payload(saved: &Saved) -> Result<Vec<u8>, ModelError> {
    let payload = bincode::serde::encode_to_vec(saved, encoding()).map_err(io::Error::other)?;
    within_limit(payload.len() as u64)?;
    Ok(payload)
}

fn within_limit(bytes: u64) -> Result<usize, ModelError> {
    usize::try_from(bytes)
        .ok()
        .filter(|&bytes| bytes <= LARGEST_FILE)
        .ok_or(ModelError::TooLarge { bytes })
}

struct Header {
    length: usize,
    checksum: u32,
}

impl Header {
    fn parse(bytes: &[u8]) -> Result<Self, ModelError> {
        let cut = || ModelError::Cut { found: bytes.len(), expected: HEADER_BYTES };
        let rest = bytes
            .strip_prefix(&MAGIC)
            .ok_or_else(|| if MAGIC.starts_with(bytes) { cut() } else { ModelError::Foreign })?;
        let (format, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let found = u32::from_le_bytes(*format);
        if found != FORMAT {
            return Err(ModelError::Format { found });
        }
        let (length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let checksum = u32::from_le_bytes(*rest.first_chunk().ok_or_else(cut)?);
        Ok(Self { length: within_limit(u64::from_le_bytes(*length))?, checksum })
    }
}

impl Saved {
    fn is_sound(&self) -> bool {
        let width = self.encoder.as_ref().map_or(0, |encoder| encoder.width());
        self.themes.len() >= 2
            && (0.0..=1.0).contains(&self.held_out.min_confidence)
            && self.familiarity.is_sound()
            && self.views.is_sound()
            && self.fusion.fits(self.views.shape(), width, self.themes.len())
    }
}
