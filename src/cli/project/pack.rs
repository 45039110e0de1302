//! `pack`, and what it says when it ends.

use std::path::PathBuf;

use crate::cli::terminal::Terminal;
use crate::cli::{Format, Outcome, output};
use crate::diagnostic::Result;
use crate::files::shell_word;
use crate::generate::readme::env_flags;
use crate::hosts::Machine;
use crate::ops::pack::{self, Packed};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder, or one inside it
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Where to write the packages [default: the project's dist/packages]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// How to print the summary
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(machine: &Machine, args: &Args) -> Result<Outcome> {
    let packed = pack::run(machine, &args.dir, args.output.as_deref(), &Terminal)?;
    match args.format {
        Format::Json => output::json(&packed)?,
        Format::Text => output::result(&printable(&text(&packed)))?,
    }
    Ok(Outcome::Clean)
}

fn text(packed: &Packed) -> String {
    let Packed {
        name,
        package,
        version,
        tarball,
        bundle,
        registry_file,
        ..
    } = packed;
    let paths = tarball.iter().chain([bundle, registry_file]);
    let paths: String = paths
        .map(|path| format!("  {}\n", path.display()))
        .collect();
    let command = package.rsplit('/').next().unwrap_or_default();
    let next = tarball.as_ref().map(|tarball| {
        let tarball = shell_word(tarball);
        let variables = packed.required_variables.iter().chain(&packed.stored_variables);
        let env = env_flags(variables);
        format!(
            "\nTo use the tarball on another machine, with `--client NAME` if it is not for Bob:\n  \
             bob-mcp add {name}{env} -- npx --yes --package {tarball} {command}\n"
        )
    });
    format!(
        "Packed {name} {version}:\n{paths}{}",
        next.unwrap_or_default()
    )
}
