//! Reviews, told to people.

use shisan::{
    Colour,
    internals::{formats::RecordedMove, move_name, sanitise},
    toolkit::analysis::{Player, Players, Remark, Review, standing},
};

use crate::table::table;

pub fn title(review: &Review) -> String {
    let [black, white] = [Colour::Black, Colour::White].map(|colour| match review.player(colour) {
        Some(player) => format!("{} ({colour})", sanitise(player)),
        None => colour.to_string(),
    });
    let variant = review.record.variant;
    let opening = review.opening().map_or(String::new(), |name| format!(", {name}"));
    format!("{black} against {white}, {} {1}x{1}{opening}", variant.rule, variant.size)
}

/// A line for each move, and the players' summary.
pub fn review(review: &Review) -> String {
    let mut text = format!("{}\nEach figure is for the side that moved.\n\n", title(review));
    for (number, (RecordedMove { played, .. }, judgement)) in
        (1..).zip(review.record.moves.iter().zip(&review.judgements))
    {
        let point = move_name(played.point);
        let figure = judgement.as_ref().map_or("not reviewed".into(), |it| standing(it.played));
        text += &format!("{number:>3}. {} {point:<4} {figure:>11}", played.colour);
        text.extend(judgement.iter().flat_map(|it| it.note(*played)).map(|it| format!("  {it}")));
        text.push('\n');
    }
    text.extend(review.ending.iter().map(|ending| format!("{ending}\n")));
    text + "\n" + &players(&Players::of(review))
}

pub fn players(players: &Players) -> String {
    let head = "Player,Games,Moves,Best,Mean cost,Mistakes,Blunders,Missed wins,Allowed wins,Fouls";
    let head = Vec::from_iter(head.split(',').map(String::from));
    table([head].into_iter().chain(players.all().iter().map(row))) + "\n"
}

fn row(player: &Player) -> Vec<String> {
    let Player { name, games, moves, best_moves, .. } = player;
    let [best, cost] = player.mean_cost().map_or(["-", "-"].map(String::from), |cost| {
        let share = *best_moves as f64 / *moves as f64;
        [format!("{:.0}%", 100.0 * share), format!("{:.1}", 100.0 * cost)]
    });
    let remarks = Remark::ALL.map(|remark| player.count(remark).to_string());
    [sanitise(name), games.to_string(), moves.to_string(), best, cost]
        .into_iter()
        .chain(remarks)
        .collect()
}
