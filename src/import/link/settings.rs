//! The `openapi` key of a linked spec.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::document::{Node, Syntax};
use crate::import::{Detail, Facet, Options, Selection, servers};
use crate::secrets::credentials;
use crate::spec::Reader;

pub const KEYS: &[&str] = &[
    "file",
    "from",
    "include",
    "exclude",
    "includeDeprecated",
    "baseUrl",
    "auth",
    "depth",
    "fullDescriptions",
    "outputSchemas",
    "refRoot",
];
const FACETS: [(&str, Facet); 4] = [
    ("tag", Facet::Tag),
    ("path", Facet::Path),
    ("method", Facet::Method),
    ("operation", Facet::Operation),
];

pub struct Settings<'a> {
    /// The document's path from the spec's folder.
    pub file: &'a str,
    pub ref_root: Option<&'a str>,
    pub options: Options,
    /// False when only the operations that `tools` names are wanted.
    pub has_include: bool,
    /// Every pattern of `include` and `exclude`, with its place.
    pub patterns: Vec<(Facet, &'a str, Node<'a>)>,
}

pub fn read<'a>(reader: &mut Reader, node: Node<'a>) -> Option<Settings<'a>> {
    reader.map(node, KEYS);
    if let Some(from) = node.get("from")
        && reader.text(from).is_some_and(holds_credential)
    {
        let help = "download the document yourself, and remove `from`";
        reader.error(
            from,
            "`from` holds a credential, which would be committed",
            help,
        );
    }
    let include = node.get("include");
    let word = include.filter(|it| it.scalar_text().is_some());
    if word.is_some() {
        reader.choice_at(node, "include", &[("all", ())]);
    }
    let included = patterns(reader, include.filter(|_| word.is_none()));
    let excluded = patterns(reader, node.get("exclude"));
    if let Some(include) = include.filter(|it| it.value().is_object() && included.is_empty()) {
        let help = "write `include: all`, or name a tag, path, method or operation";
        reader.error(include, "`include` names nothing", help);
    }
    let base_url = reader.text_at(node, "baseUrl");
    if let Some(url) = node.get("baseUrl")
        && !base_url.as_deref().is_none_or(servers::is_base_url)
    {
        let help =
            "write it as in `https://api.example.com/v1`; a `${VARIABLE}` goes in `http.baseUrl`";
        reader.error(
            url,
            "this is not an HTTP address with no query and no credentials",
            help,
        );
    }
    let depth = node.get("depth").and_then(|depth| {
        let levels = depth.value().as_u64().filter(|levels| *levels <= 16);
        if levels.is_none() {
            reader.error(
                depth,
                "`depth` is a number up to 16",
                "write it as in `depth: 3`",
            );
        }
        levels.map(|levels| levels as usize)
    });
    let [deprecated, full_descriptions, output_schemas] =
        ["includeDeprecated", "fullDescriptions", "outputSchemas"]
            .map(|key| reader.flag_at(node, key).unwrap_or(false));
    let owned = |(facet, text, _): &(Facet, &str, Node)| (*facet, (*text).to_owned());
    let options = Options {
        name: None,
        base_url,
        auth: (texts(reader, node.get("auth"))
            .into_iter()
            .map(|(text, _)| text.to_owned()))
        .collect(),
        selection: Selection {
            include: included.iter().map(owned).collect(),
            exclude: excluded.iter().map(owned).collect(),
            deprecated,
        },
        detail: Detail {
            depth,
            full_descriptions,
        },
        output_schemas,
    };
    let ref_root = node.get("refRoot").and_then(|root| reader.text(root));
    let written = reader.required(node, "file")?;
    let file = reader.text(written)?;
    if file.contains("://") || Syntax::of_path(Path::new(file)).is_none() {
        let help = "name the project's copy, such as `openapi.yaml`; a URL goes in `from`";
        reader.error(written, "`file` is the path of a .yaml or .json file", help);
    }
    Some(Settings {
        file,
        ref_root,
        options,
        has_include: include.is_some(),
        patterns: [included, excluded].concat(),
    })
}

/// The keys that [`read`] turns into these `options`. All operations are included unless they say otherwise.
pub fn write(options: &Options) -> Map<String, Value> {
    let filters = |patterns: &[(Facet, String)]| {
        let lists = FACETS.map(|(key, facet)| {
            let own = patterns.iter().filter(|(own, _)| *own == facet);
            (key, own.map(|(_, text)| text.clone()).collect::<Vec<_>>())
        });
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        (!patterns.is_empty()).then(|| lists.collect::<Value>())
    };
    let keys = [
        (
            "include",
            filters(&options.selection.include).unwrap_or("all".into()),
        ),
        ("exclude", json!(filters(&options.selection.exclude))),
        ("includeDeprecated", json!(options.selection.deprecated)),
        ("baseUrl", json!(options.base_url)),
        ("auth", json!(options.auth)),
        ("depth", json!(options.detail.depth)),
        ("fullDescriptions", json!(options.detail.full_descriptions)),
        ("outputSchemas", json!(options.output_schemas)),
    ];
    let is_set = |value: &Value| ![json!(null), json!(false), json!([])].contains(value);
    let keys = keys.into_iter().filter(|(_, value)| is_set(value));
    keys.map(|(key, value)| (key.to_owned(), value)).collect()
}

/// True for an address that must not be written in a spec.
pub fn holds_credential(address: &str) -> bool {
    url::Url::parse(address).is_ok_and(|url| {
        url.password().is_some()
            || !credentials::find(address).is_empty()
            || url
                .query_pairs()
                .any(|(name, _)| crate::secrets::is_secret_name(&name))
    })
}

fn patterns<'a>(reader: &mut Reader, node: Option<Node<'a>>) -> Vec<(Facet, &'a str, Node<'a>)> {
    let Some(node) = node.filter(|node| reader.map(*node, &FACETS.map(|(key, _)| key))) else {
        return Vec::new();
    };
    let of_facet = |(key, facet)| {
        let texts = texts(reader, node.get(key)).into_iter();
        texts.map(move |(text, at)| (facet, text, at))
    };
    FACETS.into_iter().flat_map(of_facet).collect()
}

/// One text, or a list of them.
fn texts<'a>(reader: &mut Reader, node: Option<Node<'a>>) -> Vec<(&'a str, Node<'a>)> {
    let alone = node.filter(|node| !node.value().is_array());
    let nodes = node.into_iter().flat_map(Node::items).chain(alone);
    nodes
        .filter_map(|node| Some((reader.text(node)?, node)))
        .collect()
}
