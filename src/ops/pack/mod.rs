//! `pack`: an npm tarball, an MCP bundle and a registry file, each tried before it is written.

mod archive;
mod contents;
mod dependencies;
mod manifests;
mod metadata;
mod trial;

use std::path::{Path, PathBuf};
use std::{env, io};

use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Summary, Ui, rebuild};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, Access};
use crate::generate::{Language, readme};
use crate::hosts::Machine;
use crate::project::env_file::EnvFile;
use crate::project::{Project, build};
use crate::spec::Spec;
use crate::text::hex;
use crate::toolchain::cargo;
use archive::{File, Files};
use dependencies::Dependencies;
use manifests::{LAUNCHER, Launch};
use metadata::{Metadata, PLACEHOLDER_NAMESPACE};
use trial::Trial;

const DEFAULT_FOLDER: &str = "dist/packages";
const SCRIPT: &str = "dist/stdio.js";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Packed {
    pub name: String,
    pub package: String,
    pub version: String,
    /// `None` for a Rust server.
    pub tarball: Option<PathBuf>,
    pub bundle: PathBuf,
    pub registry_file: PathBuf,
    /// What the bundle holds, apart from dependencies.
    pub files: Vec<String>,
    /// The variables that each user has to give a value.
    pub required_variables: Vec<String>,
    /// The others that are set here and not in the package, such as a staging server's address.
    #[serde(skip)]
    pub stored_variables: Vec<String>,
}

/// What goes in the packages.
struct Contents {
    tarball: Option<Files>,
    bundle: Files,
    launch: Launch,
}

/// `output` is the folder for the three files. Nothing is written there unless all of them work.
pub fn run(machine: &Machine, folder: &Path, output: Option<&Path>, ui: &dyn Ui) -> Result<Packed> {
    let summary = rebuild::run(machine, folder, ui)?;
    let Summary {
        project, source, ..
    } = &*summary;
    let (spec, env) = (&source.spec, &EnvFile::read(&project.folder)?);
    let metadata = Metadata::read(project, spec)?;
    let output = match output {
        Some(output) => files::absolute(&machine.folder.join(output))?,
        None => project.folder.join(DEFAULT_FOLDER),
    };
    let registry_file = output.join("server.json");
    refuse_to_replace(&registry_file)?;

    let Contents {
        tarball,
        mut bundle,
        launch,
    } = gather(project, spec, &metadata, ui)?;
    bundle.insert(
        "manifest.json".into(),
        json_file(&manifests::bundle(&metadata, spec, &launch)),
    );
    contents::refuse_leaks(&bundle, &project.folder, &secrets(spec, env))?;
    let stem = metadata.file_stem();
    let bundle_name = match manifests::platform() {
        (os, cpu) if launch.is_native => format!("{stem}-{os}-{cpu}.mcpb"),
        _ => format!("{stem}.mcpb"),
    };
    ui.step(
        "Packing",
        &format!("{} {}", metadata.package, metadata.version),
    );
    let tarball = tarball
        .as_ref()
        .map(archive::npm_tarball)
        .transpose()
        .map_err(could_not_pack)?;
    let zip = archive::zip(&bundle).map_err(could_not_pack)?;

    let trial = Trial { project, spec, env };
    if let Some(tarball) = &tarball {
        trial.tarball(tarball, &metadata.package)?;
        ui.step("Connected", "to the installed tarball");
    }
    trial.bundle(&zip, &launch)?;
    ui.step("Connected", "to the unpacked bundle");

    let listing = match tarball {
        Some(_) => manifests::npm_listing(&metadata),
        None => manifests::bundle_listing(&metadata, &bundle_name, &hex(&Sha256::digest(&zip))),
    };
    let write =
        |path: PathBuf, bytes: &[u8]| files::write(&path, bytes, Access::Ordinary).map(|()| path);
    let stored = env.values();
    let packed = Packed {
        tarball: (tarball.map(|bytes| write(output.join(format!("{stem}.tgz")), &bytes)))
            .transpose()?,
        bundle: write(output.join(bundle_name), &zip)?,
        registry_file: write(
            registry_file,
            &json_file(&manifests::registry(&metadata, spec, listing)).bytes,
        )?,
        files: bundle
            .into_keys()
            .filter(|path| !path.starts_with("node_modules/"))
            .collect(),
        required_variables: (spec.env.iter().filter(|it| it.needs_value()))
            .map(|it| it.name.clone())
            .collect(),
        stored_variables: (spec.env.iter())
            .filter(|it| {
                !it.needs_value()
                    && stored
                        .get(&it.name)
                        .is_some_and(|value| Some(value) != it.default.as_ref())
            })
            .map(|it| it.name.clone())
            .collect(),
        name: metadata.name.clone(),
        package: metadata.package.clone(),
        version: metadata.version.clone(),
    };
    ui.diagnostics(unpublishable(&metadata, &launch).as_slice());
    Ok(packed)
}

