//! The calls of a [`Crowd`](super::Crowd). Each checks its handles, and passes the work to the part that owns it.

mod actors;
mod buffer;
mod clips;
mod frame;
mod kinds;
mod queries;
mod saving;
