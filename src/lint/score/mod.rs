//! Scores a tool from 0 to 100 on what Bob's guide asks a description to say.

mod description;
mod parameters;

use serde::Serialize;

use super::subject::Subject;

pub use parameters::{adds_to_name, shows_example};

/// The share of the score that parameters carry, for a tool that has any.
const PARAMETER_SHARE: f64 = 0.3;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub points: u8,
    pub missing: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Action,
    Use,
    Prerequisites,
    Result,
    ParameterPurpose,
    ParameterFormat,
    ParameterExample,
    ParameterOptionality,
}

/// How a part came out.
struct Mark {
    part: Part,
    weight: f64,
    /// From 0 to 1.
    earned: f64,
    is_missing: bool,
}

impl Score {
    /// Such as "prerequisites, result".
    pub fn missing_parts(&self) -> String {
        self.missing
            .iter()
            .map(|part| part.label())
            .collect::<Vec<_>>()
            .join(", ")
    }
}

impl Part {
    fn label(self) -> &'static str {
        match self {
            Self::Action => "action",
            Self::Use => "purpose and use",
            Self::Prerequisites => "prerequisites",
            Self::Result => "result",
            Self::ParameterPurpose => "parameter purpose",
            Self::ParameterFormat => "parameter format",
            Self::ParameterExample => "parameter example",
            Self::ParameterOptionality => "parameter optionality",
        }
    }
}

pub(super) fn of(subject: &Subject<'_>) -> Score {
    let (described, parameters) = (description::marks(subject), parameters::marks(subject));
    let total = |marks: &[Mark]| {
        marks
            .iter()
            .map(|mark| mark.weight * mark.earned)
            .sum::<f64>()
    };
    let points = match &parameters {
        Some(parameters) => {
            total(&described) * (1.0 - PARAMETER_SHARE) + total(parameters) * PARAMETER_SHARE
        }
        None => total(&described),
    };
    let marks = described.iter().chain(parameters.iter().flatten());
    Score {
        points: points.round() as u8,
        missing: marks
            .filter(|mark| mark.is_missing)
            .map(|mark| mark.part)
            .collect(),
    }
}
