fn main() -> std::process::ExitCode {
    undine::cli::main()
}
