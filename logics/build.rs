fn main() {
    // `include_dir!` notices a file that changes, but not one that is added.
    println!("cargo::rerun-if-changed=.");
}
