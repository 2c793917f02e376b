//! `irproof reduce`.

use super::{Error, Status};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Status, Error> {
    Err("not available yet".into())
}
