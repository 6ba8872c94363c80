//! Backed-up values: against a plain minimax, and where users see them.

use std::{collections::HashMap, fs};

use anyhow::{Result, bail};
use fastrand::Rng;
use serde_json::{Value as Json, json};
use shisan::{
    Answer,
    Assessment::{self, Estimate, Loss, Win},
    Colour, Point, Position, Question, Report, Rule, Solver, Stop,
    internals::{
        CanonicalKey, Symmetry,
        formats::{parse_tree, properties::letters},
    },
    parse_points,
    toolkit::book::{Book, Entry, Value},
};

use crate::{Folder, TWO_TWOS, after, assert_has, contents::report, model::next, position};

/// As the manual gives it.
const GAP: i32 = 80;

/// On this board, and with five stones at most, no side has a threat.
fn empty_board() -> Position {
    Position::new(Rule::Freestyle, 5).unwrap()
}

fn empty_points(position: &Position) -> Vec<Point> {
    position.points().filter(|&it| position.colour_at(it).is_none()).collect()
}

/// So few that most lines transpose into each other, or into each other's images.
fn some_points(position: &Position, count: usize, random: &mut Rng) -> Vec<Point> {
    let mut points = parse_points("c3b3c2b2d3d4a2").unwrap();
    points.retain(|&it| position.colour_at(it).is_none());
    random.shuffle(&mut points);
    points[..count].to_vec()
}

/// Every position of a book, read without its help.
fn contents(book: &Book) -> HashMap<CanonicalKey, (Position, Entry)> {
    let connection = rusqlite::Connection::open(book.path()).unwrap();
    let mut rows = connection.prepare("SELECT to_move, black, white FROM positions").unwrap();
    let rows = rows.query_map([], |row| <(String, String, String)>::try_from(row)).unwrap();
    let read = |(to_move, black, white): (String, String, String)| {
        let mut position = empty_board();
        for (colour, stones) in [(Colour::Black, black), (Colour::White, white)] {
            for at in stones.as_bytes().chunks(2) {
                position.place(Point::new(at[0] - b'a', at[1] - b'a'), colour).unwrap();
            }
        }
        position.set_to_move(if to_move == "B" { Colour::Black } else { Colour::White });
        let entry = book.entry(&position).unwrap().unwrap();
        (CanonicalKey::of(&position).0, (position, entry))
    };
    rows.map(Result::unwrap).map(read).collect()
}

/// It looks at no backed-up value and no link, and tries every point.
struct Minimax<'a> {
    contents: &'a HashMap<CanonicalKey, (Position, Entry)>,
    done: HashMap<CanonicalKey, Option<Value>>,
}

impl Minimax<'_> {
    fn of_move(&mut self, position: &Position, point: Point) -> Option<Value> {
        self.of(CanonicalKey::of(&next(position, Some(point))).0).map(Value::before)
    }

    fn of(&mut self, key: CanonicalKey) -> Option<Value> {
        if !self.done.contains_key(&key) {
            let value = self.contents.get(&key).and_then(|it| self.work_out(&it.0, &it.1));
            self.done.insert(key, value);
        }
        self.done[&key]
    }

    fn work_out(&mut self, position: &Position, entry: &Entry) -> Option<Value> {
        let points = empty_points(position).into_iter();
        let moves = HashMap::<_, _>::from_iter(points.map(|it| (it, self.of_move(position, it))));
        let found = entry.finding.as_ref().map(|it| it.value);
        let Some(best) = moves.values().flatten().copied().max_by_key(|it| it.score()) else {
            return found;
        };
        let others = match found {
            Some(Value::Loss(_)) => return found,
            Some(Value::Win(_)) => found?,
            _ if matches!(best, Value::Win(_)) || moves.values().all(Option::is_some) => best,
            _ => {
                let ranking = entry.ranking.as_ref();
                let ranking = ranking.filter(|it| it.moves.iter().all(|it| moves[it].is_some()));
                match entry.finding.as_ref().map(|it| it.line.first()) {
                    Some(Some(first)) if moves[first].is_none() => found?,
                    Some(None) if ranking.is_none() => found?,
                    _ => {
                        let bounds = found.into_iter().chain(ranking.map(|it| it.others));
                        Value::Estimate(bounds.map(Value::score).min()? - GAP)
                    }
                }
            }
        };
        [best, others].into_iter().max_by_key(|it| it.score())
    }
}

