fn main() -> std::process::ExitCode {
    // SAFETY: the program has only just started.
    unsafe { undine::cli::main() }
}
