//! The explorer against a slow version that replays every game on a board.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    GameFilter, PlayedUnder, Years,
    explorer::{Results, chosen_games, explore},
};
use crate::{
    formats::{ReadOptions, parse_tree, properties::letters},
    game::{Colour, OpeningRule, Point, Rows, Rule, Symmetry},
};

const SIZE: u8 = 15;
/// Their names, and those in their own script.
const PLAYERS: [[&str; 2]; 4] = [["Ann Berg", ""], ["Anna Öö", ""], ["Bo", "山田"], ["Cy", ""]];
const RULES: [(&str, Rule, Option<OpeningRule>); 3] = [
    ("Taraguchi-10", Rule::Renju, Some(OpeningRule::Taraguchi(10))),
    ("Classic", Rule::Renju, None),
    ("Gomoku - Swap2", Rule::ExactFive, Some(OpeningRule::Swap2)),
];

struct Game {
    /// With rows from the bottom. The last one may repeat a point.
    moves: Vec<Point>,
    players: [usize; 2],
    rule: usize,
    /// Black's half points.
    result: Option<usize>,
    /// The year and the month.
    date: Option<(u16, u16)>,
}

/// A filter, written out.
type Admits = fn(&Game) -> bool;

/// A move with all that are equal to it, and its games, results and latest games.
type Table = BTreeMap<BTreeSet<Option<Point>>, (Vec<usize>, Results, Vec<usize>)>;

/// On so few points, games often meet.
fn random_moves(random: &mut fastrand::Rng, count: usize) -> Vec<Point> {
    let mut points = Vec::from_iter((6..9).flat_map(|x| (6..9).map(move |y| Point::new(x, y))));
    random.shuffle(&mut points);
    points[..count].to_vec()
}

fn random_game(random: &mut fastrand::Rng) -> Game {
    let count = random.usize(..7);
    let mut moves = random_moves(random, count);
    moves.extend(moves.first().copied().filter(|_| random.u8(..10) == 0));
    Game {
        moves,
        players: [(); 2].map(|()| random.usize(..PLAYERS.len())),
        rule: random.usize(..RULES.len()),
        result: Some(random.usize(..4)).filter(|&halves| halves < 3),
        date: Some((random.u16(2000..2006), random.u16(1..13))).filter(|it| it.0 > 2000),
    }
}

fn as_rif(games: &[Game]) -> String {
    let mut text = "<database>".to_owned();
    for (id, [name, native]) in PLAYERS.iter().enumerate() {
        text += &format!("<player id='{id}' name='{name}' native_name='{native}'/>");
    }
    for (id, (name, ..)) in RULES.iter().enumerate() {
        text += &format!("<rule id='{id}' name='{name}'/>");
    }
    for (id, Game { moves, players: [black, white], rule, result, date }) in (0..).zip(games) {
        let start = date.map_or(String::new(), |(year, month)| format!("{year}-{month:02}-01"));
        let result = result.map_or("", |halves| ["0", "0.5", "1"][halves]);
        let moves = Vec::from_iter(moves.iter().map(Point::to_string)).join(" ");
        text += &format!(
            "<tournament id='{id}' start='{start}'/><game tournament='{id}' black='{black}' \
            white='{white}' rule='{rule}' bresult='{result}'><move>{moves}</move></game>\n"
        );
    }
    text + "</database>"
}

/// Each game has a variation at its second move, which is nobody's game.
fn as_sgf(games: &[Game]) -> String {
    let one = |Game { moves, players, rule, result, date }: &Game| {
        let [[black, black_native], [white, white_native]] = players.map(|id| PLAYERS[id]);
        let date = date.map_or(String::new(), |(year, month)| format!("{year}.{month}.1"));
        let result = result.map_or("?", |halves| ["W+R", "Draw", "(1-0)"][halves]);
        let nodes = moves.iter().zip("BW".chars().cycle());
        let nodes =
            nodes.map(|(&it, side)| format!(";{side}[{}]", letters(Rows::Bottom.turn(it, SIZE))));
        let moves = match &Vec::from_iter(nodes)[..] {
            [first, rest @ ..] if !rest.is_empty() => format!("{first}({})(;W[aa])", rest.concat()),
            few => few.concat(),
        };
        format!(
            "(;PB[{black}]PBN[{black_native}]PW[{white}]PWN[{white_native}]RU[{}]RE[{result}]\
            DT[{date}]{moves})",
            RULES[*rule].0
        )
    };
    games.iter().map(one).collect()
}

