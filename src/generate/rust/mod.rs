//! The files of a Rust project.

mod print;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::names::Scope;
use super::{Features, File, Language, Model, Owner, handler_path, lock, templates};
use crate::diagnostic::Result;
use crate::text::hex;
use print::{doc, types_file};

pub fn files(model: &mut Model<'_>) -> Result<Vec<File>> {
    let mut render =
        |name: &str, values: Value| model.templates.render(&format!("rust/{name}.hbs"), values);
    let table = model.handlers.iter().map(
        |handler| json!({ "literal": format!("{:?}", handler.tool.name), "stem": handler.stem }),
    );
    let table = json!({ "handlers": table.collect::<Value>() });
    let names: Vec<&str> = model
        .spec
        .env
        .iter()
        .map(|variable| variable.name.as_str())
        .collect();
    let variables = model
        .spec
        .env
        .iter()
        .zip(Scope::default().fields(&names))
        .map(|(variable, method)| {
            json!({
                "name": variable.name,
                "method": method,
                "doc": doc(variable.description.as_deref().unwrap_or_default(), "    ///"),
                "is_optional": variable.is_optional(),
            })
        });
    let mut files = vec![
        File::new(
            "Cargo.toml",
            render("Cargo.toml", json!({}))?,
            Owner::Package,
        ),
        File::new("src/main.rs", templates::text("rust/main.rs"), Owner::User),
        File::new(
            "tests/server.rs",
            render("server_test.rs", json!({}))?,
            Owner::UserAtStart,
        ),
        File::generated("mod.rs", &render("mod.rs", json!({}))?),
        File::generated(
            "env.rs",
            &render(
                "env.rs",
                json!({ "variables": variables.collect::<Value>() }),
            )?,
        ),
        File::generated("tools.rs", &render("tools.rs", table.clone())?),
        File::generated("types/mod.rs", &render("types_mod.rs", table)?),
    ];
    for handler in &model.handlers {
        files.push(File::new(
            handler_path(&handler.stem, Language::Rust),
            render("handler.rs", handler.values())?,
            Owner::User,
        ));
        files.push(File::generated(
            &format!("types/{}.rs", handler.stem),
            &types_file(handler),
        ));
    }
    files.extend(runtime(model.features, &model.package));
    Ok(files)
}

/// The runtime as a crate inside the project, and the lock file that covers both.
fn runtime(features: Features, package: &str) -> Vec<File> {
    let sources = templates::runtime(Language::Rust, features);
    // All projects share one build cache, in which a crate is known by its name and version.
    let digest = sources
        .iter()
        .fold(Sha256::new(), |digest, (_, text)| digest.chain_update(text));
    let id = hex(&digest.finalize()[..4]);
    let chosen = format!("default = {:?}", features.names().collect::<Vec<_>>());
    let file = |(path, text): (String, &str)| match path.as_str() {
        "Cargo.toml.in" => {
            let lines = text.lines().map(|line| match line.split_once(" = ") {
                Some(("default", _)) => chosen.clone(),
                Some(("version", number)) => {
                    format!("version = {}+{id}\"", number.trim_end_matches('"'))
                }
                _ => line.to_owned(),
            });
            File::generated(
                "runtime/Cargo.toml",
                &lines.map(|line| line + "\n").collect::<String>(),
            )
        }
        _ => File::generated(&format!("runtime/{path}"), text),
    };
    // rustfmt would look for the modules of the features that are off.
    let unformatted = File::generated("runtime/rustfmt.toml", "disable_all_formatting = true\n");
    sources
        .into_iter()
        .map(file)
        .chain([unformatted, lock::cargo(package, &id)])
        .collect()
}
