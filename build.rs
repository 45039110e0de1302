fn main() {
    // include_dir does not notice a file that is added to the folder.
    println!("cargo::rerun-if-changed=templates");

    // The tests that need the corpus show as ignored without it.
    println!("cargo::rerun-if-env-changed=BOB_MCP_CORPUS");
    println!("cargo::rustc-check-cfg=cfg(corpus)");
    if std::env::var_os("BOB_MCP_CORPUS").is_some() {
        println!("cargo::rustc-cfg=corpus");
    }
}
