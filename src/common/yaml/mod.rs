//! Text to one value type, read as Go reads it.

mod go_syntax;
mod manifest_file;
mod outline;
mod path;
mod scalar;
mod schemas;
mod tree;
mod typing;
mod value;
pub mod versioned;

pub use manifest_file::{Document, ManifestText};
pub use path::{FieldPath, Segment};
pub use schemas::Schemas;
pub use tree::{SyntaxError, read_stream};
pub use value::{Data, Entry, Span, Value, line_at};

#[cfg(test)]
mod tests;