/// Returns how many values differ from the position's own, and how many of those are proofs.
fn assert_is_minimax(book: &Book, context: &str) -> [usize; 2] {
    let contents = &contents(book);
    let (mut minimax, mut counts) = (Minimax { contents, done: HashMap::new() }, [0; 2]);
    for (&key, (position, Entry { backed_up, finding, .. })) in contents {
        let value = backed_up.as_ref().map(|it| it.value);
        assert_eq!(value, minimax.of(key), "{context}: {:?}", position.occupied());
        if value != finding.as_ref().map(|it| it.value) {
            counts[0] += 1;
            counts[1] += usize::from(value.is_some_and(Value::is_decided));
            if let Some((&first, rest)) = backed_up.as_ref().unwrap().line.split_first() {
                assert_eq!(minimax.of_move(position, first), value, "{context}");
                let below = book.entry(&next(position, Some(first))).unwrap().unwrap();
                assert_eq!(below.backed_up.unwrap().line, rest, "{context}");
            }
        }
    }
    counts
}

fn made_up_search(position: &Position, sample: &Report, random: &mut Rng) -> Vec<Report> {
    let (mut score, depth) = (random.i32(-300..300), random.u32(2..9));
    let points = some_points(position, random.usize(1..4), random);
    let line = |(rank, point)| {
        let mut report = sample.clone();
        score -= random.i32(0..60);
        report.assessment = match random.u8(..25) {
            0 if rank == 0 => Win(random.u32(3..9) * 2 + 1),
            1 => Loss(random.u32(3..9) * 2),
            _ => Estimate(score),
        };
        (report.best, report.line, report.depth) = (point, vec![point], depth);
        let reply = some_points(&next(position, Some(point)), random.usize(..2), random);
        report.line.extend(reply);
        report
    };
    points.into_iter().enumerate().map(line).collect()
}

fn change(book: &Book, other: &Book, sample: &Report, random: &mut Rng) -> Result<()> {
    let line = some_points(&empty_board(), random.usize(..5), random);
    let position = line.iter().fold(empty_board(), |before, &it| next(&before, Some(it)));
    let reports = made_up_search(&position, sample, random);
    match random.u8(..24) {
        0..9 => book.add_search(&position, &reports),
        9..12 => other.add_search(&position, &reports),
        12 => book.add_moves(&position, &reports, &[]),
        13 if line.len() > 2 => {
            let mut lost = empty_points(&position);
            lost.retain(|&it| it != reports[0].best);
            book.add_moves(&position, &reports[..1], &lost)
        }
        13 | 14 => book.add_win(&position, reports[0].best, random.bool().then_some(11)),
        15 => book.set_claim(&position, |claim, _| *claim = Value::Loss(Some(4)).into()),
        16 | 17 => {
            let mut text = String::from("(;RU[0]SZ[5]");
            for (point, colour) in
                some_points(&empty_board(), 5, random).iter().zip("BWBWB".chars())
            {
                let point = if random.u8(..9) == 0 { String::new() } else { letters(*point) };
                text += &format!(";{colour}[{point}]C[Shisan: value W5]");
            }
            let tree = parse_tree((text + ")").into(), Default::default())?;
            book.import(&tree, Default::default(), || {}, |_| {}).map(drop)
        }
        18 => book.merge(other, random.bool(), || {}, |_| {}).map(drop),
        19..22 => book.forget(&position),
        22 => {
            let is_unwanted = |value: Option<Value>| value.is_some_and(|it| it.score() < -50);
            book.prune(&position, is_unwanted, random.bool()).map(drop)
        }
        _ => {
            let undone = || -> Result<()> {
                book.add_search(&position, &reports)?;
                bail!("undone")
            };
            book.try_write(undone).map(drop)
        }
    }
}

#[test]
fn after_every_kind_of_change_the_values_equal_a_plain_minimax() {
    let (sample, mut totals) = (report("a1", Estimate(0), 1), [0; 2]);
    for seed in 0..10 {
        let (folder, mut random) = (Folder::new(), Rng::with_seed(seed));
        let view = Symmetry::ALL[seed as usize % 8];
        let (book, other) = (folder.book("a.db"), folder.book("b.db"));
        for step in 0..80 {
            // Made-up proofs may contradict each other, and such a change must leave no trace either.
            if let Err(error) = change(&book.seen(view), &other, &sample, &mut random) {
                let error = error.to_string();
                assert!(error == "undone" || error.starts_with("two proofs"), "{error}");
            }
            let counts = assert_is_minimax(&book, &format!("seed {seed}, step {step}"));
            totals = [0, 1].map(|it| totals[it] + counts[it]);
        }
    }
    assert!(totals[0] > 3000 && totals[1] > 500, "{totals:?}");
}

fn search(book: &Book, moves: &str, lines: &[(&str, Assessment)]) {
    let reports = Vec::from_iter(lines.iter().map(|&(line, value)| report(line, value, 9)));
    book.add_search(&after(moves), &reports).unwrap();
}

fn backed_up(book: &Book, position: &Position) -> Option<Value> {
    book.entry(position).unwrap()?.backed_up.map(|it| it.value)
}

