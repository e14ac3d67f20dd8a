//! Files as a tool handles them: models with folders of clips, and outputs that are written whole or not at all.

mod error;
mod loader;
mod losses;
mod model_file;
mod output;
pub(crate) mod scratch;
mod spool;

pub use self::error::FileError;
pub use self::loader::Loader;
pub use self::model_file::{Format, ModelFile};
pub use self::output::{Inputs, check, replace};
pub use self::scratch::remove_scratch_and;
pub use self::spool::Spool;
