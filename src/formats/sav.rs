//! Yixin-Board's `.sav`: the height, the width, the number of moves, and each as `row column`.

use anyhow::{Context, Result, ensure};

use super::{
    builder::TreeBuilder,
    lines::{Alternating, NumberedLine},
    properties::read_size,
    tree::GameTree,
};
use crate::{game::Variant, platform::text::quoted};

pub fn is_sav(lines: &[NumberedLine]) -> bool {
    lines.get(..3).is_some_and(|head| head.iter().all(|(_, line)| line.parse::<u16>().is_ok()))
}

/// For lines that pass [`is_sav`].
pub fn read(lines: &[NumberedLine], tree: TreeBuilder) -> Result<GameTree> {
    let (head, moves) = lines.split_at(3);
    let size = read_size(&format!("{}:{}", head[1].1, head[0].1))?;
    let (count, found): (usize, _) = (head[2].1.parse()?, moves.len());
    ensure!(count == found, "line {}: {count} moves are announced, but {found} follow", head[2].0);
    let mut game = Alternating::new(tree)?;
    game.tree.property("SZ", &size.to_string())?;
    for &(number, line) in moves {
        let point = line.split_once(char::is_whitespace).and_then(|(y, x)| {
            Variant { size, ..Variant::DEFAULT }.point(x.trim().parse().ok()?, y.parse().ok()?)
        });
        let bad = || format!("line {number}: {} is no row and column of the board", quoted(line));
        game.push(number, point.with_context(bad)?)?;
    }
    game.tree.finish()
}