#[test]
fn a_deep_finding_changes_the_first_move_in_show_and_in_an_export() {
    let folder = Folder::new();
    let book = folder.book("a.db");
    search(&book, "h8a2", &[("i9j9k9", Estimate(100)), ("g7", Estimate(60))]);
    search(&book, "h8a2i9j9", &[("l3", Estimate(-10))]);
    let shown = folder.json("book show h8a2 --book a.db");
    let best =
        json!({ "win_rate": 0.574, "result": null, "plies": null, "depth": 9, "line": ["g7"] });
    assert_eq!([&shown["backed_up"], &shown["moves"][0]["move"]], [&best, &json!("g7")]);
    let worse = &shown["moves"][1];
    assert_eq!([&worse["found"]["win_rate"], &worse["backed_up"]["win_rate"]], [0.622, 0.488]);
    assert_eq!(worse["backed_up"]["line"], json!(["j9", "l3"]));
    let text = folder.run("book show h8a2 --book a.db");
    assert_has(&text, "i9              48.8%       62.2%");
    assert_has(&text, "Best line: g7\n");
    folder.run("book export a.sgf --book a.db");
    assert_has(&fs::read_to_string(folder.path("a.sgf")).unwrap(), "[ii:49%]");
}

#[test]
fn a_few_bad_moves_do_not_make_a_position_look_lost() {
    let folder = Folder::new();
    let (book, position) = (folder.book("a.db"), after("h8a2"));
    let bad = [report("a1", Estimate(-900), 9), report("b1", Loss(8), 9)];
    book.add_moves(&position, &bad, &[]).unwrap();
    assert_eq!(backed_up(&book, &position), None);
    search(&book, "h8a2", &[("i9", Estimate(100))]);
    search(&book, "h8a2i9", &[("j9", Win(9))]);
    assert_eq!(backed_up(&book, &position), Some(Value::Estimate(100 - GAP)));
}

#[test]
fn a_forbidden_move_wins_nothing() {
    let folder = Folder::new();
    let book = folder.book("a.db");
    for (rule, value) in [(Rule::Freestyle, Some(Value::Win(Some(5)))), (Rule::Renju, None)] {
        let lost = position(rule, 15, &format!("{TWO_TWOS}i8"));
        let mut before = position(rule, 15, "h8o1g8a1i10o15i9a15");
        book.set_comment(&before, "by other moves").unwrap();
        book.add_search(&lost, &[report("b1", Loss(4), 3)]).unwrap();
        before = Symmetry::TRANSPOSED.image(&before);
        assert_eq!(backed_up(&book, &before), value);
    }
}

#[test]
fn a_threat_is_proved_once_its_open_defences_are_and_no_longer_when_one_is_deleted() {
    let (folder, before) = (Folder::new(), "h8a1i8o2");
    let (book, three) = (folder.book("a.db"), format!("{before}j8"));
    let shown = || folder.json(&format!("book show {before} --book a.db"));
    let refute = |defence: &str, plies| {
        book.add_win(&after(&format!("{three}{defence}")), Point::new(8, 8), Some(plies)).unwrap()
    };
    search(&book, before, &[("j8", Estimate(100))]);
    assert_eq!(shown()["moves"][0]["open_defences"], Json::Null);
    search(&book, &three, &[("g8", Estimate(-400))]);
    assert_eq!(shown()["moves"][0]["open_defences"], json!(["g8", "k8"]));
    refute("g8", 9);
    let text = folder.run(&format!("book show {before} --book a.db"));
    assert_has(&text, "Defences to j8 that are still open: k8\n");
    assert_eq!(shown()["backed_up"]["result"], Json::Null);

    // A claim does not close the last one.
    let last = after(&format!("{three}k8"));
    book.set_claim(&last, |claim, _| *claim = Value::Win(Some(5)).into()).unwrap();
    assert_eq!(shown()["backed_up"]["result"], Json::Null);
    refute("k8", 13);
    let won = &shown()["backed_up"];
    assert_eq!(
        [&won["result"], &won["plies"], &won["line"]],
        [&json!("win"), &json!(15), &json!(["j8", "k8", "i9"])]
    );

    folder.run("book merge a.db --book b.db");
    assert_eq!(folder.book("b.db").entry(&after(before)).unwrap().unwrap().proved(), None);
    book.prune(&after(&three), |it| it == Some(Value::Loss(Some(14))), false).unwrap();
    assert_eq!(shown()["moves"][0]["open_defences"], json!(["k8"]));
}

#[test]
fn a_forced_move_passes_its_value_on_whole() {
    let (folder, four) = (Folder::new(), "h8g8i8a1j8a3k8");
    let book = folder.book("a.db");
    search(&book, four, &[("l8", Estimate(0))]);
    search(&book, &format!("{four}l8"), &[("i9", Estimate(500))]);
    assert_eq!(backed_up(&book, &after(four)), Some(Value::Estimate(-500)));
}

