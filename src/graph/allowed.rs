//! The ranges of the numbers in a graph, and in a request to an actor.

use crate::error::{CrowdError, GraphError};

/// The values that a number may take.
#[derive(Clone, Copy)]
pub(super) enum Allowed {
    Finite,
    NotNegative,
    Share,
}

impl Allowed {
    /// For a graph, whose author has to find the number in a file.
    pub fn check(self, what: &'static str, value: impl Into<f64>) -> Result<(), GraphError> {
        let value = value.into();
        self.fault(value).map_or(Ok(()), |allowed| Err(GraphError::Number { what, value, allowed }))
    }

    pub fn check_request(self, what: &'static str, value: impl Into<f64>) -> Result<(), CrowdError> {
        self.fault(value.into()).map_or(Ok(()), |allowed| Err(CrowdError::OutOfRange { what, allowed }))
    }

    pub fn holds(self, value: f32) -> bool {
        self.fault(value.into()).is_none()
    }

    /// The range in words, if a value isn't in it.
    fn fault(self, value: f64) -> Option<&'static str> {
        let (holds, allowed) = match self {
            Self::Finite => (true, "a finite number"),
            Self::NotNegative => (value >= 0.0, "a finite number, 0 or more"),
            Self::Share => ((0.0..=1.0).contains(&value), "from 0 to 1"),
        };
        (!holds || !value.is_finite()).then_some(allowed)
    }
}
