//! Rows of users' text in aligned columns.

use crate::text::printable;

/// An empty cell shows as `-`.
pub fn render<const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let cell = |text: String| match text.is_empty() {
        true => "-".to_owned(),
        false => printable(&text).replace(['\n', '\t'], " "),
    };
    let rows: Vec<[String; N]> = std::iter::once(header.map(str::to_owned))
        .chain(rows.map(|row| row.map(cell)))
        .collect();
    // One long cell pushes its own row along, not every row.
    const WIDEST: usize = 48;
    let widths: [usize; N] = std::array::from_fn(|column| {
        let lengths = rows.iter().map(|row| row[column].chars().count());
        lengths
            .filter(|&length| length <= WIDEST)
            .max()
            .unwrap_or(0)
    });
    let mut text = String::new();
    for row in &rows {
        let cells = row.iter().zip(widths);
        let line: String = cells
            .map(|(cell, width)| format!("{cell:width$}  "))
            .collect();
        text.extend([line.trim_end(), "\n"]);
    }
    text
}
