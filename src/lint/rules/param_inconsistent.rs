use indexmap::IndexMap;
use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::document::child_pointer;
use crate::lint::finding::{Finding, Place, excerpt, listing};
use crate::lint::prose::{Class, Phrases, Prose, is_listed};
use crate::lint::subject::Server;
use crate::schema;
use crate::spec::Tool;

pub static RULE: Rule = Rule {
    name: "param-inconsistent",
    severity: Severity::Note,
    summary: "Sibling tools name or type the same parameter differently",
    why: "A model carries an argument over from one call to the next. The rule speaks when one \
          thing has several names, such as `userId` and `user_id`; when one name has several \
          types, or an `enum` in only some tools; and when what most tools require is optional in \
          another for no stated reason. It reports the rarer form, once.",
    bad: "
- name: get_invoice
  description: Reads one invoice. Returns its lines and total.
  parameters:
    invoice_id: { type: string, description: Which one to read., examples: [in_48] }
- name: print_invoice
  description: Downloads one invoice as a PDF.
  parameters:
    invoiceId: { type: string, description: Which one to print., examples: [in_48] }
",
    good: "
- name: get_invoice
  description: Reads one invoice. Returns its lines and total.
  parameters:
    invoice_id: { type: string, description: Which one to read., examples: [in_48] }
- name: print_invoice
  description: Downloads one invoice as a PDF.
  parameters:
    invoice_id: { type: string, description: Which one to print., examples: [in_48] }
",
    check: Check::Server(check),
};

/// Names for one thing, in lower case and without `_`.
const SYNONYMS: [&str; 6] = [
    "limit maxresults numresults",
    "pagesize perpage",
    "filepath filename path",
    "query q searchquery searchterm keyword",
    "startdate fromdate datefrom",
    "enddate todate dateto",
];
/// Names whose meaning depends on the tool.
const LOOSE: &str = "value values data content body input type status state action operation method \
    mode format filter filters options params sort sortby orderby kind category source target key \
    start end from to name query text id";

const REQUIRED: &str = "required";

/// The tools in which a parameter has one form, by that form.
type Forms<'a> = IndexMap<&'a str, Vec<(&'a Tool, &'a str)>, foldhash::fast::RandomState>;
type Groups<'a> = IndexMap<String, Forms<'a>, foldhash::fast::RandomState>;

fn check(server: &Server<'_>, found: &mut Vec<Finding>) {
    let [mut names, mut types, mut needs] = <[Groups<'_>; 3]>::default();
    for (tool, words) in server.spec.tools.iter().zip(&server.names) {
        for (name, value) in schema::properties(&tool.input_schema) {
            let thing = thing(words, name);
            if let Some(need) = need(tool, words, name, value).filter(|_| !is_listed(&thing, LOOSE))
            {
                let forms = needs.entry(thing.clone()).or_default();
                forms.entry(need).or_default().push((tool, name));
            }
            let value = schema::unwrap(&tool.input_schema, value);
            if let Some(form) = form(value).filter(|_| !is_listed(&thing, LOOSE)) {
                let forms = types.entry(thing.clone()).or_default();
                forms.entry(form).or_default().push((tool, name));
            }
            let forms = names.entry(thing).or_default();
            forms.entry(name).or_default().push((tool, name));
        }
    }
    for (groups, is_name) in [(names, true), (types, false), (needs, false)] {
        for mut forms in groups.into_values().filter(|forms| forms.len() > 1) {
            forms.sort_by(|_, a, _, b| b.len().cmp(&a.len()));
            let (usual, users) = forms.first().expect("there are several");
            let (other, is_lone) = (users[0].0, users.len() == 1);
            for (form, users) in forms.iter().skip(1) {
                let (tool, name) = users[0];
                let has_both = tool.input_schema["properties"].get(usual).is_some()
                    || other.input_schema["properties"].get(name).is_some();
                let (own, other) = (excerpt(name), excerpt(&other.name));
                let tools = listing(&users.iter().map(|it| &it.0.name).collect::<Vec<_>>());
                let message = match is_name {
                    true if has_both => continue,
                    false if *form == REQUIRED || *usual == REQUIRED && is_lone => continue,
                    true => format!(
                        "`{own}` in {tools} is called `{}` in `{other}`",
                        excerpt(usual)
                    ),
                    false => format!("`{own}` is {form} in {tools}, and {usual} in `{other}`"),
                };
                let place =
                    Place::Document(tool.input_pointer(&child_pointer("/properties", name)));
                let help = "treat one thing alike in every tool, or say why it differs";
                found.push(Finding::new(place, message, help).on_key().about(name));
            }
        }
    }
}

/// What a name stands for, however it is spelt. The `id` of `get_invoice` is `invoiceid`.
fn thing(tool: &Prose<'_>, name: &str) -> String {
    let mut thing = name.to_ascii_lowercase();
    thing.retain(|c| c != '_' && c != '-');
    let noun = tool.words.last().filter(|it| !it.class.is(Class::EMPTY));
    if let Some(noun) = noun.filter(|_| thing == "id" && tool.words.len() <= 3) {
        return format!("{}id", tool.word(noun).trim_end_matches('s'));
    }
    let synonyms = SYNONYMS.iter().find(|all| is_listed(&thing, all));
    synonyms.map_or(thing, |all| (*all).to_owned())
}

fn form(value: &Value) -> Option<&'static str> {
    Some(match schema::text(value, "type")? {
        "string" if value.get("enum").is_some() => "an `enum`",
        "string" => "a free string",
        "integer" | "number" => "a number",
        "boolean" => "a boolean",
        "array" => "an array",
        _ => "an object",
    })
}

/// `None` where there is a reason for the parameter to be optional.
fn need(tool: &Tool, words: &Prose<'_>, name: &str, value: &Value) -> Option<&'static str> {
    static EXCUSE: Phrases = Phrases::new("says-why-optional");
    let excuses = |text: &str| EXCUSE.is_match(&text.to_ascii_lowercase());
    if schema::is_required(&tool.input_schema, name) {
        return Some(REQUIRED);
    }
    let is_excused = !value["default"].is_null()
        || words.has_any("list search update edit patch create add send")
        || excuses(schema::text(value, "description").or(tool.description.as_deref())?);
    (!is_excused).then_some("optional with no default")
}
