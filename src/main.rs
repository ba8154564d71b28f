//! The `ninefold` command.

fn main() -> std::process::ExitCode {
    let this = std::env::current_exe().map_or_else(|_| "ninefold".into(), Into::into);
    ninefold::cli::main(&[this], std::env::args_os()).into()
}
