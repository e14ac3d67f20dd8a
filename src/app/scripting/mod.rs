//! The program's scenes for a scripting language: flags as keywords, tables and frames in memory, and work that can be given up.
//!
//! `crates/throng-py` is a thin layer over this. `docs/python.md` describes what it does.

mod arrays;
mod device;
mod failure;
mod footage;
mod job;
mod keywords;
mod production;
mod settings;
mod staging;
mod table;
mod wording;

pub use self::arrays::{Array, Arrays, png};
pub use self::device::device;
pub use self::failure::{Blame, Failure};
pub use self::footage::{Footage, Stream};
pub use self::job::{Job, Report, wind_down};
pub use self::keywords::Keywords;
pub use self::production::{Production, Source};
pub use self::table::{Column, table};
pub use super::progress::{Progress, Stage};
