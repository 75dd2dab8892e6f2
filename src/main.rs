//! The `dissent` command.

fn main() -> std::process::ExitCode {
    dissent::cli::main()
}
