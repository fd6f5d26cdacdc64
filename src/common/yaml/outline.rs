//! Parses each block of a CRD's schema once. More than half of two payloads' bytes repeat such a block, since a CRD
//! comes in variants and changes little between releases.
//!
//! Indentation only proposes a block. The parser must then read it alone, and find a plain value in its place in
//! what is left. Where either fails, the file is parsed whole, so no answer depends on this.

use super::tree::{Block, Builder};
use super::{Span, Value};
use crate::common::limits;
use foldhash::HashMap;
use std::rc::Rc;

const SCHEMA: &str = "openAPIV3Schema:\n";
const KEY: &str = "properties";
pub(super) const STAND_IN: &str = "~";

/// A block's own text, and the offset and address of each block that was cut from it.
type Key = (String, Vec<(usize, usize)>);

/// The blocks that have been parsed.
pub struct Schemas {
    blocks: HashMap<Key, Rc<Block>>,
    /// Below this many bytes, a block costs more to share than to parse.
    pub(super) smallest: usize,
}

/// A text with its blocks cut out.
#[derive(Default)]
pub(super) struct Outline {
    pub text: String,
    pub cuts: Vec<Cut>,
    /// A shared block lies in many files, so its values have no place.
    is_shared: bool,
}

pub(super) struct Cut {
    /// Where its stand-in is in the outline.
    pub at: usize,
    /// Where the next line starts in the file.
    end: usize,
    /// How many values it and the cuts before it hold.
    values: u64,
    pub block: Rc<Block>,
}

struct OpenBlock {
    indent: usize,
    in_file: usize,
    in_outline: usize,
}

impl Outline {
    /// Where in the file a part of the outline is.
    pub fn place(&self, span: Span) -> Span {
        let in_file = |offset: usize| {
            let next_line = |cut: &Cut| cut.at + STAND_IN.len() + 1;
            let before = &self.cuts[..self.cuts.partition_point(|cut| next_line(cut) <= offset)];
            before
                .last()
                .map_or(offset, |cut| cut.end + offset - next_line(cut))
        };
        if self.is_shared {
            Span::default()
        } else {
            Span::new(in_file(span.range().start)..in_file(span.range().end))
        }
    }
}

impl Default for Schemas {
    fn default() -> Self {
        Self {
            blocks: HashMap::default(),
            smallest: 1024,
        }
    }
}

impl Schemas {
    /// None if the text, which ends in a newline, is to be parsed whole.
    pub(super) fn outline(&mut self, text: &str) -> Option<Outline> {
        let bytes = text.as_bytes();
        if memchr::memmem::find(bytes, SCHEMA.as_bytes()).is_none()
            || memchr::memchr(b'\r', bytes).is_some()
        {
            return None;
        }
        let (mut outline, mut open) = (Outline::default(), Vec::<OpenBlock>::new());
        let (mut start, mut copied, mut in_spec, mut in_schema) = (0, 0, false, false);
        // The empty line after the last closes what is still open.
        for end in memchr::memchr_iter(b'\n', bytes)
            .map(|newline| newline + 1)
            .chain([text.len()])
        {
            let indent = indent_of(&bytes[start..end]);
            let line = &text[start + indent..end];
            while let Some(block) = open.pop_if(|block| indent <= block.indent && line != "\n") {
                outline.text += &text[std::mem::replace(&mut copied, start)..start];
                // What a tab means there depends on what precedes it.
                if line.starts_with('\t') {
                    return None;
                } else if start - block.in_file >= self.smallest {
                    self.cut(&mut outline, &block, start)?;
                }
            }
            // A ConfigMap may hold a CRD as text.
            if indent == 0 && line != "\n" {
                (in_spec, in_schema) = (line == "spec:\n", false);
            }
            in_schema |= in_spec && line == SCHEMA;
            if in_schema && line.strip_suffix(":\n") == Some(KEY) {
                open.push(OpenBlock {
                    indent,
                    in_file: start,
                    in_outline: outline.text.len() + start - copied,
                });
            }
            start = end;
        }
        (!outline.cuts.is_empty()).then(|| Outline {
            text: outline.text + &text[copied..],
            ..outline
        })
    }

