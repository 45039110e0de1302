//! Moves the findings about a hand-written server from its tool list onto its source code, and
//! tells which of them the code already had at an earlier commit.

mod code;
mod sites;

use std::ops::Range;

use super::{Checked, conceal};
use crate::diagnostic::{Diagnostic, Location};
use crate::document::pointer_keys;
use crate::spec::Spec;
use code::{Key, Run, keys};
use sites::Site;

pub use code::Code;

/// What one finding is about.
struct Target<'a> {
    rule: &'a str,
    tool: Option<usize>,
    /// The innermost parameter on the finding's pointer.
    parameter: Option<String>,
    /// The pointer's last key, such as `default`.
    keyword: String,
    text: Option<Text>,
}

/// A description, and the words of it that a finding marks.
struct Text {
    words: Vec<Key>,
    marked: Range<usize>,
}

/// The server's tools in the code of one commit.
struct Version<'c> {
    code: &'c Code,
    sites: Vec<Site<'c>>,
}

/// Places each finding in `code` if it can. With the `earlier` code, drops those that it had too.
pub fn place_in_source(spec: &Spec, checked: &mut Checked, code: &Code, earlier: Option<&Code>) {
    let version = |code| Version {
        code,
        sites: sites::sites(spec, code),
    };
    let now = version(code);
    // Another project's server may share a name with this code by chance, but not a description.
    let is_described = spec.tools.iter().any(|tool| {
        tool.description
            .as_deref()
            .is_some_and(|text| !text.is_empty())
    });
    if is_described && now.sites.iter().all(|site| site.description.is_none()) {
        return;
    }
    let then = earlier.map(version);
    let all = std::mem::take(&mut checked.findings)
        .into_iter()
        .zip(std::mem::take(&mut checked.places));
    for ((mut finding, place), subjects) in all.zip(std::mem::take(&mut checked.subjects)) {
        let mut target = Target::of(spec, &finding);
        if let Some(then) = then.as_ref().filter(|_| now.locate(&target).is_some()) {
            let changed = subjects
                .iter()
                .find(|subject| now.has_changed(then, &target, subject));
            match changed {
                None if now.stood(then, spec, &target) => continue,
                // One finding lists several parameters, and belongs on the new one.
                Some(new) if subjects.len() > 1 => {
                    target.parameter = Some(last_name(new).to_owned())
                }
                _ => {}
            }
        }
        if let Some(location) = now.locate(&target) {
            finding.edit = finding
                .edit
                .take()
                .filter(|edit| edit.outcome.is_none() && edit.location.text() == location.text());
            finding
                .edit
                .iter_mut()
                .for_each(|edit| edit.location = location.clone());
            finding.location = Some(location);
            conceal(&mut finding);
        }
        checked.findings.push(finding);
        checked.places.push(place);
    }
}

/// `status` of `filter.status`.
fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

impl Target<'_> {
    fn of(spec: &Spec, finding: &Diagnostic) -> Self {
        let pointer = finding.pointer.as_deref().unwrap_or_default();
        let path: Vec<String> = pointer_keys(pointer).map(String::from).collect();
        let keyword = path
            .iter()
            .rfind(|key| key.parse::<usize>().is_err())
            .cloned()
            .unwrap_or_default();
        let node = spec.document.root().descend(pointer).ok();
        let is_prose = ["description", "title", "instructions"].contains(&keyword.as_str());
        let text = node
            .filter(|node| is_prose && node.value().is_string())
            .map(|node| node.location());
        Self {
            rule: finding.rule.unwrap_or_default(),
            tool: path
                .get(1)
                .and_then(|index| index.parse().ok())
                .filter(|index| *index < spec.tools.len()),
            parameter: path
                .windows(2)
                .rfind(|pair| pair[0] == "properties")
                .map(|pair| pair[1].clone()),
            text: text
                .zip(finding.location.as_ref())
                .map(|(whole, marked)| Text::new(&whole, marked)),
            keyword,
        }
    }
}

impl Text {
    fn new(whole: &Location, marked: &Location) -> Self {
        let words = code::words(whole.text());
        let start =
            words.partition_point(|(_, span)| whole.span.start + span.end <= marked.span.start);
        let end =
            words.partition_point(|(_, span)| whole.span.start + span.start < marked.span.end);
        // A mark between words, as on a hidden character, takes the nearest one.
        let start = start.min(words.len().saturating_sub(1));
        Self {
            marked: start..end.max(start + 1),
            words: words.into_iter().map(|(key, _)| key).collect(),
        }
    }
}

