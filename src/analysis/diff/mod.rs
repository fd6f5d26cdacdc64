//! Two selections to changes by resource, field and image.

mod comparison;
mod concerns;
mod fields;
mod lines;
mod order;
mod preparation;
mod resources;

pub use comparison::{Comparer, Comparison, Edit, FieldChange, Routine};
pub use concerns::Topic;
pub use fields::{Difference, differences};
pub use order::OrderChanges;
pub use preparation::{ImageChange, Preparation, image_changes};
pub use resources::{Change, Filter, Move, ResourceChange, resource_changes};
