//! What a brain has answered.

use std::time::Duration;

use super::messages::Messages;
use crate::game::Action;

/// A part of a reply.
#[derive(Clone, Copy)]
pub enum ReplyPart {
    /// The coordinates may be anything.
    At(i64, i64),
    Word(Action),
}

pub struct BrainReply {
    pub parts: Vec<ReplyPart>,
    pub time: Duration,
    pub messages: Messages,
}
