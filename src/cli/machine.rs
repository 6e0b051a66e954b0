//! Making the most of the machine: the best device that works, and GL on the same card.

use std::time::Duration;

use clap::Args;

use super::options::tell;
use super::progress::show_while;
use crate::error::{Error, Result};
use crate::gpu::{Card, Device, DeviceKind, Trial, Verdict, for_faulty_gpu, unused_card};

pub const TRYING_SHARING: &str = "Trying how OpenCL and GL can share memory";

/// A slow laptop may take a minute to build the kernels.
const BUILD_PATIENCE: Duration = Duration::from_secs(180);

/// A window's GL starts within a few seconds, even on a card that has to wake up.
const GL_PATIENCE: Duration = Duration::from_secs(30);

/// On Windows, the drivers of a laptop with two GPUs give the faster one to a program that exports these.
#[cfg(all(windows, target_arch = "x86_64"))]
mod faster_gpu {
    #[unsafe(no_mangle)]
    static NvOptimusEnablement: u32 = 1;
    #[unsafe(no_mangle)]
    static AmdPowerXpressRequestHighPerformance: u32 = 1;

    // Each of Windows's linkers reads its options from this section.
    std::arch::global_asm!(
        ".section .drectve",
        r#".ascii " -export:NvOptimusEnablement,data -export:AmdPowerXpressRequestHighPerformance,data""#,
        ".text",
    );
}

/// # Safety
///
/// No other thread may be running, since it sets a variable.
pub unsafe fn prepare() {
    // Mesa's rusticl offers no device until it is told which of its drivers to use.
    if cfg!(target_os = "linux") && std::env::var_os("RUSTICL_ENABLE").is_none() {
        // SAFETY: as the caller promises.
        unsafe { std::env::set_var("RUSTICL_ENABLE", "radeonsi,iris") };
    }
    Trial::enable();
}

#[derive(Args, Default)]
pub struct DeviceChoice {
    /// gpu, cpu, an index from `undine devices`, or part of a name [default: the fastest GPU, else a CPU]
    #[arg(long)]
    device: Option<String>,
}

pub struct Chosen {
    pub device: Device,
    /// Why no faster device is used.
    pub advice: Vec<String>,
}

impl DeviceChoice {
    /// Prints the advice.
    pub fn choose(&self) -> Result<Device> {
        let Chosen { device, advice } = self.with_advice()?;
        advice.iter().for_each(|advice| tell(format_args!("note: {advice}")));
        Ok(device)
    }

    pub fn with_advice(&self) -> Result<Chosen> {
        let (mut usable, mut advice) = (Device::ranked(self.device.as_deref())?, Vec::new());
        // A last one that the user has named, or a CPU, is used as it is.
        while let [best, others @ ..] = &usable[..]
            && (!others.is_empty() || self.device.is_none() && best.kind == DeviceKind::Gpu)
            && let Err(reason) = show_while("Trying the device", || Ok(run_kernels_on(best)))?
        {
            let (name, reason) =
                (&best.name, reason.lines().next().unwrap_or_default().trim_end_matches(':'));
            let ways_on = format!(
                "`undine devices` tries it again, and `--device {}` uses it all the same",
                best.index
            );
            if !others.is_empty() {
                advice.push(format!("\"{name}\" is passed over: {reason}. Update its driver; {ways_on}."));
                usable.remove(0);
            } else if Trial::is_fatal(reason) {
                return Err(Error::failure(format!("\"{name}\" cannot be used: {reason}"))
                    .help(format!("{}\n{ways_on}", for_faulty_gpu())));
            } else {
                // Its own error will say more.
                advice
                    .push(format!("\"{name}\" is the only device left, and has failed its trial: {reason}."));
                break;
            }
        }
        advice.extend(unused_card(&usable[0], &usable, &Card::all()).filter(|_| self.device.is_none()));
        Ok(Chosen { device: usable.swap_remove(0), advice })
    }
}

/// On a laptop with two GPUs, starts the program anew with the variables that put GL on the one that
/// computes. It returns if there is no need, or no way.
pub fn draw_on(device: &Device) -> Result<()> {
    let variables = Card::offload_variables(device, &Card::all());
    // The user has chosen, or this is the new start.
    if variables.is_empty() || variables.iter().any(|(name, _)| std::env::var_os(name).is_some()) {
        return Ok(());
    }
    let desktop = ["DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"].map(std::env::var_os);
    let circumstances = format!("{} {desktop:?}", device.fingerprint());
    let trial = Trial { arguments: vec!["gl".into()], variables, circumstances, patience: GL_PATIENCE };
    match show_while("Trying GL on the faster GPU", || Ok(trial.verdict()))? {
        Ok(()) => restart_with(&trial.variables),
        Err(reason) => tell(format_args!("note: GL does not draw on \"{}\": {reason}", device.name)),
    }
    Ok(())
}

pub fn run_kernels_on(device: &Device) -> Verdict {
    let arguments = vec!["device".into(), device.index.to_string()];
    Trial { arguments, variables: Vec::new(), circumstances: device.fingerprint(), patience: BUILD_PATIENCE }
        .verdict()
}

/// The drivers' threads are running by now, so this process can no longer set its own variables safely.
fn restart_with(variables: &[(&str, String)]) {
    let Some(mut program) = Trial::program() else { return };
    program.args(std::env::args_os().skip(1)).envs(variables.iter().cloned());
    #[cfg(unix)]
    drop(std::os::unix::process::CommandExt::exec(&mut program));
}
