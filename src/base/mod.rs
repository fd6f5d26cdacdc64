//! What every other module needs and that knows nothing of OpenShift.

mod error;
pub mod files;
pub mod limits;
mod memo;
pub mod words;

pub use error::{Error, Failure, Result};
pub use memo::Memo;