fn gather(project: &Project, spec: &Spec, metadata: &Metadata, ui: &dyn Ui) -> Result<Contents> {
    let mut files = contents::extras(&project.folder, spec, &metadata.files)?;
    if let Some(file) = files.get_mut("README.md")
        && let Some(text) = readme::refreshed(&files::plain_text(&file.bytes), spec)
    {
        *file = File::text(text);
    }
    if project.settings.language == Language::Rust {
        ui.step(
            "Building",
            "with optimisation (the first time on a machine takes a few minutes)",
        );
        let name = format!("{}{}", metadata.name, env::consts::EXE_SUFFIX);
        let executable = project.folder.join("target/packed").join(&name);
        cargo::build_portable(&project.folder, &executable)?;
        // Outside a project, the runtime takes the executable's folder for the project's.
        files.insert(
            name.clone(),
            File {
                is_executable: true,
                ..contents::read(&executable)?
            },
        );
        let args = build::command(project)?.into_iter().skip(1);
        let launch = Launch {
            is_node: false,
            entry_point: name,
            args: args.map(|arg| arg.display().to_string()).collect(),
            is_native: true,
        };
        return Ok(Contents {
            tarball: None,
            bundle: files,
            launch,
        });
    }
    let dependencies = Dependencies::gather(project, &metadata.package_file)?;
    files.extend(contents::build_output(&project.folder)?);
    files.insert(
        "package.json".into(),
        json_file(&manifests::npm_package(metadata, &dependencies.versions)),
    );
    let launcher = File::text(format!("#!/usr/bin/env node\nimport \"./{SCRIPT}\";\n"));
    files.insert(
        LAUNCHER.into(),
        File {
            is_executable: true,
            ..launcher
        },
    );
    let launch = Launch {
        is_node: true,
        entry_point: SCRIPT.into(),
        args: Vec::new(),
        is_native: dependencies.is_native,
    };
    let tarball = Some(files.clone());
    files.extend(dependencies.files);
    Ok(Contents {
        tarball,
        bundle: files,
        launch,
    })
}

/// The stored secrets and those in this process's environment, with their names.
fn secrets(spec: &Spec, env: &EnvFile) -> Vec<(String, String)> {
    let stored = env.secrets(spec);
    let given = (spec.env.iter().filter(|it| it.secret))
        .filter_map(|it| Some((it.name.clone(), env::var(&it.name).ok()?)));
    env.values()
        .into_iter()
        .filter(|(_, value)| stored.contains(value))
        .chain(given)
        .collect()
}

fn refuse_to_replace(registry_file: &Path) -> Result<()> {
    match files::read_if_present(registry_file)? {
        Some(bytes) if !manifests::is_our_registry_file(&bytes) => {
            let message = format!("{} was not written by bob-mcp", registry_file.display());
            Err(Diagnostic::error(message)
                .help("move it away, or choose another folder with `-o`")
                .into())
        }
        _ => Ok(()),
    }
}

/// Says what the registry would refuse.
fn unpublishable(metadata: &Metadata, launch: &Launch) -> Option<Diagnostic> {
    let help = match launch.is_node {
        true if metadata.registry_name.starts_with(PLACEHOLDER_NAMESPACE) => {
            "to publish it, set `repository` or `mcpName` in package.json"
        }
        false if metadata.github.is_none() => {
            "to publish it, set `repository` in Cargo.toml to a GitHub URL"
        }
        _ => return None,
    };
    Some(Diagnostic::warning("server.json does not say whose server this is").help(help))
}

fn json_file(value: &Value) -> File {
    File::text(format!("{value:#}\n"))
}

fn could_not_pack(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("could not pack the server: {error}"))
}
