fn main() {
    // The specs are embedded, and cargo does not see the files that a macro reads.
    println!("cargo::rerun-if-changed=specs");
}
