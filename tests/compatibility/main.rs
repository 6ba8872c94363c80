//! What each release offered must keep working. Its own programs made its folder in `tests/data`.

mod api_0_1;
mod api_0_2;
mod programs;
