//! What a tool seems to do. This only ranks it: nothing is allowed or refused by its kind.

use super::lexicon::has;
use super::path::Segment;
use super::words;

/// In the order of the numbers in words/intents.txt.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    List,
    Get,
    Create,
    Update,
    Delete,
    /// Any other change, such as `send` or `merge`.
    Act,
    /// A change that ends something, such as `cancel` or `revoke`.
    Undo,
    Unknown,
}

const VERBS: [(Kind, &str); 4] = [
    (Kind::Get, "get list search find read fetch retrieve"),
    (Kind::Create, "create add"),
    (Kind::Update, "update edit modify patch set replace"),
    (Kind::Delete, "delete remove destroy trash"),
];
const UNDOING: &str = "abort archive ban block cancel clear close deactivate decline deny detach \
    disable disconnect dismiss empty freeze kick kill leave lock logout mute pause prune purge \
    reject revoke shutdown snooze stop suspend terminate unassign unfollow uninstall unlink unpin \
    unpublish unregister unshare unsubscribe void wipe";

impl Kind {
    /// From the hint, or else the name's first verb, or else the HTTP method and the path.
    pub fn of(name: &str, is_read_only: bool, method: Option<&str>, path: &[Segment]) -> Self {
        let words = words::split(name);
        let says = |list: &str| words.iter().any(|word| has(list, word));
        let named = words
            .iter()
            .find_map(|word| VERBS.iter().find(|(_, verbs)| has(verbs, word)));
        let is_plural = path
            .last()
            .map_or(Some(name), Segment::fixed)
            .is_some_and(|last| last.ends_with('s'));
        let kind = match (named, method, path.last()) {
            _ if is_read_only => Self::Get,
            (Some((kind, _)), ..) => *kind,
            (_, None, _) => Self::Unknown,
            (_, Some("GET"), _) => Self::Get,
            (_, Some("DELETE"), _) => Self::Delete,
            (_, Some("PUT" | "PATCH"), _) | (.., Some(Segment::Argument(_))) => Self::Update,
            _ if is_plural => Self::Create,
            _ => Self::Act,
        };
        match kind {
            Self::Get if is_plural || says("list search") => Self::List,
            Self::Get | Self::Delete => kind,
            _ if says(UNDOING) => Self::Undo,
            _ => kind,
        }
    }

    pub fn reads(self) -> bool {
        matches!(self, Self::List | Self::Get)
    }
}
