fn main() -> std::process::ExitCode {
    gloaming::main(Vec::new())
}
