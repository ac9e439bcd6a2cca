//! How is an encoder fetched by its name?

use super::{Encoder, EncoderError};

impl Encoder {
    /// Fetches a model such as `sentence-transformers/all-MiniLM-L6-v2` from Hugging Face, through
    /// its usual cache. This needs the feature `encoder`.
    pub fn fetch(name: &str) -> Result<Self, EncoderError> {
        // Only what looks like owner/model is sent to a server.
        let is_part = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let parts = name.split_once('/').filter(|(owner, model)| is_part(owner) && is_part(model));
        let (owner, model) = parts.ok_or(EncoderError::Name)?;
        download(owner, model)
    }
}

#[cfg(not(feature = "encoder"))]
fn download(_: &str, _: &str) -> Result<Encoder, EncoderError> {
    Err(EncoderError::NotBuilt { what: "fetch" })
}

#[cfg(feature = "encoder")]
fn download(owner: &str, model: &str) -> Result<Encoder, EncoderError> {
    use hf_hub::{HFClientSync, HFError};

    let advise = |error: &HFError| match error {
        HFError::Request { source, .. } => format!(
            "Hugging Face cannot be reached ({}): check the network, or give a folder",
            anyhow::Chain::new(source).last().unwrap_or(source)
        ),
        HFError::RepoNotFound { .. }
        | HFError::EntryNotFound { .. }
        | HFError::AuthRequired { .. }
        | HFError::Forbidden { .. } => {
            "Hugging Face has no such file for you: check the name, that it is a \
             sentence-transformers model, and HF_TOKEN if it is private"
                .into()
        }
        other => other.to_string(),
    };
    let files = HFClientSync::new().map(|client| client.model(owner, model));
    Encoder::gather(&format!("{owner}/{model}"), |file| {
        let download = files.as_ref().map_err(advise)?.download_file().filename(file);
        download.send().map_err(|error| advise(&error))
    })
}
