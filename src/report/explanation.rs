//! A counterexample as the reader sees it: all text, so that it outlasts the functions.

use serde::{Deserialize, Serialize};

use super::record::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Explanation {
    /// The part of refinement that fails.
    pub obligation: String,
    pub inputs: Vec<Input>,
    pub source: Listing,
    pub target: Listing,
    /// The first point where the two runs part.
    #[serde(skip_serializing_if = "is_default")]
    pub divergence: Option<String>,
}

/// An argument, a constant of a rule, or a piece of the initial memory.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    pub name: String,
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub ty: String,
    pub value: String,
    /// Whether the failure stays when this value changes.
    #[serde(skip_serializing_if = "is_default")]
    pub irrelevant: bool,
}

/// One function with its run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    pub header: String,
    /// Labels and instructions, in the order of the text.
    pub lines: Vec<Line>,
    /// The labels of the blocks that ran, in order.
    #[serde(skip_serializing_if = "is_default")]
    pub path: Vec<String>,
    /// How the run ended, such as `returns i8 3`.
    pub outcome: String,
    /// What made the poison or undefined behaviour in the outcome.
    #[serde(skip_serializing_if = "is_default")]
    pub cause: Option<String>,
    /// The calls made and the memory left, a line for each.
    #[serde(skip_serializing_if = "is_default")]
    pub effects: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Line {
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub label: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub executed: bool,
    /// The result each time that it ran.
    #[serde(skip_serializing_if = "is_default")]
    pub values: Vec<String>,
    /// The lines that define its operands, counted from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub operands: Vec<usize>,
    /// The inputs among its operands, counted from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub inputs: Vec<usize>,
    /// The labels that it may branch to.
    #[serde(skip_serializing_if = "is_default")]
    pub successors: Vec<usize>,
    /// Whether it lies on the way from the cause of the failure to where it shows.
    #[serde(skip_serializing_if = "is_default")]
    pub failing: bool,
}
