//! A review as SGF: the game with a comment on each move, and the better lines as variations.

use anyhow::Result;

use super::{Judgement, Remark, Review, standing};
use crate::{
    formats::{Record, RecordedMove, builder::TreeBuilder, sgf, tree::GameTree},
    game::{Colour, Move},
};

/// SGF's `AP`, as the name and the version of what wrote the file.
const APPLICATION: &str = "Shisan review:1";

/// Whether a review has written these games.
pub fn is_annotation(tree: &GameTree) -> bool {
    tree.nodes().next().is_some_and(|root| root.get("AP") == Some(APPLICATION))
}

/// One game. The texts of several, one after the other, are a collection.
pub fn annotated_sgf(review: &Review) -> Result<String> {
    let record = commented(review);
    let upright = record.upright();
    let mut tree = upright.start_tree(Some(APPLICATION))?;
    let mut faults = Vec::new();
    for (index, RecordedMove { played, comment, .. }) in upright.moves.iter().enumerate() {
        let judgement = review.judgements.get(index).and_then(Option::as_ref);
        let remark = judgement.and_then(|it| it.remark);
        if let Some(judgement) = judgement.filter(|it| it.has_better(record.moves[index].played)) {
            faults.push((played.colour, judgement));
            tree.open()?;
        }
        tree.node(0, Some(*played))?;
        let badness = remark.map_or("", |it| if it == Remark::Mistake { "1" } else { "2" });
        tree.facts(&[("BM", badness), ("C", comment)])?;
    }
    // The game is the first variation at each fork, so the last fork is the innermost.
    for (colour, judgement) in faults.into_iter().rev() {
        tree.close();
        add_better_line(&mut tree, &record, colour, judgement)?;
    }
    Ok(sgf::write(&tree.finish()?, "\n"))
}

/// The review's words follow the file's own.
fn commented(review: &Review) -> Record {
    let mut record = review.record.clone();
    let (rule, rows) = (record.variant.rule, record.rows);
    let legend = format!(
        "Reviewed by Shisan as {rule}. Each figure is for the side that moved. \
        Rows count from the {rows}."
    );
    record.add_comment_after(0, &legend);
    for (number, played, judgement) in review.judged() {
        let note = judgement.note(played).map_or(String::new(), |note| format!(", {note}"));
        record.add_comment_after(number, &format!("{}{note}", standing(judgement.played)));
    }
    record
}

fn add_better_line(
    tree: &mut TreeBuilder,
    record: &Record,
    mover: Colour,
    Judgement { best, .. }: &Judgement,
) -> Result<()> {
    tree.open()?;
    let mut comment = Some(format!("{}, better", standing(best.assessment)));
    for (&point, colour) in best.line.iter().zip([mover, !mover].into_iter().cycle()) {
        let point = Some(record.rows.turn(point, record.variant.size));
        tree.node(0, Some(Move { colour, point }))?;
        comment.take().map(|comment| tree.property("C", &comment)).transpose()?;
    }
    tree.close();
    Ok(())
}
