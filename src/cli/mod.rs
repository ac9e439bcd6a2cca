//! The command line: a file for each verb.

mod classify;
mod compare;
mod completions;
mod convert;
mod evaluate;
mod health;
mod input;
mod inspect;
mod labelling;
mod output;
mod progress;
mod serve;
mod settings;
mod spreadsheet;
mod stream;
mod train;

use clap::{CommandFactory, Parser, Subcommand};

/// Tells a call centre why each customer called.
#[derive(Parser)]
#[command(name = "calltheme", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,

    /// How many cores to use [default: all]
    #[arg(long, global = true, env = "CALLTHEME_THREADS", display_order = 100)]
    threads: Option<std::num::NonZeroU16>,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
    Train(train::Train),
    Classify(classify::Classify),
    Evaluate(evaluate::Evaluate),
    Compare(compare::Compare),
    Inspect(inspect::Inspect),
    Convert(convert::Convert),
    Health(health::Health),
    Completions(completions::Completions),
}

impl Cli {
    /// Carries out the command.
    pub fn run(self) -> anyhow::Result<()> {
        let threads = self.threads.map_or(0, |threads| threads.get().into());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        // A command's own thread is one of the workers; a server's waits on its sockets.
        let is_server = matches!(self.command, Command::Serve(_));
        if is_server { pool } else { pool.use_current_thread() }.build_global()?;
        match self.command {
            Command::Serve(serve) => serve.run(),
            Command::Train(train) => train.run(),
            Command::Classify(classify) => classify.run(),
            Command::Evaluate(evaluate) => evaluate.run(),
            Command::Compare(compare) => compare.run(),
            Command::Convert(convert) => convert.run(),
            Command::Health(health) => health.run(),
            Command::Inspect(inspect) => inspect.run(),
            Command::Completions(completions) => completions.run(Self::command()),
        }
    }
}
