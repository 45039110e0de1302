//! What a reply's status and headers say that its body does not: more pages, or where a new thing is.

use crate::payload::Payload;

/// Parts of the names of headers about paging, and about work that was created or started.
const TELLING: &str = "location content-range total next cursor continuation pagina hasmore has-more page-count asyncoperation";

pub fn from_headers(
    Payload {
        status, headers, ..
    }: &Payload,
    named: &[String],
) -> Vec<String> {
    let heading = match status {
        202 => Some("HTTP 202: the request was accepted, and may not be done yet."),
        206 => Some("HTTP 206: this is only a part of the content."),
        207 => Some("HTTP 207: some of the items may have failed."),
        _ => None,
    };
    let told = headers
        .iter()
        .filter(|(name, value)| named.contains(name) || is_telling(name, value));
    let mut lines: Vec<String> = told
        .map(|(name, value)| format!("{}: {value}", title_case(name)))
        .collect();
    lines.sort();
    heading
        .map(str::to_owned)
        .into_iter()
        .chain(lines)
        .collect()
}

fn is_telling(name: &str, value: &str) -> bool {
    if name == "link" {
        let links = value.to_lowercase();
        let mut relations = links
            .split("rel=")
            .skip(1)
            .filter_map(|rest| rest.trim_start_matches('"').split(['"', ';', ',']).next());
        return relations.any(|relation| {
            ["next", "prev", "last"]
                .iter()
                .any(|word| relation.contains(word))
        });
    }
    // Next.js marks every reply with headers of its own.
    !name.contains("nextjs")
        && !name.contains("cookie")
        && TELLING.split(' ').any(|part| name.contains(part))
}

fn title_case(name: &str) -> String {
    let mut title = name.to_owned();
    for start in [0]
        .into_iter()
        .chain(name.match_indices('-').map(|(at, _)| at + 1))
    {
        title.get_mut(start..=start).map(str::make_ascii_uppercase);
    }
    title
}
