//! `shisan match` and `shisan report`, with stand-in brains that misbehave on request.

mod folders;
mod forfeits;
mod formats;
mod harness;
mod launching;
mod opening_rules;
mod page;
mod records;
#[cfg(target_os = "linux")]
mod signals;
mod stand_in;
mod tournaments;
