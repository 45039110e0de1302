fn main() {
    // include_dir does not notice a file that is added to the folder.
    println!("cargo::rerun-if-changed=templates");
}
