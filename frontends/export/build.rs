//! With the `module` feature, compiles this same crate to WebAssembly, by a cargo of its own.
//!
//! - `LUDC_WASM_TOOLCHAIN` names a folder whose `bin` has the cargo and the rustc for that, if not those of this build.
//! - `LUDC_WASM_TARGET_DIR` names a folder to do it in, which several builds can share.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "module")]
    if let Err(failure) = module::build() {
        failure.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}

#[cfg(feature = "module")]
mod module {
    use std::error::Error;
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::{env, fs};

    const TARGET: &str = "wasm32-unknown-unknown";
    const PROFILE: &str = "browser";
    const BEST_COMPRESSION: u8 = 9;
    /// What the outer cargo was told, or tells a build script, and is wrong for another target.
    const NOT_INHERITED: [&str; 4] =
        ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CARGO_BUILD_BUILD_DIR"];

    type Outcome<T = ()> = Result<T, Box<dyn Error>>;

    pub fn build() -> Outcome {
        let out = PathBuf::from(env::var("OUT_DIR")?);
        let folder = setting("LUDC_WASM_TARGET_DIR").unwrap_or_else(|| out.join("target"));
        let (cargo, rustc) = match setting("LUDC_WASM_TOOLCHAIN") {
            Some(toolchain) => (toolchain.join("bin/cargo"), toolchain.join("bin/rustc")),
            None => (env::var("CARGO")?.into(), env::var("RUSTC")?.into()),
        };
        check_target(&rustc)?;
        compile(&cargo, &rustc, &folder)?;
        let module = folder.join(TARGET).join(PROFILE).join("ludc_export.wasm");
        watch_sources(&module.with_extension("d"))?;
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(&fs::read(module)?, BEST_COMPRESSION);
        Ok(fs::write(out.join("module.wasm.zlib"), packed)?)
    }

    fn setting(name: &str) -> Option<PathBuf> {
        println!("cargo::rerun-if-env-changed={name}");
        env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
    }

    fn check_target(rustc: &Path) -> Outcome {
        let asked = Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
        let answer = asked.map_err(|error| format!("cannot run {}: {error}", rustc.display()))?;
        if Path::new(String::from_utf8(answer.stdout)?.trim()).is_dir() {
            return Ok(());
        }
        let advice = format!(
            "the `export` feature needs Rust's WebAssembly target. Run `rustup target add {TARGET}`, and build again.\n\
             Without rustup, install conda-forge's `rust` and `rust-std-{TARGET}`, and set LUDC_WASM_TOOLCHAIN to their prefix."
        );
        Err(advice.into())
    }

    fn compile(cargo: &Path, rustc: &Path, folder: &Path) -> Outcome {
        let mut command = Command::new(cargo);
        command.args(["rustc", "--lib", "--crate-type", "cdylib", "--locked", "--target", TARGET]);
        command.args(["--config", "profile.toml", "--profile", PROFILE]);
        command.arg("--target-dir").arg(folder).env("RUSTC", rustc);
        for name in NOT_INHERITED {
            command.env_remove(name);
        }
        if command.status()?.success() { Ok(()) } else { Err(format!("ludc did not build for {TARGET}").into()) }
    }

    /// Cargo lists them as a rule for `make`, in which a space within a path follows a backslash.
    fn watch_sources(list: &Path) -> Outcome {
        let rule = fs::read_to_string(list)?.replace("\\ ", "\0");
        let sources = rule.split_whitespace().skip(1).map(|path| path.replace('\0', " "));
        let settings = ["profile.toml", "../../Cargo.lock"].into_iter().filter(|path| Path::new(path).exists());
        sources.chain(settings.map(str::to_owned)).for_each(|path| println!("cargo::rerun-if-changed={path}"));
        Ok(())
    }
}