impl Version<'_> {
    /// The line that holds the text, or else the parameter's name, or else the tool's.
    fn locate(&self, target: &Target<'_>) -> Option<Location> {
        let code = self.code;
        if let Some((run, text)) = target
            .text
            .as_ref()
            .and_then(|text| Some((self.run(target, text)?, text)))
        {
            return Some(code.location(run.at..run.words.end.min(run.at + text.marked.len())));
        }
        let site = &self.sites[target.tool?];
        let word = |at: usize| at..at + 1;
        let words = match target
            .parameter
            .as_ref()
            .and_then(|name| site.parameter(name, None))
        {
            Some(name) => {
                let (declaration, keyword) = (code.declaration(name.start), keys(&target.keyword));
                let is_own = |at: &usize| {
                    declaration.contains(at) && target.parameter.as_ref() != Some(&target.keyword)
                };
                Some(code.occurrences(&keyword).find(is_own).map_or(name, word))
            }
            None if target.keyword.ends_with("Hint") => site.keyword(&target.keyword).map(word),
            None => None,
        };
        Some(code.location(words.or(site.name.clone()).or(site.description.map(word))?))
    }

    /// The declaration of the target's parameter, or else its tool's name.
    fn anchor(&self, target: &Target<'_>) -> Option<usize> {
        let site = &self.sites[target.tool?];
        let parameter = target
            .parameter
            .as_ref()
            .and_then(|name| site.parameter(name, None));
        parameter.map(|name| name.start).or(site.anchor())
    }

    fn run(&self, target: &Target<'_>, text: &Text) -> Option<Run> {
        self.code
            .find(&text.words, text.marked.start, self.anchor(target))
    }

    /// True when all that a finding rests on already stood in the code `then`.
    fn stood(&self, then: &Self, spec: &Spec, target: &Target<'_>) -> bool {
        let is_text_old = target
            .text
            .as_ref()
            .is_none_or(|text| self.text_stood(then, target, text));
        let Some(index) = target.tool else {
            return is_text_old;
        };
        let (tool, sites) = (&spec.tools[index], [&self.sites[index], &then.sites[index]]);
        if sites[0].name.is_some() && sites[1].name.is_none() {
            return false;
        }
        match (&target.parameter, target.rule) {
            (Some(name), _) => is_text_old && !self.has_changed(then, target, name),
            _ if target
                .text
                .as_ref()
                .is_some_and(|text| !text.words.is_empty()) =>
            {
                is_text_old
            }
            (_, "name-duplicate") => {
                sites::namings(self.code, &tool.name).len()
                    <= sites::namings(then.code, &tool.name).len()
            }
            (_, rule) if rule.starts_with("name-") => true,
            // Such a finding rests on the tool as a whole, or on something that it lacks.
            _ => {
                let words = keys(tool.description.as_deref().unwrap_or_default());
                let description = Text {
                    marked: 0..words.len(),
                    words,
                };
                let line = |version: &Self| Some(keys(line_of(&version.locate(target)?)));
                self.text_stood(then, target, &description)
                    && self.opening(index) == then.opening(index)
                    && line(self) == line(then)
            }
        }
    }

    fn text_stood(&self, then: &Self, target: &Target<'_>, text: &Text) -> bool {
        const CONTEXT: usize = 2;
        const NEARBY: usize = 8;
        let Some(run) = self.run(target, text) else {
            return true;
        };
        // An edit elsewhere in a description does not make a finding on a few of its words new.
        let is_whole = text.marked.len() >= text.words.len();
        let around = run.at.saturating_sub(CONTEXT).max(run.words.start)
            ..(run.at + text.marked.len() + CONTEXT).min(run.words.end);
        let piece: Vec<Key> = self
            .code
            .keys(if is_whole { run.words.clone() } else { around })
            .collect();
        let must_be_whole = is_whole && self.code.is_whole_string(&run.words);
        let count = |code: &Code| {
            let all = code
                .occurrences(&piece)
                .filter(|at| !code.is_copy(*at) || self.code.is_copy(run.at));
            all.filter(|at| !must_be_whole || code.is_whole_string(&(*at..at + piece.len())))
                .count()
        };
        // When the text was copied, the old one is that which kept its distance from its tool.
        let distance = |version: &Self| {
            Some(
                version
                    .code
                    .distance(version.run(target, text)?.at, version.anchor(target)),
            )
        };
        let is_original = || {
            distance(self)
                .zip(distance(then))
                .is_some_and(|(now, then)| now.abs_diff(then) <= NEARBY)
        };
        let earlier = count(then.code);
        earlier > 0 && (earlier >= count(self.code) || is_original())
    }

    /// True when a parameter or a tool that a finding names was declared otherwise, or is gone.
    fn has_changed(&self, then: &Self, target: &Target<'_>, subject: &str) -> bool {
        let (Some(index), name) = (target.tool, last_name(subject)) else {
            return false;
        };
        if target.rule == "unknown-tool" {
            let is_tool = |code| {
                sites::namings(code, name)
                    .iter()
                    .any(|(_, is_definition)| *is_definition)
            };
            return is_tool(then.code) && !is_tool(self.code);
        }
        let declaration = |version: &Self| {
            let name = version.sites[index].parameter(name, None)?;
            Some(
                version
                    .code
                    .keys(version.code.declaration(name.start))
                    .collect::<Vec<Key>>(),
            )
        };
        let count = |version: &Self| version.sites[index].count_declarations(name);
        count(then) > count(self)
            || count(then) == 0 && count(self) > 0
            || declaration(self) != declaration(then)
    }

    /// The first words of a tool, from its attributes to a blank line.
    fn opening(&self, tool: usize) -> Option<Vec<Key>> {
        const MOST_WORDS: usize = 12;
        let (code, name) = (self.code, self.sites[tool].anchor()?);
        let last = (name + MOST_WORDS).min(code.file_end(name) - 1);
        let end = (name..last)
            .find(|at| code.gap_after(*at).matches('\n').count() > 1)
            .unwrap_or(last);
        Some(code.keys(code.declaration(name).start..end + 1).collect())
    }
}

fn line_of(location: &Location) -> &str {
    &location.source.text()[location.source.line_span(location.start().line)]
}
