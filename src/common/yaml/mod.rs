//! Text to one value type, read as Go reads it.

mod editing;
mod go_syntax;
mod json;
mod manifest_file;
mod outline;
mod path;
mod scalar;
mod schemas;
mod stream;
mod syntax_error;
mod tally;
mod tree;
mod typing;
mod value;
pub mod versioned;

pub use manifest_file::{Document, ManifestText};
pub use path::{FieldPath, Segment};
pub use schemas::Schemas;
pub use stream::read_stream;
pub use syntax_error::SyntaxError;
pub use value::{Data, Entry, Span, Value, line_at};

#[cfg(test)]
mod tests;