fn board(moves: &[Point], symmetry: Symmetry) -> BTreeSet<(Point, usize)> {
    moves.iter().enumerate().map(|(ply, &point)| (symmetry.apply(point, SIZE), ply % 2)).collect()
}

/// What `next` is called on the board of `path`, in every way in which `moves` become that board.
fn names(moves: &[Point], next: Option<Point>, path: &[Point]) -> BTreeSet<Option<Point>> {
    let fits = |&it: &Symmetry| board(moves, it) == board(path, Symmetry::IDENTITY);
    Symmetry::ALL
        .into_iter()
        .filter(fits)
        .map(|it| next.map(|point| it.apply(point, SIZE)))
        .collect()
}

fn slowly(games: &[Game], path: &[Point], admits: impl Fn(&Game) -> bool) -> Table {
    let mut table = Table::new();
    for (number, game) in (1..).zip(games).filter(|(_, game)| admits(game)) {
        let Some(moves) = game.moves.get(..path.len()) else { continue };
        let next = game.moves.get(path.len()).copied();
        let names = names(moves, next, path);
        if names.is_empty() || next.is_some_and(|point| moves.contains(&point)) {
            continue;
        }
        let (numbers, results, latest) = table.entry(names).or_default();
        match game.result.map(|black| [black, 2 - black][path.len() % 2]) {
            Some(2) => results.wins += 1,
            Some(1) => results.draws += 1,
            Some(_) => results.losses += 1,
            None => {}
        }
        numbers.push(number);
        latest.insert(0, number);
        latest.sort_by_key(|&number| std::cmp::Reverse(games[number - 1].date));
        latest.truncate(3);
    }
    table
}

#[test]
fn random_collections_are_counted_as_by_replaying_each_game() {
    let options = ReadOptions { rows: Rows::Bottom, ..ReadOptions::default() };
    let of_player = |part: &str, colour| GameFilter {
        player: Some(part.into()),
        colour,
        ..GameFilter::default()
    };
    let under = |rule: &str| GameFilter { rule: rule.parse().ok(), ..GameFilter::default() };
    let during = |years: &str| GameFilter { years: years.parse().ok(), ..under("renju") };
    let filters: [(GameFilter, Admits); 7] = [
        (GameFilter::default(), |_| true),
        (of_player("ANN", None), |game| game.players.iter().any(|&id| id < 2)),
        (of_player("öö", Some(Colour::Black)), |game| game.players[0] == 1),
        (of_player("山", Some(Colour::White)), |game| game.players[1] == 2),
        (under("taraguchi-10"), |game| RULES[game.rule].2 == Some(OpeningRule::Taraguchi(10))),
        (under("exact-five"), |game| RULES[game.rule].1 == Rule::ExactFive),
        (during("-2003"), |game| game.rule < 2 && game.date.is_some_and(|it| it.0 <= 2003)),
    ];
    let mut counted = 0;
    for seed in 0..20 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let games = Vec::from_iter((0..300).map(|_| random_game(random)));
        let text = if seed % 2 == 0 { as_rif(&games) } else { as_sgf(&games) };
        let tree = parse_tree(text.into(), options).unwrap();
        for (filter, admits) in &filters {
            let chosen = chosen_games(&tree, options, filter).unwrap();
            for game in &chosen {
                let moves = &games[game.number - 1].moves;
                assert_eq!(game.damage.is_some(), BTreeSet::from_iter(moves).len() < moves.len());
            }
            for length in 0..6 {
                let path = random_moves(random, length);
                let asked = Vec::from_iter(path.iter().copied().map(Some));
                let mut table = Table::new();
                for found in explore(&tree, &chosen, &asked, options).all {
                    let next = found.branch.next.and_then(|played| played.point);
                    let [numbers, latest] = [found.games.clone(), found.latest()]
                        .map(|games| Vec::from_iter(games.iter().map(|game| game.number)));
                    counted += numbers.len();
                    let row = (numbers, found.results, latest);
                    assert_eq!(table.insert(names(&path, next, &path), row), None, "seed {seed}");
                }
                table.retain(|_, (numbers, ..)| !numbers.is_empty());
                assert_eq!(table, slowly(&games, &path, admits), "seed {seed}, {path:?}");
            }
        }
    }
    assert!(counted > 10_000, "{counted}");
}

