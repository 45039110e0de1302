use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::params::{Param, Statement};
use crate::lint::prose::{Match, Pattern, Prose};
use crate::lint::subject::Subject;
use crate::schema::list;

pub static RULE: Rule = Rule {
    name: "required-conflict",
    severity: Severity::Warning,
    summary: "The text and the schema disagree on whether a parameter is required",
    why: "A model that reads \"optional\" leaves the argument out, and the call is refused; one \
          that reads \"required\" invents a value. Conditions such as \"required for updates\" are \
          spared. In `parameters`, a parameter is required unless it has a `default` or `required: \
          false`.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit:
      type: integer
      description: Optional. Most invoices to return.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit:
      type: integer
      description: Most invoices to return.
      required: false
",
    check: Check::Tool(check),
};

static OPTIONAL: Pattern = Pattern::new(
    r"^\W*(an\s)?optional(ly)?\b | [(\[]optional[)\],;:] | [(\[][\w\[\]|\s]+,\s?optional[),]
    | ((?<alone>\.\s)|[,;]\s|\s-\s)optional\s*([.,;:)]|$)
    | (^\s*|\b(this|it)\s(parameter\s|field\s|argument\s|value\s)?|^\s*(parameter|argument)\s)is\s
      ((an\s)?optional|not\srequired)\b | (^|[.,;]\s|\s-\s|\()not\s(required|mandatory)\s*([.)]|$)
    | (^|[.;,(]\s?)((this|it)\s(parameter\s|field\s)?)?(can|may)\sbe\s(omitted|left\sout)
    | (^|[.;(]\s?)(if|when)\s(omitted|not\s(provided|specified|set|given))\b
    | ,\swhich\sis\soptional\s*(\.|$) | (^|\.\s)does(\snot|n't)\sneed\sto\sbe\s(set|given|provided)
    | (^|[.;(]\s?)(defaults\sto|uses)\s[^.;]{1,40}\s(if|when)\s
      (omitted|not\s(provided|specified|given))
    | \byou\s(can|may)\s(omit\s(it|this)|leave\s(it|this)\sout)\b
    | (^|[.;,(]\s?)(omit(\sit|\sthis)?|leave\s(it\s|this\s)?(out|unset|blank))\s(to|for)\b
    | (?u:[（(]可选[）)])",
);
static REQUIRED: Pattern = Pattern::new(
    r"(^\W*|[.;,]\s|\s-\s)(always\s)?(required|mandatory)(\s(field|parameter|argument))?\s*
      ([.:!]|-\s|$)
    | ,\swhich\sis\s(required|mandatory)\s*(\.|$) | (^|[.;,]\s)always\sneeded\s*(\.|$)
    | (^|\.\s)(cannot|must\snot)\sbe\s(omitted|left\sout)\s*(\.|$)
    | [(\[]([\w\[\]|\s]+,\s?)?(required|mandatory)[)\]]
    | (^\s*|\b(this|it)\s(parameter\s|field\s|argument\s|value\s)?|^\s*(parameter|argument)\s)is\s
      (always\s)?(required|mandatory|a\srequired\s\w+)\s*([.!;)]|$)
    | (^\s*|[.;]\s)((this|it)\s(parameter\s|field\s)?)?must\s(always\s)?be\s
      (provided|specified|supplied|given|set)\s*([.!;]|$) 
    | \byou\smust\s(always\s)?(provide|specify|supply|set|pass)\s
      (it|this(\s(parameter|field|value))?)\s*([.!;]|$) | (?u:[（(]必填[）)])",
);
static CONDITION: Pattern = Pattern::new(
    r"\b(either|one\sof)\s[^.]*\b(required|provided|specified|given|must)\b
    | \b(provide|specify|use)\seither\b
    | \b(required|mandatory|optional|needed)\W{1,3}(only\s)?(if|when|unless|for)\b
    | \bonly\s(for|when|if|used|applies)\b | ^\W*(for|if|when)\s[^.]*\brequired",
);

/// Sentences of a tool's description that name several parameters at once.
static LISTED: Pattern = Pattern::new(
    r"(^|[.\n]\s*)
      ( (?<label>required|optional)(\s(parameters?|arguments?|params|args|fields?|inputs?))?:\x20
        (?<labelled>[\w`,\x20]+)
      | you\smust\s(always\s)?(provide|pass|specify|supply|give)\s (?<ordered>[\w`,\x20]+)
      | (both\s)? (?<subject>[\w`,\x20]+) \s(is|are)\s(both\s|all\s)?
        (?<state>required|mandatory|optional) )",
);

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    const MOST_LISTS: usize = 4;
    const LONGEST_LIST: usize = 200;
    if subject.params.is_empty() {
        return;
    }
    let lists = LISTED
        .matches(&subject.description.lower)
        .filter(|list| list.text().len() <= LONGEST_LIST)
        .filter(|list| {
            matches!(
                list.after().chars().next(),
                None | Some('.' | ';' | '\r' | '\n')
            )
        });
    let lists: Vec<Match<'_>> = lists.take(MOST_LISTS).collect();
    let conflicts = subject
        .params
        .iter()
        .filter_map(|param| conflict(subject, param, &lists));
    found.extend(conflicts);
}

fn conflict(subject: &Subject<'_>, param: &Param<'_>, lists: &[Match<'_>]) -> Option<Finding> {
    // A strict schema requires every property, and takes `null` for one that is left out.
    let takes_null = || {
        param.has_type("null")
            || list(param.schema, "anyOf")
                .iter()
                .any(|arm| arm["type"] == "null")
    };
    let is_conditional = || {
        ["anyOf", "oneOf", "allOf", "if", "dependentRequired"]
            .iter()
            .any(|keyword| param.owner.get(keyword).is_some())
    };
    let (pattern, said_to_be, help) = if param.is_required {
        (
            &OPTIONAL,
            "optional, but the schema requires it",
            "make it optional in the schema, or correct the text",
        )
    } else {
        (
            &REQUIRED,
            "required, but the schema lets it be left out",
            "require it in the schema, or say when it is needed",
        )
    };
    let in_statement = |said: Statement<'_, '_>| {
        let mut matches = pattern.matches(&said.prose.lower);
        let found = matches.find(|found| is_about_whole(param, found))?;
        let namesakes = subject
            .params
            .iter()
            .filter(|other| other.name == param.name);
        let is_doubtful = CONDITION.is_match(&said.prose.lower)
            || Prose::new(said.lead).has_any("or if when for in either one unless")
            || !said.is_own && namesakes.count() > 1;
        (!is_doubtful).then(|| (said.place(), said.prose.text[found.span()].to_owned()))
    };
    let in_list = || {
        let list = lists
            .iter()
            .find(|list| contradicts(subject, param, list))?;
        Some((
            Place::DESCRIPTION,
            subject.description.text[list.span()].to_owned(),
        ))
    };
    let (place, words) = param.statements().find_map(in_statement).or_else(in_list)?;
    let is_excused = if param.is_required {
        takes_null()
    } else {
        is_conditional()
    };
    (!is_excused).then(|| {
        let message = format!("the text calls `{}` {said_to_be}", excerpt(param.name));
        Finding::new(place, message, help)
            .on_words(words.trim_matches(|c: char| !c.is_alphanumeric()))
            .about(param.path())
    })
}

/// True when a list of nothing but parameters has this one, and calls it what it is not.
fn contradicts(subject: &Subject<'_>, param: &Param<'_>, list: &Match<'_>) -> bool {
    let is_optional = list.group("label").or(list.group("state")) == Some("optional");
    let names = ["labelled", "ordered", "subject"]
        .into_iter()
        .filter_map(|group| list.group(group));
    let mut names = names
        .flat_map(|names| names.split([' ', ',', '`']))
        .filter(|word| {
            !matches!(
                *word,
                "" | "and" | "the" | "a" | "an" | "parameter" | "parameters"
            )
        });
    let is_named = |param: &Param<'_>, name: &str| {
        param.is_top_level() && param.name.eq_ignore_ascii_case(name)
    };
    is_optional == param.is_required
        && names.clone().any(|name| is_named(param, name))
        && names.all(|name| subject.params.iter().any(|other| is_named(other, name)))
}

/// False where the words may be about one field of an object, or offer values.
fn is_about_whole(param: &Param<'_>, found: &Match<'_>) -> bool {
    let is_at_edge = found.before().is_empty()
        || found.after().trim_matches(['.', ' ']).is_empty()
            && (!found.before().contains([':', '\n', '{']) || found.group("alone").is_some());
    let is_simple = !param.has_type("object")
        && !param.has_type("array")
        && !found.before().contains(['\n', '{'])
        && found.before().matches(':').count() < 2;
    (is_at_edge || is_simple) && !found.after().starts_with(" value")
        // As in "It is usually lower case, but this is not required".
        && !found.before().trim_end().ends_with("but")
}
