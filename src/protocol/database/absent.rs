//! A brain that was built without the feature `book` declines what needs one.

use std::path::PathBuf;

use anyhow::Result;

use super::{DatabaseRequest, Switches};
use crate::{engine::api::Analysis, game::Position};

pub struct Database;

impl Database {
    pub const REFUSAL: &str = "is not supported, and does nothing";

    pub fn new(_: Option<PathBuf>) -> Self {
        Self
    }

    pub fn serve(
        &mut self,
        request: DatabaseRequest,
        _: Result<Position>,
        _: Switches,
    ) -> Result<bool> {
        Ok(matches!(request, DatabaseRequest::Query(_) | DatabaseRequest::Save))
    }

    pub fn remember(&self, _: &Position, _: &Analysis, _: bool, _: Switches) {}
}
