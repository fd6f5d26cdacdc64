//! Cuts a long line around its change, so that the change stays in view.

use std::ops::Range;

/// So many unchanged characters are kept on each side of a change.
const CONTEXT: usize = 30;

/// The mark and the space after it.
const MARK_LENGTH: usize = 2;

/// Shortens each line of a change to about `width` characters. A `…` stands where text is left out.
pub fn cut_long_lines(lines: &[String], width: usize) -> Vec<String> {
    let partners = partners(lines);
    let mut cut = Vec::new();
    for (line, partner) in lines.iter().zip(partners) {
        if line.chars().count() <= width {
            cut.push(line.clone());
            continue;
        }
        let mark: String = line.chars().take(MARK_LENGTH).collect();
        let text = text_of(line);
        let kept = match partner {
            Some(partner) => around_change(&text, &text_of(&lines[partner])),
            None => 0..text.len(),
        };
        cut.push(mark + &excerpt(&text, kept, width));
    }
    cut
}

fn text_of(line: &str) -> Vec<char> {
    line.chars().skip(MARK_LENGTH).collect()
}

/// Pairs each run of removed lines with the added lines that follow it, first with first.
fn partners(lines: &[String]) -> Vec<Option<usize>> {
    let mut partners = vec![None; lines.len()];
    let mut removed = 0..0;
    for (number, line) in lines.iter().enumerate() {
        if line.starts_with('-') {
            if removed.end != number {
                removed.start = number;
            }
            removed.end = number + 1;
        } else if !line.starts_with('+') {
            removed = 0..0;
        } else if let Some(partner) = removed.next() {
            partners[partner] = Some(number);
            partners[number] = Some(partner);
        }
    }
    partners
}

/// Finds the part of `text` that differs from `other`, with some context.
fn around_change(text: &[char], other: &[char]) -> Range<usize> {
    let same_start = text.iter().zip(other).take_while(|(a, b)| a == b).count();
    let rest = text[same_start..].iter().rev();
    let other_rest = other[same_start..].iter().rev();
    let same_end = rest.zip(other_rest).take_while(|(a, b)| a == b).count();
    same_start.saturating_sub(CONTEXT)..text.len() - same_end.saturating_sub(CONTEXT)
}

/// Writes a part of a text. A part that is still too long loses its middle.
fn excerpt(text: &[char], kept: Range<usize>, width: usize) -> String {
    let mut excerpt = String::from(if kept.start > 0 { "…" } else { "" });
    let part = &text[kept.clone()];
    if part.len() > width {
        let half = width / 2;
        excerpt.extend(&part[..half]);
        excerpt += &format!(" … ({} more characters) … ", part.len() - 2 * half);
        excerpt.extend(&part[part.len() - half..]);
    } else {
        excerpt.extend(part);
    }
    excerpt + if kept.end < text.len() { "…" } else { "" }
}
