//! Text to one value type, read as Go reads it.

mod go_syntax;
mod manifest_file;
mod outline;
mod path;
mod scalar;
pub mod settings;
mod tree;
mod typing;
mod value;

pub use manifest_file::{Document, ManifestText};
pub use outline::Schemas;
pub use path::{FieldPath, Step};
pub use tree::{Fault, read_stream};
pub use value::{Data, Entry, Span, Value, line_at};

#[cfg(test)]
mod tests;
