fn main() {
    // `include_dir!` notices a file that changes, but not one that is added.
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=mods");
    println!("cargo::rerun-if-changed=types");

    // The tests that need The Midnight Engine's data are reported as ignored where it is absent.
    println!("cargo::rustc-check-cfg=cfg(has_tme)");
    println!("cargo::rerun-if-env-changed=GLOAMING_TME");
    let folder =
        std::path::absolute(std::env::var_os("GLOAMING_TME").unwrap_or("../shared/tme".into())).expect("a path");
    println!("cargo::rustc-env=GLOAMING_TME={}", folder.display());
    if folder.join("lom").is_dir() {
        println!("cargo::rerun-if-changed={}", folder.display());
        println!("cargo::rustc-cfg=has_tme");
    }
}
