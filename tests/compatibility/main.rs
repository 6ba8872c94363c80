//! What release 0.1 offered must keep working. Its own programs made `tests/data/release-0.1`.

mod api;
mod programs;
