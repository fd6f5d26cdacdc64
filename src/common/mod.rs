//! What every other folder needs: errors, limits and wording; YAML; resource ids; and the facts of
//! each release.

mod error;
pub mod files;
pub mod limits;
mod memo;
mod place;
pub mod release;
pub mod resource;
pub mod secrets;
pub mod sequence;
mod source_map;
pub mod words;
pub mod yaml;

pub use error::{Error, Failure, Result};
pub use memo::Memo;
pub use place::Place;
pub use source_map::{Filler, SourceMap};
