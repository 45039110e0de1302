//! What a tool does without code: an HTTP request or a local command.

use super::Template;

/// One request, with the server's shared settings and its authentication already folded in.
#[derive(Clone, Debug, Default)]
pub struct Http {
    /// In upper case.
    pub method: String,
    pub base_url: Template,
    pub path: Template,
    /// The arguments written `{+name}` in the path, whose values may hold `/`.
    pub segmented: Vec<String>,
    pub query: Vec<Field>,
    pub headers: Vec<Field>,
    pub cookies: Vec<Field>,
    pub body: Option<Body>,
    pub content_type: Option<String>,
    /// The requests that can get a bearer token. If the issuer refuses one, the next is tried.
    pub token: Vec<Http>,
    /// True if the reply is GraphQL's `data` and `errors`.
    pub graphql: bool,
    /// Reply headers to show the model beside the usual ones.
    pub reply_headers: Vec<String>,
    /// The keys that lead to the wanted part of a JSON reply; `*` is every item.
    pub select: Vec<String>,
    /// The keys kept in that part, or in each of its items, such as `user/login`. Empty keeps all.
    pub fields: Vec<String>,
}

/// A named value in a query, a form, the headers or the cookies.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub value: FieldValue,
    pub style: Style,
    pub explode: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FieldValue {
    Template(Template),
    /// HTTP Basic credentials. A password that is not set is an empty one.
    Basic {
        username: Template,
        password: Template,
    },
}

/// OpenAPI's ways to spell an array or object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Form,
    SpaceDelimited,
    PipeDelimited,
    TabDelimited,
    DeepObject,
    Json,
}

#[derive(Clone, Debug)]
pub enum Body {
    Json(BodyValue),
    Form(Vec<Field>),
    Multipart(Vec<Part>),
    Raw { value: Template, base64: bool },
}

/// A JSON value with templates for strings. A lone `{argument}` keeps the argument's type.
#[derive(Clone, Debug)]
pub enum BodyValue {
    /// JSON text, in which JavaScript does not round a 64-bit ID.
    Constant(String),
    Template(Template),
    Array(Vec<BodyValue>),
    Object(Vec<(String, BodyValue)>),
}

#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub value: Template,
    pub filename: Option<Template>,
    pub content_type: Option<String>,
    /// True when the value is base64 for the bytes to send.
    pub base64: bool,
    /// True to send an object as one part for each value, named `name[key]`.
    pub deep: bool,
}

#[derive(Clone, Debug)]
pub struct Command {
    pub program: Template,
    pub items: Vec<CommandItem>,
    pub cwd: Option<Template>,
    pub stdin: Option<Template>,
    pub env: Vec<(String, Template)>,
    /// The exit statuses that are no error.
    pub success_codes: Vec<i32>,
}

/// Elements that are passed together or not at all.
#[derive(Clone, Debug)]
pub struct CommandItem {
    pub elements: Vec<Template>,
    /// An argument that must be given and not `false`.
    pub when: Option<String>,
}

impl Field {
    pub fn new(name: &str, value: Template) -> Self {
        Self {
            name: name.to_owned(),
            value: FieldValue::Template(value),
            style: Style::Form,
            explode: true,
        }
    }

    pub fn templates(&self) -> Vec<&Template> {
        match &self.value {
            FieldValue::Template(template) => vec![template],
            FieldValue::Basic { username, password } => vec![username, password],
        }
    }
}

impl Http {
    pub fn templates(&self) -> Vec<&Template> {
        let mut templates = vec![&self.base_url, &self.path];
        templates.extend(
            [&self.query, &self.headers, &self.cookies]
                .into_iter()
                .flatten()
                .flat_map(Field::templates),
        );
        templates.extend(self.token.iter().flat_map(Self::templates));
        match &self.body {
            None => {}
            Some(Body::Json(value)) => value.collect_templates(&mut templates),
            Some(Body::Form(fields)) => templates.extend(fields.iter().flat_map(Field::templates)),
            Some(Body::Multipart(parts)) => {
                templates.extend(
                    parts
                        .iter()
                        .flat_map(|part| std::iter::once(&part.value).chain(&part.filename)),
                );
            }
            Some(Body::Raw { value, .. }) => templates.push(value),
        }
        templates
    }
}

impl BodyValue {
    fn collect_templates<'a>(&'a self, templates: &mut Vec<&'a Template>) {
        match self {
            Self::Constant(_) => {}
            Self::Template(template) => templates.push(template),
            Self::Array(items) => items
                .iter()
                .for_each(|item| item.collect_templates(templates)),
            Self::Object(entries) => entries
                .iter()
                .for_each(|(_, item)| item.collect_templates(templates)),
        }
    }
}

impl Command {
    pub fn templates(&self) -> Vec<&Template> {
        std::iter::once(&self.program)
            .chain(self.items.iter().flat_map(|item| &item.elements))
            .chain(&self.cwd)
            .chain(&self.stdin)
            .chain(self.env.iter().map(|(_, value)| value))
            .collect()
    }
}
