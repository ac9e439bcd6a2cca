//! The product as a customer uses it: the library, the binary, and the server over a real socket.

mod cli;
mod containers;
mod corpora;
mod default_model;
mod formats;
mod http;
mod labelled_files;
mod learners;
mod model_file;
mod production;
mod server;
mod sgmm;
mod support;
mod transcripts;
