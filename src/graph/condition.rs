//! A graph's parameters, and the conditions on them.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::GraphError;
use crate::asset::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Float,
    Bool,
    Trigger,
}

impl Type {
    fn name(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Bool => "bool",
            Self::Trigger => "trigger",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Declared {
    pub name: String,
    pub of: Type,
    /// A bool is 0 or 1.
    pub initial: f32,
}

/// The index of the parameter with exactly this name, which must have one of some types. Errors name the first.
pub(super) fn find(parameters: &[Declared], name: &str, types: &[Type]) -> Result<usize, GraphError> {
    let Some(index) = parameters.iter().position(|parameter| parameter.name == name) else {
        return Err(names::missing("parameter", name, parameters.iter().map(|each| each.name.as_str())).into());
    };
    match parameters[index].of {
        found if types.contains(&found) => Ok(index),
        found => Err(GraphError::ParameterType { name: name.to_owned(), found: found.name(), wanted: types[0].name() }),
    }
}

/// Each operator, longest first, with the orderings that satisfy it.
const OPERATORS: [(&str, &[Ordering]); 6] = [
    (">=", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    (">", &[Greater]),
    ("<", &[Less]),
];

const UNREADABLE: &str = "can't be read. Write a name, ! and a name, or a name, one of < <= == != >= > and a number. \
    Give each condition on its own";

/// All that a transition asks of the parameters.
#[derive(Clone, Debug, Default)]
pub(super) struct Conditions {
    comparisons: Vec<(usize, &'static [Ordering], f32)>,
    /// A bit for each parameter.
    pub triggers: u64,
}

impl Conditions {
    pub fn add(&mut self, parameters: &[Declared], condition: &str) -> Result<(), GraphError> {
        let text = condition.trim();
        let unreadable = || GraphError::broken("condition", condition, UNREADABLE);
        let split = OPERATORS.iter().find_map(|&(operator, holds)| Some((text.split_once(operator)?, holds)));
        if let Some(((name, number), holds)) = split {
            let number = number.trim().parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(unreadable)?;
            self.comparisons.push((find(parameters, name.trim(), &[Type::Float])?, holds, number));
        } else if text.contains(['=', '&', '|']) {
            return Err(unreadable());
        } else if let Some(name) = text.strip_prefix('!') {
            self.comparisons.push((find(parameters, name.trim(), &[Type::Bool])?, &[Equal], 0.0));
        } else {
            let index = find(parameters, text, &[Type::Bool, Type::Trigger])?;
            match parameters[index].of {
                Type::Trigger => self.triggers |= 1 << index,
                _ => self.comparisons.push((index, &[Equal], 1.0)),
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.comparisons.is_empty() && self.triggers == 0
    }

    pub fn hold(&self, values: &[f32], triggers: u64) -> bool {
        self.triggers & !triggers == 0
            && self.comparisons.iter().all(|(parameter, holds, number)| {
                values[*parameter].partial_cmp(number).is_some_and(|ordering| holds.contains(&ordering))
            })
    }
}
