//! Rebuilds when the embedded data changes, which `include_dir` cannot ask for on stable Rust.

fn main() {
    println!("cargo::rerun-if-changed=faults");
    println!("cargo::rerun-if-changed=fixtures");
    println!("cargo::rerun-if-changed=suites");
}
