//! Optional parameters that give one thing in two forms, such as `vendor_id` and `vendor_name`.

use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::Phrases;
use crate::lint::subject::Subject;

const FORMS: &str = "id ids uuid name names slug key url uri path data base64 content";
const MOST_COMPARED: usize = 60;
static RELATES: Phrases = Phrases::new("relates-alternatives");

pub fn check(subject: &Subject<'_>) -> Option<Finding> {
    let forms = subject.arguments().take(MOST_COMPARED);
    let forms = Vec::from_iter(forms.filter_map(|it| Some((thing(it)?, it))));
    let (first, second) = forms
        .iter()
        .enumerate()
        .find_map(|(index, (thing, second))| {
            let (_, first) = forms[..index].iter().find(|(other, _)| other == thing)?;
            let is_unrelated = |it: &Param<'_>| !it.is_required && !it.says(&RELATES);
            (is_unrelated(first) && is_unrelated(second)).then_some((first, second))
        })?;
    let message = format!(
        "`{}` and {{}} give the same thing, and nothing says whether one is needed or which wins",
        excerpt(first.name)
    );
    let help = "take one parameter, or say how the two go together";
    let prose = &subject.description;
    (prose.may_be_english() && !prose.has_any("either")).then(|| second.finding(&message, help))
}

/// The `vendor` of `vendor_id`.
fn thing<'p>(param: &'p Param<'_>) -> Option<&'p str> {
    let [.., thing, _] = param.words.words[..] else {
        return None;
    };
    (param.ends_with(FORMS) && !param.words.has_any("file new"))
        .then(|| &param.words.lower[..thing.end])
}