    /// Takes the block off the outline's end.
    fn cut(&mut self, outline: &mut Outline, open: &OpenBlock, end: usize) -> Option<()> {
        let margin = " ".repeat(open.indent);
        // A key follows it, as one does in its file.
        let text = [&outline.text[open.in_outline..], &margin, "end:\n"].concat();
        let inside = outline
            .cuts
            .drain(outline.cuts.partition_point(|cut| cut.at < open.in_outline)..);
        let cuts: Vec<Cut> = inside
            .map(|cut| Cut {
                at: cut.at - open.in_outline,
                ..cut
            })
            .collect();
        let key = (
            text,
            cuts.iter()
                .map(|cut| (cut.at, Rc::as_ptr(&cut.block).addr()))
                .collect(),
        );
        let block = match self.blocks.get(&key) {
            Some(block) => block.clone(),
            None => {
                let alone = Outline {
                    text: key.0,
                    cuts,
                    is_shared: true,
                };
                let block = Builder::block(&alone, |whole| {
                    whole.get(KEY).cloned().filter(Value::is_map)
                })?;
                self.blocks
                    .entry((alone.text, key.1))
                    .or_insert(Rc::new(block))
                    .clone()
            }
        };
        // Each block may be within the limit, and all of them fill the memory.
        let values = outline.cuts.last().map_or(0, |before| before.values) + block.values();
        limits::MANIFEST_VALUES.check(values, "").ok()?;
        outline.text.truncate(open.in_outline);
        outline.text.extend([&margin, KEY, ": "]);
        outline.cuts.push(Cut {
            at: outline.text.len(),
            end,
            values,
            block,
        });
        outline.text.extend([STAND_IN, "\n"]);
        Some(())
    }
}

/// By words first, since nearly half of a schema's bytes are indentation.
fn indent_of(line: &[u8]) -> usize {
    let by_words = 8 * line
        .as_chunks()
        .0
        .iter()
        .take_while(|&word| word == b"        ")
        .count();
    by_words
        + line[by_words..]
            .iter()
            .take_while(|&&byte| byte == b' ')
            .count()
}

#[cfg(test)]
mod tests {
    use super::Schemas;
    use crate::common::yaml::{ManifestText, Value};
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};

    const CRD: &str = "\
kind: A
spec:
  openAPIV3Schema:
    properties:
      a:
        properties:
          b:
            description: |+
              text

      c:
        description: one
          two
        properties:
          d: {type: string}
    type: object
  after: 1
---
kind: B
";
    const LINES: &[&str] = &[
        "",
        "properties:",
        "properties: ~",
        "k: v",
        "k:",
        "k: |",
        "k: >-",
        "k: 'open",
        "close'",
        "k: [",
        "]",
        "k: {",
        "}",
        "- x",
        "# c",
        "\t",
        "\tx",
        "text",
        "k: &x 1",
        "l: *x",
        "<<: {m: 1}",
        "end:",
        "---",
        "...",
        "k: \"a\"#c",
        "? k",
        "~",
        "x\ry: 1",
    ];

    fn sharing_all() -> Schemas {
        Schemas {
            smallest: 0,
            ..Schemas::default()
        }
    }

    /// The values, and the places of all that lies outside a schema's blocks; or the fault.
    fn seen(file: &ManifestText) -> String {
        fn places(value: &Value) -> String {
            let outside = value
                .entries()
                .iter()
                .filter(|entry| entry.key != "properties");
            let below: String = outside
                .map(|entry| format!("{:?}{}", entry.key_span, places(&entry.value)))
                .collect();
            format!("{:?}{below}", value.as_str().map(|_| value.span))
        }
        let documents = file.documents.as_ref().map(|all| {
            all.iter()
                .map(|one| format!("{} {:?} {}", one.value, one.span, places(&one.value)))
                .collect::<Vec<_>>()
        });
        format!("{documents:?}")
    }

    #[test]
    fn a_block_that_two_files_have_is_one_value() {
        let mut schemas = sharing_all();
        let [first, second] = [CRD.into(), CRD.replace("two", "three")].map(|text| {
            let file = ManifestText::parse_sharing(text.into(), Some(&mut schemas));
            file.documents.unwrap()[0]
                .value
                .at("spec.openAPIV3Schema.properties")
                .clone()
        });
        assert!(
            first != second
                && first
                    .at("a.properties")
                    .is_same_map(second.at("a.properties"))
        );
    }

    proptest! {
        #![proptest_config(Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn sharing_changes_nothing(edits in prop::collection::vec((0..20usize, 0..16usize, select(LINES)), 1..4)) {
            let (mut schemas, mut lines) = (sharing_all(), CRD.lines().map(String::from).collect::<Vec<_>>());
            for (at, indent, line) in edits {
                lines.insert(at, format!("{:indent$}{line}", ""));
                let text = lines.join("\n");
                let shared = ManifestText::parse_sharing(text.clone().into(), Some(&mut schemas));
                prop_assert_eq!(seen(&shared), seen(&ManifestText::parse(text.clone().into())), "{}", text);
            }
        }
    }
}
