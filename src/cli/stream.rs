//! How do `classify` and `convert` write a line for each call, while a bad call fails alone?

use std::io::{self, Write};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::input::Input;
use super::output::printable;
use crate::call::Call;
use crate::formats::{ReadError, Record};
use crate::lines::each;

/// Small files are read this many at a time, so that a folder of them uses every core.
const FILES_AT_ONCE: usize = 64;

pub fn each_call(
    inputs: &[Input],
    render: impl Fn(Result<&Call, &ReadError>, &mut Vec<u8>) + Sync,
) -> Result<()> {
    let lines = |input: &Input, record: Record| {
        let (mut lines, calls) = (Vec::with_capacity(1024), input.parse(record));
        each(&calls).for_each(|call| render(call, &mut lines));
        (lines, calls.err().map(|error| format!("{}: {error}", input.name())))
    };
    let (mut out, mut failed) = (io::BufWriter::with_capacity(64 << 10, io::stdout().lock()), 0);
    let mut write = |batch: Vec<(&Input, Record)>| -> Result<()> {
        for (lines, error) in
            batch.into_par_iter().map(|(input, record)| lines(input, record)).collect::<Vec<_>>()
        {
            out.write_all(&lines)?;
            if let Some(error) = error {
                failed += 1;
                eprintln!("error: {}", printable(&error));
            }
        }
        Ok(out.flush()?)
    };
    let mut batch = Vec::new();
    for input in inputs {
        input.each_chunk(|chunk| {
            batch.extend(chunk.into_iter().map(|record| (input, record)));
            if input.is_in_folder && batch.len() < FILES_AT_ONCE {
                Ok(())
            } else {
                write(std::mem::take(&mut batch))
            }
        })?;
    }
    write(batch)?;
    ensure!(failed == 0, "{failed} of the calls could not be read");
    Ok(())
}
