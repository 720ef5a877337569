//! Cargo sees an embedded file change, but not a new one appear.

fn main() {
    for folder in ["schemas/events", "schemas/released", "ui-dist"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
