//! The generator, the reducer and campaigns.

mod generate;
