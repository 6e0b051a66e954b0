//! `undine schema`, `completions` and `manual`: what editors, shells and `man` need to know.

use clap::{Args, Command};
use clap_complete::Shell;

use super::options::print;
use crate::error::{Doing, Result};
use crate::scene;

#[derive(Args)]
#[group(skip)]
pub struct Completions {
    shell: Shell,
}

pub fn schema() -> Result<()> {
    print(format_args!("{:#}", scene::schema()?))
}

pub fn completions(Completions { shell }: Completions, mut program: Command) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "undine", &mut script);
    print(String::from_utf8_lossy(&script))
}

#[derive(Args)]
#[group(skip)]
pub struct Manual {
    /// Where to write a page for the program and one for each command
    folder: std::path::PathBuf,
}

pub fn manual(Manual { folder }: Manual, program: Command) -> Result<()> {
    clap_mangen::generate_to(program, folder).doing("write the manual")
}
