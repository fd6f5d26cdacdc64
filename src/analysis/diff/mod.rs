//! Compares two payloads on one cluster: by resource, by field and by image.

mod comparison;
mod concerns;
mod details;
mod field_change;
mod fields;
mod filter;
mod images;
mod lines;
mod long_lines;
mod mask;
mod order;
mod resources;

pub use comparison::{Comparer, Comparison, Routine};
pub use concerns::{Concern, Topic};
pub use details::Detail;
pub use field_change::{Edit, FieldChange};
pub use fields::{Difference, differences};
pub use filter::{Criterion, Filter};
pub use images::{ImageChange, image_changes};
pub use long_lines::cut_long_lines;
pub use order::OrderChanges;
pub use resources::{Change, Move, ResourceChange, resource_changes};

#[cfg(test)]
mod tests;
