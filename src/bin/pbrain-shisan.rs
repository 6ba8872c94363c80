//! `pbrain-shisan`: the engine as a Gomocup brain.

fn main() -> std::process::ExitCode {
    shisan::run_brain()
}
