use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // `include_dir!` does not tell Cargo which files it read.
    for folder in ["kernels", "shaders", "assets"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    println!("cargo::rustc-check-cfg=cfg(loads_opencl)");
    // macOS always has its OpenCL framework.
    if env::var("CARGO_CFG_TARGET_ARCH")? == "x86_64" && env::var("CARGO_CFG_TARGET_OS")? != "macos" {
        // `ocl` asks the linker for OpenCL's library. It gets an empty one, and its functions from
        // src/gpu/loader.rs.
        let folder = env::var("OUT_DIR")?;
        for name in ["libOpenCL.a", "OpenCL.lib"] {
            fs::write(Path::new(&folder).join(name), "!<arch>\n")?;
        }
        println!("cargo::rustc-link-search=native={folder}");
        println!("cargo::rustc-cfg=loads_opencl");
    }
    Ok(())
}
