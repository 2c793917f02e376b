fn main() -> std::process::ExitCode {
    irproof::cli::main()
}
