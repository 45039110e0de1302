fn main() -> std::process::ExitCode {
    bob_mcp::cli::main()
}
