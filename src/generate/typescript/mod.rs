//! The files of a TypeScript project.

mod print;

use serde_json::{Value, json};

use super::{File, Language, Model, Owner, handler_path, lock, templates};
use crate::diagnostic::Result;
use print::{declaration, doc, string};

pub fn files(model: &mut Model<'_>) -> Result<Vec<File>> {
    let mut render = |name: &str, values: Value| {
        model
            .templates
            .render(&format!("typescript/{name}.hbs"), values)
    };
    let copied = |name: &str| templates::text(&format!("typescript/{name}"));
    let table = model
        .handlers
        .iter()
        .map(|handler| json!({ "literal": string(&handler.tool.name), "stem": handler.stem }));
    let variables = model.spec.env.iter().map(|variable| {
        json!({
            "name": variable.name,
            "doc": doc(variable.description.as_deref().unwrap_or_default(), "  "),
            "is_optional": variable.is_optional(),
        })
    });
    let package = render("package.json", json!({}))?;
    let lock = lock::npm(&package.parse().unwrap_or_default());
    let mut files = vec![
        File::new("package.json", package, Owner::Package),
        lock,
        File::new("tsconfig.json", copied("tsconfig.json"), Owner::User),
        File::new(
            ".prettierignore",
            copied("prettierignore"),
            Owner::UserAtStart,
        ),
        File::new(
            "test/server.test.mjs",
            copied("server.test.mjs"),
            Owner::UserAtStart,
        ),
        File::generated(
            "context.ts",
            &render(
                "context.ts",
                json!({ "variables": variables.collect::<Value>() }),
            )?,
        ),
        File::generated(
            "handlers.ts",
            &render(
                "handlers.ts",
                json!({ "handlers": table.collect::<Value>() }),
            )?,
        ),
    ];
    let as_they_are = ["build.mjs", "test.mjs", "stdio.ts", "text-modules.d.ts"];
    let entries = as_they_are
        .into_iter()
        .chain(model.features.wants("testing").then_some("testing.ts"))
        .chain(model.features.remote.then_some("http.ts"))
        .chain(model.features.search.then_some("search.ts"));
    files.extend(entries.map(|name| File::generated(name, copied(name))));
    let runtime = templates::runtime(Language::Typescript, model.features).into_iter();
    files.extend(runtime.map(|(path, text)| File::generated(&format!("runtime/{path}"), text)));
    for handler in &model.handlers {
        let mut values = handler.values();
        files.push(File::new(
            handler_path(&handler.stem, Language::Typescript),
            render("handler.ts", values.clone())?,
            Owner::User,
        ));
        values["doc"] = doc(handler.tool.description.as_deref().unwrap_or_default(), "").into();
        values["declarations"] = handler.declarations.iter().map(declaration).collect();
        files.push(File::generated(
            &format!("types/{}.ts", handler.stem),
            &render("types.ts", values)?,
        ));
    }
    Ok(files)
}
