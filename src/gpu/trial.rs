//! Trying a driver in a child process, where a crash or a hang costs nothing, and remembering the answer.

use std::ffi::OsString;
use std::io::{Read, Seek};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use crate::files;

/// The error says why the driver cannot be used.
pub type Verdict = Result<(), String>;

const POLL: Duration = Duration::from_millis(10);

const HUNG: &str = "the driver hung";
const CRASHED: &str = "the driver crashed";

const FILE_PREFIX: &str = "trial-";

/// Drivers print too, so the child's answer starts with this.
const ANSWER: &str = "undine's verdict: ";

/// This program, and the variables that it started with: Khronos's loader cuts `OCL_ICD_FILENAMES` short
/// in place, which would hide devices from a child.
static PROGRAM: OnceLock<(PathBuf, Vec<(OsString, OsString)>)> = OnceLock::new();

pub struct Trial {
    /// The arguments of `undine trial`.
    pub arguments: Vec<String>,
    pub variables: Vec<(&'static str, String)>,
    /// All else that the answer depends on, such as the drivers' versions.
    pub circumstances: String,
    /// A child that takes longer has hung.
    pub patience: Duration,
}

impl Trial {
    /// For the program that has the command `trial`. In any other, each trial passes unseen.
    pub fn enable() {
        if let Ok(path) = std::env::current_exe() {
            PROGRAM.get_or_init(|| (path, std::env::vars_os().collect()));
        }
    }

    /// This program, as it was started but for its arguments.
    pub fn program() -> Option<Command> {
        let (path, variables) = PROGRAM.get()?;
        let mut command = Command::new(path);
        command.env_clear().envs(variables.iter().cloned());
        Some(command)
    }

    /// The answer of an earlier launch, if there is one.
    pub fn verdict(&self) -> Verdict {
        self.remembered().unwrap_or_else(|| self.run())
    }

    /// The same, but what has failed before is tried again.
    pub fn fresh_verdict(&self) -> Verdict {
        self.remembered().filter(Result::is_ok).unwrap_or_else(|| self.run())
    }

    /// Whether the program would not outlive what failed for this `reason`.
    pub fn is_fatal(reason: &str) -> bool {
        reason.starts_with(HUNG) || reason.starts_with(CRASHED)
    }

    pub fn forget_all() {
        let folder = files::cache_file("").and_then(|folder| folder.read_dir().ok());
        let entries = folder.into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(FILE_PREFIX)) {
            std::fs::remove_file(entry.path()).ok();
        }
    }

    /// What the child prints. One that `may_change`, as a lack of memory may, is not remembered.
    pub fn answer(verdict: &Verdict, may_change: bool) -> String {
        format!("\n{ANSWER}{}", serde_json::json!([verdict, may_change]))
    }

    fn file(&self) -> Option<PathBuf> {
        // Another build has other kernels.
        let build = files::stamp(&PROGRAM.get()?.0);
        let key = format!("{:?}", (&self.arguments, &self.variables, &self.circumstances, build));
        files::cache_file(&format!("{FILE_PREFIX}{:016x}.json", xxhash_rust::xxh3::xxh3_64(key.as_bytes())))
    }

    fn remembered(&self) -> Option<Verdict> {
        serde_json::from_slice(&std::fs::read(self.file()?).ok()?).ok()
    }

    fn run(&self) -> Verdict {
        let Some(mut command) = Self::program() else { return Ok(()) };
        command.arg("trial").args(&self.arguments).envs(self.variables.iter().cloned());
        let (verdict, may_change) = self
            .hear(command)
            .unwrap_or_else(|reason| (Err(format!("it could not be tried: {reason}")), true));
        if let Some(path) = self.file().filter(|_| !may_change) {
            files::write_text(&path, &serde_json::json!(verdict).to_string()).ok();
        }
        verdict
    }

    fn hear(&self, mut command: Command) -> std::io::Result<(Verdict, bool)> {
        // A file, since a pipe that a driver has filled would block the child.
        let mut output = tempfile::tempfile()?;
        let child = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(Stdio::null()).spawn()?;
        let Some(status) = wait(child, self.patience)? else {
            return Ok((Err(format!("{HUNG} for {} s in a trial", self.patience.as_secs())), false));
        };
        let mut printed = Vec::new();
        output.rewind().and_then(|()| output.read_to_end(&mut printed))?;
        let answer = String::from_utf8_lossy(&printed)
            .lines()
            .find_map(|line| serde_json::from_str(line.strip_prefix(ANSWER)?).ok());
        Ok(match answer {
            Some(answer) if status.success() => answer,
            _ if was_stopped(status) => (Err("its trial was stopped".into()), true),
            _ => (Err(format!("{CRASHED} in a trial ({status})")), false),
        })
    }
}

/// `None` if it had to be killed.
fn wait(mut child: Child, patience: Duration) -> std::io::Result<Option<ExitStatus>> {
    // The clock runs on while the program is suspended, and the polls do not.
    for _ in 0..patience.as_millis() / POLL.as_millis() {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep(POLL);
    }
    child.kill()?;
    // A process that is stuck in the kernel's driver may never end.
    std::thread::spawn(move || child.wait());
    Ok(None)
}

/// By the user or the system, which says nothing about the driver: SIGHUP, SIGINT, SIGKILL or SIGTERM.
#[cfg(unix)]
fn was_stopped(status: ExitStatus) -> bool {
    matches!(std::os::unix::process::ExitStatusExt::signal(&status), Some(1 | 2 | 9 | 15))
}

#[cfg(windows)]
fn was_stopped(status: ExitStatus) -> bool {
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    status.code() == Some(STATUS_CONTROL_C_EXIT as i32)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn time_spent_suspended_is_no_hang() {
        let suspend_us = "kill -STOP $PPID; sleep 1.5; kill -CONT $PPID";
        let child = Command::new("sh").args(["-c", suspend_us]).spawn().unwrap();
        assert!(wait(child, Duration::from_secs(1)).unwrap().is_some());
    }
}
