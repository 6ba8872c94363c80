//! Sets some games aside, to show whether a fit carries over.

use anyhow::{Result, ensure};

/// One game in this many is held out.
const ONE_IN: u32 = 40;
const MAX_HELD_OUT: usize = 3000;

/// The held-out games, newest first, and the training games. The last of `games` are newest.
///
/// The choice is by content, so that a game stays held out when more are added. Where that picks
/// none or all, as it may of a few games, the newest alone is held out.
pub fn split<Game>(games: Vec<Game>, checksum: impl Fn(&Game) -> u32) -> Result<[Vec<Game>; 2]> {
    let count = games.len();
    ensure!(count >= 2, "a fit needs at least 2 games, not {count}");
    let (mut held_out, mut training): (Vec<_>, Vec<_>) =
        games.into_iter().partition(|game| checksum(game).is_multiple_of(ONE_IN));
    if held_out.is_empty() || training.is_empty() {
        training.append(&mut held_out);
        held_out = training.split_off(count - 1);
    }
    Ok([held_out.into_iter().rev().take(MAX_HELD_OUT).collect(), training])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_two_games_are_enough_whatever_their_checksums() {
        let split = |checksums: &[u32]| split(checksums.to_vec(), |&checksum| checksum);
        assert_eq!(split(&[40, 1, 80, 2]).unwrap(), [[80, 40], [1, 2]]);
        assert_eq!(split(&[1, 2, 3]).unwrap(), [vec![3], vec![1, 2]]);
        assert_eq!(split(&[40, 80]).unwrap(), [[80], [40]]);
        assert_eq!(split(&[1]).unwrap_err().to_string(), "a fit needs at least 2 games, not 1");
    }
}
