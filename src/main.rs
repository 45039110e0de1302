// A large spec is millions of small values, on which the system allocator spends a quarter of the run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    bob_mcp::cli::main()
}
