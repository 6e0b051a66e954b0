//! The command line: a file a command.

mod bench;
mod check;
mod describe;
mod devices;
mod init;
mod machine;
mod options;
mod progress;
mod render;
mod resume;
mod run;
mod scenes;
mod trial;
mod validate;
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, Result};
use crate::scene::Location;
use crate::text;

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
    /// Simulates with no window, and writes its results if asked
    Run(run::Arguments),
    /// Goes on from a checkpoint
    Resume(resume::Arguments),
    /// Simulates with no display, and draws a picture, a series of them or a video
    Render(render::Arguments),
    /// Reads a scene and prints the particle count, memory and time step that it comes to
    Check(check::Arguments),
    /// Runs the speed cases, with the time of each stage
    Bench(bench::Arguments),
    /// Runs the accuracy cases, and prints each error beside its limit
    Validate(validate::Arguments),
    /// Lists the OpenCL devices, with all that a bug report needs
    Devices(options::Format),
    /// Lists the built-in scenes
    Scenes(options::Format),
    /// Writes a built-in scene, commented, to ./config.toml
    Init(init::Arguments),
    /// Prints a JSON Schema, with which editors complete and check scene files
    Schema(options::Format),
    /// Prints the Python script with which Blender imports a folder of results
    BlenderScript,
    /// Prints the completions for a shell
    Completions(describe::Completions),
    /// Writes the man pages
    Manual(describe::Manual),
    #[command(subcommand, hide = true)]
    Trial(trial::Subject),
}

/// # Safety
///
/// No other thread may be running yet.
pub unsafe fn main() -> ExitCode {
    // SAFETY: as the caller promises.
    unsafe { machine::prepare() };
    match misplaced_command().and_then(|()| dispatch(Arguments::parse())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            options::tell(&error);
            ExitCode::from(error.exit_code())
        }
    }
}

/// The window's scene stands where a command would, so clap takes a mistyped or misplaced command for one.
fn misplaced_command() -> Result<()> {
    let program = Arguments::command();
    let commands: Vec<_> = program.get_subcommands().map(|command| command.get_name()).collect();
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let Some(first) = words.first().filter(|first| !commands.contains(&first.as_str()) && *first != "help")
    else {
        return Ok(());
    };
    if first.starts_with('-') {
        let command = words.iter().find(|word| commands.contains(&word.as_str()));
        return command.map_or(Ok(()), |command| {
            Err(Error::input(format!("`{first}` stands before the command"))
                .help(format!("put options after `{command}`")))
        });
    }
    match text::nearest(first, &commands) {
        Some(command) if !first.contains('.') && Location::find(Some(first.as_ref())).is_err() => {
            Err(Error::input(format!("there is no command or scene `{first}`"))
                .help(format!("did you mean `undine {command}`?")))
        }
        _ => Ok(()),
    }
}

fn dispatch(arguments: Arguments) -> Result<()> {
    match arguments.command {
        None => window::main(arguments.window),
        Some(Command::Run(arguments)) => run::main(arguments),
        Some(Command::Resume(arguments)) => resume::main(arguments),
        Some(Command::Render(arguments)) => render::main(arguments),
        Some(Command::Check(arguments)) => check::main(arguments),
        Some(Command::Bench(arguments)) => bench::main(arguments),
        Some(Command::Validate(arguments)) => validate::main(arguments),
        Some(Command::Devices(format)) => devices::main(format),
        Some(Command::Scenes(format)) => scenes::main(format),
        Some(Command::Init(arguments)) => init::main(arguments),
        Some(Command::Trial(subject)) => trial::main(subject),
        Some(Command::Schema(_)) => describe::schema(),
        Some(Command::BlenderScript) => options::print(include_str!("../../scripts/blender_import.py")),
        Some(Command::Completions(arguments)) => describe::completions(arguments, Arguments::command()),
        Some(Command::Manual(arguments)) => describe::manual(arguments, Arguments::command()),
    }
}