#[test]
fn growing_shows_the_value_at_the_start_and_looks_further_where_the_best_moves_fail() {
    let folder = Folder::new();
    let grow = |count| {
        folder.run(&format!("book grow h8i9k8 --depth 3 --lines 2 --positions {count} --book a.db"))
    };
    grow(1);
    let (book, start) = (folder.book("a.db"), after("h8i9k8"));
    for point in book.entry(&start).unwrap().unwrap().moves {
        book.add_win(&next(&start, point), Point::new(0, 0), None).unwrap();
    }
    assert_has(&grow(1), "1/1\th8i9k8\talso ");
    assert_eq!(book.entry(&start).unwrap().unwrap().moves.len(), 4);
    let told = grow(12);
    let best = book.entry(&start).unwrap().unwrap().backed_up.unwrap();
    let line = Vec::from_iter(best.line.iter().map(Point::to_string)).join(" ");
    assert_eq!(told.lines().count(), 12);
    assert!(
        told.trim_end().ends_with(format!("\tstart {} {line}", best.value).trim_end()),
        "{told}"
    );
}

#[test]
fn growing_answers_a_move_that_only_looks_good_before_one_that_looks_bad() {
    let folder = Folder::new();
    let grow = |count| {
        folder
            .run(&format!("book grow h8i9k8 --depth 3 --threads 1 --positions {count} --book a.db"))
    };
    grow(1);
    let (book, start) = (folder.book("a.db"), after("h8i9k8"));
    // These three are equally bad, but a search likes the second.
    for (first, found) in [("a1", -2000), ("a2", 2000), ("a3", -2000)] {
        book.add_moves(&start, &[report(first, Estimate(found), 9)], &[]).unwrap();
        let reply = [report("o15", Estimate(2000), 2)];
        book.add_moves(&after(&format!("h8i9k8{first}")), &reply, &[]).unwrap();
    }
    let told = grow(3);
    assert!(
        told.contains("\th8i9k8a2\t")
            && !told.contains("\th8i9k8a1\t")
            && !told.contains("\th8i9k8a3\t"),
        "{told}"
    );
}

#[test]
fn growing_proves_what_is_too_deep_for_one_search_and_the_solver_agrees() {
    let (folder, lost) = (Folder::new(), "h8a1i9o1h7");
    let told = folder
        .run(&format!("book grow {lost} --nodes 3000 --threads 1 --positions 900 --book a.db"));
    assert_has(&told, "No line is left that is undecided.");
    let (book, lost) = (folder.book("a.db"), after(lost));
    assert!(matches!(backed_up(&book, &lost), Some(Value::Loss(_))));
    let mut solver = Solver::new(1, Some(64 << 20)).unwrap();
    for defence in empty_points(&lost) {
        let position = next(&lost, Some(defence));
        let solution = solver.solve(&position, &Question::default(), &Stop::new(), |_| {});
        assert!(matches!(solution.unwrap().answer, Answer::Fours | Answer::Threats), "{defence}");
    }
}

#[test]
fn offers_are_grown_until_there_are_enough_and_judged_by_the_worst() {
    let folder = Folder::new();
    let grow = |start| {
        format!("book grow {start} --offers 5 --depth 3 --threads 1 --positions 14 --book a.db")
    };
    let told = folder.run(&grow("h8h7j6i7"));
    let offers = folder.book("a.db").offers(&position(Rule::Renju, 15, "h8h7j6i7"), 5).unwrap();
    let (searches, listed) = told.split_once("Offers after h8h7j6i7:\n").unwrap();
    assert_eq!((offers.len(), listed.lines().count()), (5, 5));
    assert!(offers.is_sorted_by_key(|it| -it.value.score()));
    let worst = format!("\tstart {} {}", offers[4].value, offers[4].line[0]);
    assert_has(searches.lines().last().unwrap(), &worst);

    assert_has(&folder.run(&grow("h8h7j6")), "Offers after h8h7j6");
    assert_has(&folder.fail(&grow("h8h7")), "not 2 with Black");
}

#[test]
fn from_three_stones_the_offers_are_first_grown_after_the_likeliest_fourth_moves() {
    let folder = Folder::new();
    let told =
        folder.run("book grow h8h7j6 --offers 5 --depth 3 --threads 1 --positions 40 --book a.db");
    let at_start = told.lines().filter(|row| row.split('\t').nth(1) == Some("h8h7j6"));
    assert!(at_start.count() < 10, "{told}");
    let start = position(Rule::Renju, 15, "h8h7j6");
    assert!(folder.book("a.db").value_with_offers(&start, 5).unwrap().is_some(), "{told}");
}
