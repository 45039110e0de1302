//! Compares specs with their earlier versions, following tools as they move between files.

use foldhash::{HashMap, HashSet};

use super::config::Ignore;
use super::finding::Finding;
use super::placement::{Placed, place};
use super::rules::{self, Change, Check};
use super::{Checked, Config, Draft};
use crate::spec::Spec;

/// A spec as it was at the baseline.
pub struct Earlier {
    pub spec: Spec,
    /// The index of the present spec at the same path.
    pub successor: Option<usize>,
    /// True when nothing is at its path now, so that it may have been renamed.
    pub is_gone: bool,
    /// True when it is gone and this run would have linted it, so that losing its tools is a fault.
    pub is_missed: bool,
}

/// A spec's index and a tool's index in it.
type Address = (usize, usize);

/// Like [`super::check`] for each spec, keeping only what is new and adding the rules about changes.
pub fn check_since(specs: &[(&Spec, &Config)], earlier: &[Earlier]) -> Vec<Checked> {
    let successors = successors(specs, earlier);
    let origins = origins(specs, earlier, &successors);
    let mut drafts: Vec<Draft<'_>> = specs
        .iter()
        .map(|(spec, config)| Draft::new(spec, config))
        .collect();
    // Today's settings judge both sides, so that changing a rule's level makes nothing new.
    let config_of = |old: usize| specs[successors[old].unwrap_or(0)].1;
    let olds: Vec<Draft<'_>> = earlier
        .iter()
        .enumerate()
        .map(|(old, file)| Draft::new(&file.spec, config_of(old)))
        .collect();

    let mut changes: Vec<Vec<Placed>> = specs.iter().map(|_| Vec::new()).collect();
    let descendants: HashMap<Address, Address> =
        origins.iter().map(|(&new, &old)| (old, new)).collect();
    for (old, file) in earlier.iter().enumerate() {
        for (index, before) in file.spec.tools.iter().enumerate() {
            let (new, tool) = match descendants.get(&(old, index)) {
                Some(&(new, tool)) => (new, Some(tool)),
                None if file.is_missed || successors[old].is_some() => {
                    (successors[old].unwrap_or(0), None)
                }
                None => continue,
            };
            if let Some(tool) = tool {
                drafts[new].scores[tool].earlier = Some(olds[old].scores[index].score.points);
            }
            let server = &drafts[new].server;
            let change = Change {
                earlier: &file.spec,
                before,
                spec: (tool.is_some() || successors[old].is_some()).then_some(server.spec),
                after: tool.map(|tool| &server.spec.tools[tool]),
            };
            changes[new].extend(changed(&drafts[new], &olds[old], &change, tool));
        }
    }

    let mut known: HashMap<Identity, usize> = HashMap::default();
    for (old, draft) in olds.iter().enumerate() {
        for identity in draft
            .findings
            .iter()
            .flat_map(|finding| identities(finding, old, finding.tool))
        {
            *known.entry(identity).or_default() += 1;
        }
    }
    let finish = |(new, (mut draft, changes)): (usize, (Draft<'_>, Vec<Placed>))| {
        let mut ignores_used = draft.apply_ignores();
        let predecessor = successors
            .iter()
            .position(|successor| *successor == Some(new));
        draft.findings.retain(|finding| {
            let origin = match finding.tool {
                Some(tool) => origins
                    .get(&(new, tool))
                    .map(|&(old, tool)| (old, Some(tool))),
                None => predecessor.map(|old| (old, None)),
            };
            let Some((old, tool)) = origin else {
                return true;
            };
            let is_new = |identity: &Identity| match known.get_mut(identity) {
                Some(count @ 1..) => {
                    *count -= 1;
                    false
                }
                _ => true,
            };
            identities(finding, old, tool).filter(is_new).count() > 0
        });
        draft.findings.extend(changes);
        let mut checked = draft.finish();
        checked.ignores_used.append(&mut ignores_used);
        let hid_something = |ignore: &Ignore| {
            predecessor.is_some_and(|old| {
                olds[old]
                    .findings
                    .iter()
                    .any(|finding| ignore.covers(&finding.diagnostic))
            })
        };
        let ignores = specs[new].1.ignores.iter().enumerate();
        checked.ignores_used_earlier = ignores
            .filter(|(_, ignore)| hid_something(ignore))
            .map(|(index, _)| index)
            .collect();
        let counted = (0..earlier.len())
            .filter(|&old| successors[old].or(earlier[old].is_missed.then_some(0)) == Some(new));
        checked.earlier_tokens = Some(
            counted
                .flat_map(|old| &olds[old].scores)
                .map(|score| score.tokens)
                .sum(),
        );
        checked
    };
    drafts
        .into_iter()
        .zip(changes)
        .enumerate()
        .map(finish)
        .collect()
}

/// The earlier spec and tool, the rule, and one subject or else the place.
type Identity = (usize, Option<usize>, Option<&'static str>, String);

fn identities(
    finding: &Placed,
    spec: usize,
    tool: Option<usize>,
) -> impl Iterator<Item = Identity> {
    let whole = finding.subjects.is_empty().then_some(&finding.place);
    whole
        .into_iter()
        .chain(&finding.subjects)
        .map(move |about| (spec, tool, finding.diagnostic.rule, about.clone()))
}

fn changed(
    draft: &Draft<'_>,
    old: &Draft<'_>,
    change: &Change<'_>,
    tool: Option<usize>,
) -> Vec<Placed> {
    let mut placed = Vec::new();
    for rule in rules::ALL
        .iter()
        .filter(|rule| draft.server.config.level(rule.name) != Some(None))
    {
        let mut found: Vec<Finding> = Vec::new();
        if let Check::Change(check) = rule.check {
            check(change, &mut found);
        }
        placed.extend(
            found
                .into_iter()
                .map(|finding| place(&draft.server, rule, tool, finding)),
        );
    }
    if !placed.is_empty() {
        let censor = super::Censor::new(&old.secrets);
        for Placed { diagnostic, .. } in &mut placed {
            diagnostic.tool = Some(change.before.name.clone());
            censor.iter().for_each(|censor| censor.apply(diagnostic));
        }
    }
    placed
}

/// For each earlier spec, the present one that it became: at its path, or else with most of its tools.
fn successors(specs: &[(&Spec, &Config)], earlier: &[Earlier]) -> Vec<Option<usize>> {
    let mut successors: Vec<Option<usize>> = earlier.iter().map(|file| file.successor).collect();
    for (old, file) in earlier.iter().enumerate().filter(|(_, file)| file.is_gone) {
        let names: HashSet<&str> = file
            .spec
            .tools
            .iter()
            .map(|tool| tool.name.as_str())
            .collect();
        let likeness = |new: usize| {
            let spec = specs[new].0;
            let shared = spec
                .tools
                .iter()
                .filter(|tool| names.contains(tool.name.as_str()))
                .count();
            (spec.name.is_some() && spec.name == file.spec.name, shared)
        };
        let free = (0..specs.len()).filter(|new| !successors.contains(&Some(*new)));
        let likest = free.map(|new| (likeness(new), new)).max();
        successors[old] = likest
            .filter(|&((is_namesake, shared), _)| {
                shared > 0 && (is_namesake || shared * 2 >= names.len())
            })
            .map(|(_, new)| new);
    }
    successors
}

/// For each present tool, the earlier one of its name: in its own spec, or else one that left another.
fn origins(
    specs: &[(&Spec, &Config)],
    earlier: &[Earlier],
    successors: &[Option<usize>],
) -> HashMap<Address, Address> {
    let mut unclaimed: HashMap<&str, Vec<Address>> = HashMap::default();
    for (old, file) in earlier.iter().enumerate() {
        for (index, tool) in file.spec.tools.iter().enumerate() {
            unclaimed.entry(&tool.name).or_default().push((old, index));
        }
    }
    let mut origins = HashMap::default();
    for may_have_moved in [false, true] {
        for (new, (spec, _)) in specs.iter().enumerate() {
            for (index, tool) in spec.tools.iter().enumerate() {
                let Some(namesakes) = unclaimed
                    .get_mut(tool.name.as_str())
                    .filter(|_| !origins.contains_key(&(new, index)))
                else {
                    continue;
                };
                let fits = |&(old, _): &Address| may_have_moved || successors[old] == Some(new);
                let is_same = |address: &Address| {
                    fits(address)
                        && earlier[address.0].spec.tools[address.1].description == tool.description
                };
                if let Some(at) = namesakes
                    .iter()
                    .position(is_same)
                    .or_else(|| namesakes.iter().position(fits))
                {
                    origins.insert((new, index), namesakes.remove(at));
                }
            }
        }
    }
    origins
}
