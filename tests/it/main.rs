//! The product as a customer uses it: the library, the binary, and the server over a real socket.

mod cli;
#[cfg(feature = "encoder-offline")]
mod containers;
mod corpora;
mod default_model;
#[cfg(feature = "encoder-offline")]
mod encoder;
mod formats;
mod http;
#[cfg(feature = "encoder")]
mod hub;
mod labelled_files;
mod learners;
mod model_file;
mod production;
mod released;
mod server;
mod sgmm;
mod support;
mod transcripts;
