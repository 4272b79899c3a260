//! The `seatrial` program.

fn main() -> std::process::ExitCode {
    seatrial::command_line(&seatrial::Catalogue::default())
}
