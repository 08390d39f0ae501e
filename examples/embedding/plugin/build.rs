//! Links the installed shared library, and records where it is.

fn main() {
    let library = pkg_config::probe_library("nvptx-passes").expect("PKG_CONFIG_PATH leads to nvptx-passes");
    for folder in library.link_paths {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display());
    }
}