#[test]
fn dates_years_and_rules_are_read_as_people_write_them() {
    let dates = ["2019-05-01,02", "25.12.2019", "20190501", "2019年5月1日", "0000-00-00", "5/1/19"];
    let text = String::from_iter(dates.map(|date| format!("(;DT[{date}])")));
    let tree = parse_tree(text.into(), ReadOptions::default()).unwrap();
    let games = chosen_games(&tree, ReadOptions::default(), &GameFilter::default()).unwrap();
    let may = Some([2019, 5, 1]);
    let days = Vec::from_iter(games.iter().map(|game| game.day()));
    assert_eq!(days, [may, Some([2019, 0, 0]), may, may, None, None]);

    assert_eq!("2019".parse::<Years>().unwrap(), "2019-2019".parse().unwrap());
    for wrong in ["", "-", "19", "2019-2015", "2015-19", "recent"] {
        assert!(wrong.parse::<Years>().is_err(), "{wrong}");
    }
    let error = "chess".parse::<PlayedUnder>().unwrap_err().to_string();
    assert!(error.contains("renju") && error.contains("taraguchi-10"), "{error}");
}

#[test]
fn a_game_whose_xml_is_damaged_is_left_out_alone() {
    let sound = r#"<game black="1" bresult="1"><move>h8 h9</move></game>"#;
    let players = r#"<players><player id="1" name="Ann"/></players>"#;
    for damaged in [
        r#"<game black="1 bresult="1"><move>h8</move></game>"#,
        r#"<game black=1><move>h8</move></game>"#,
        "<game><move>h8</game>",
        "<game><move>h8</move>",
        "<game><move>h8</move><info>a<br>b</info></game>",
        "<game><move>h8</move><info><!-- </info></game>",
        "<game><move>h8</mo",
    ] {
        for place in 0..3 {
            let mut games = vec![sound; 2];
            games.insert(place, damaged);
            let text =
                format!("<database><games>\n{}\n</games>{players}</database>", games.join("\n"));
            let tree = parse_tree(text.into(), ReadOptions::default()).unwrap();
            let games =
                chosen_games(&tree, ReadOptions::default(), &GameFilter::default()).unwrap();
            let read = Vec::from_iter(games.iter().map(|it| (it.black, tree.node(it.root).line)));
            let lines = (2..5).filter(|&line| line != place as u32 + 2);
            assert_eq!(read, Vec::from_iter(lines.map(|line| (Some("Ann"), line))), "{damaged}");
            let note = format!("line {}: a game is left out", place + 2);
            assert!(
                matches!(&tree.notes[..], [only] if only.starts_with(&note)),
                "{:?}",
                tree.notes
            );
        }
    }
    let endless =
        format!("<database><games>{}</games></database>", "<game><!--</game>".repeat(999));
    let error = parse_tree(endless.into(), ReadOptions::default()).unwrap_err();
    assert!(format!("{error:#}").contains("comment not closed"), "{error:#}");
}
