//! The files of a Rust project.

mod print;

use serde_json::{Value, json};

use super::names::Scope;
use super::{File, Language, Model, Owner, handler_path, templates};
use crate::diagnostic::Result;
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
        File::generated("mod.rs", templates::text("rust/mod.rs")),
        File::generated("runtime/mod.rs", &render("runtime.rs", json!({}))?),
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
    Ok(files)
}
