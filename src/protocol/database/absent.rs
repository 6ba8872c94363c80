//! A brain that was built without the feature `book` declines what needs one.

use anyhow::Result;

use super::DatabaseRequest;
use crate::{
    engine::{
        api::{Analysis, Engine, Fact},
        search::{Budget, Stop},
    },
    game::Position,
    protocol::settings::Settings,
};

pub struct Database;

impl Database {
    pub const REFUSAL: &str = "is not supported, and does nothing";

    pub fn new(_: &Settings) -> Self {
        Self
    }

    pub fn serve(
        &mut self,
        request: DatabaseRequest,
        _: Result<Position>,
        _: &Settings,
        _: &mut Engine,
    ) -> Result<bool> {
        Ok(matches!(request, DatabaseRequest::Query(_) | DatabaseRequest::Save))
    }

    pub fn consult(&mut self, _: &Position, _: &Settings, _: &Budget, _: &Stop) -> Vec<Fact> {
        Vec::new()
    }

    pub fn remember(&mut self, _: Position, _: Analysis, _: bool, _: &Settings) {}

    pub fn catch_up(&mut self, _: &Stop) {}

    pub fn engine_limit(&mut self, settings: &Settings) -> Option<u64> {
        settings.memory_limit()
    }
}
