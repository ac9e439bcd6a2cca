//! What stands in for the runtime in a build without the `encoder-offline` feature?

use super::pretrained::Tensors;
use super::{EncoderError, Pretrained};

pub enum Runtime {}

impl Runtime {
    pub fn new(_: &Pretrained) -> Result<Self, EncoderError> {
        Err(EncoderError::NotBuilt { what: "run" })
    }

    pub fn tokenize(&self, _: &str) -> Vec<u32> {
        match *self {}
    }

    pub fn run(&self, _: &Pretrained, _: &[u32]) -> Vec<f32> {
        match *self {}
    }
}

pub fn read_tensors(_: &[u8]) -> Result<Tensors, EncoderError> {
    Err(EncoderError::NotBuilt { what: "run" })
}
