//! The command line: a file a command.

mod bench;
mod check;
mod devices;
mod init;
mod options;
mod progress;
mod render;
mod run;
mod scenes;
mod window;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::Result;

/// Simulates liquids on any GPU. With no command, opens the window.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Simulates with no window, and writes the particles if asked
    Run(run::Arguments),
    /// Simulates with no display, and draws the last frame to a picture
    Render(render::Arguments),
    /// Reads a scene and prints the particle count, memory and time step that it comes to
    Check(check::Arguments),
    /// Runs the speed cases, with the time of each stage
    Bench(bench::Arguments),
    /// Lists the OpenCL devices
    Devices(options::Format),
    /// Lists the built-in scenes
    Scenes(options::Format),
    /// Writes a built-in scene, commented, to ./config.toml
    Init(init::Arguments),
}

pub fn main() -> ExitCode {
    match dispatch(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            options::tell(&error);
            ExitCode::from(error.exit_code())
        }
    }
}

fn dispatch(arguments: Arguments) -> Result<()> {
    match arguments.command {
        None => window::main(arguments.window),
        Some(Command::Run(arguments)) => run::main(arguments),
        Some(Command::Render(arguments)) => render::main(arguments),
        Some(Command::Check(arguments)) => check::main(arguments),
        Some(Command::Bench(arguments)) => bench::main(arguments),
        Some(Command::Devices(format)) => devices::main(format),
        Some(Command::Scenes(format)) => scenes::main(format),
        Some(Command::Init(arguments)) => init::main(arguments),
    }
}
