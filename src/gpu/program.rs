//! Builds programs, or finds them built: in this process, or in the cache on disk.

use std::ffi::CString;
use std::sync::PoisonError;

use ocl::core::{self, ProgramBuildInfo, ProgramInfo, ProgramInfoResult};

use super::error::DRIVER_ADVICE;
use super::source::Assembled;
use super::{Gpu, Recipe, cache};
use crate::error::{Doing, Error, Result};

// Not `-cl-fast-relaxed-math`: the kernels ask for the fast forms where those are good enough.
const OPTIONS: &str = "-cl-std=CL1.2 -cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero -w";

fn options(gpu: &Gpu, recipe: &Recipe) -> String {
    match recipe.most_registers.filter(|_| gpu.device.require("cl_nv_compiler_options").is_ok()) {
        Some(most) => format!("{OPTIONS} -cl-nv-maxrregcount={most}"),
        None => OPTIONS.to_owned(),
    }
}

pub struct Program {
    pub(super) gpu: Gpu,
    pub(super) program: core::Program,
}

impl Program {
    pub fn build(gpu: &Gpu, recipe: Recipe) -> Result<Self> {
        let options = options(gpu, &recipe);
        let has_few_registers = u8::from(recipe.most_registers.is_some());
        let source = recipe
            .define("HAS_FEW_REGISTERS", has_few_registers)
            .define("LANES", gpu.device.lanes())
            .define("HAS_DP4A", u8::from(gpu.device.has_dp4a))
            .define("GROUP_SIZE", gpu.group_size())
            .define("TEAM_SIZE", gpu.team_size())
            .assemble()?;
        let key = xxhash_rust::xxh3::xxh3_128(
            format!("{}{}{}", gpu.device.fingerprint(), options, source.text).as_bytes(),
        );
        let mut programs = gpu.programs.lock().unwrap_or_else(PoisonError::into_inner);
        let program = match programs.get(&key) {
            Some(program) => program.clone(),
            None => {
                let entry = cache::Entry::new(key);
                match entry.load().and_then(|binary| from_binary(gpu, &binary, &options).ok()) {
                    Some(program) => program,
                    None => from_source(gpu, &source, &options, &entry)?,
                }
            }
        };
        programs.insert(key, program.clone());
        Ok(Self { gpu: gpu.clone(), program })
    }
}

fn from_binary(gpu: &Gpu, binary: &[u8], options: &str) -> Result<core::Program> {
    compile(gpu, options, core::create_program_with_binary(&gpu.context, &[gpu.device.id], &[binary])?)
}

fn from_source(gpu: &Gpu, source: &Assembled, options: &str, entry: &cache::Entry) -> Result<core::Program> {
    let text = CString::new(source.text.as_str()).doing("pass the kernels to the driver")?;
    let program = compile(gpu, options, core::create_program_with_source(&gpu.context, &[text])?)
        .map_err(|error| Error { message: source.locate(&error.message), ..error })?;
    if let Ok(ProgramInfoResult::Binaries(binaries)) = core::get_program_info(&program, ProgramInfo::Binaries)
        && let Some(binary) = binaries.first()
    {
        entry.store(binary);
    }
    Ok(program)
}

fn compile(gpu: &Gpu, options: &str, program: core::Program) -> Result<core::Program> {
    match core::build_program(
        &program,
        Some(&[gpu.device.id]),
        &CString::new(options).doing("pass the build options")?,
        None,
        None,
    ) {
        Ok(()) => Ok(program),
        Err(error) => {
            let log = core::get_program_build_info(&program, gpu.device.id, ProgramBuildInfo::BuildLog)
                .map_or_else(|_| error.to_string(), |log| log.to_string());
            Err(Error::failure(format!(
                "the kernels do not build for \"{}\":\n{}",
                gpu.device.name,
                log.trim()
            ))
            .help(DRIVER_ADVICE))
        }
    }
}
