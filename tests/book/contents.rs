//! Keys, and which of two pieces of knowledge stays.

use std::collections::HashMap;

use shisan::{
    Assessment, Colour, Engine, Limits, Point, Position, Report, Rule,
    internals::{Symmetry, formats::parse_tree},
    parse_points,
    toolkit::book::{Book, Value},
};

use crate::{Folder, after, position};

/// Says what the test wants of a move. Only the engine can make a report at all.
pub fn report(line: &str, assessment: Assessment, depth: u32) -> Report {
    let mut limits = Limits::default();
    limits.nodes = Some(1);
    let mut report = Engine::new().search(&after("h8"), &limits).unwrap();
    (report.line, report.assessment) = (parse_points(line).unwrap(), assessment);
    (report.best, report.depth, report.nodes) = (report.line[0], depth, 1);
    report
}

fn found(book: &Book, moves: &str) -> Option<(Value, u32)> {
    book.entry(&after(moves)).unwrap()?.finding.map(|it| (it.value, it.depth))
}

fn import(book: &Book, moves: &str) -> Vec<String> {
    let tree = parse_tree(format!("(;RU[0]{moves})").into(), Default::default()).unwrap();
    book.import(&tree, Default::default(), || {}, |_| {}).unwrap().notes()
}

fn names(book: &Book, moves: &str) -> String {
    let moves = book.distinct_moves(&after(moves)).unwrap().into_iter();
    Vec::from_iter(moves.map(|it| it.point.map_or("pass".into(), |it| it.to_string()))).join(" ")
}

/// On a small board most of these positions are images or transpositions of others.
#[test]
fn two_positions_share_an_entry_exactly_if_one_is_an_image_of_the_other() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    let (book, mut classes) = (folder.book("a.db"), HashMap::new());
    for number in 0..1500 {
        let (rule, size) = [(Rule::Renju, 5), (Rule::Caro, 5), (Rule::Renju, 6)][number % 3];
        let mut position = Position::new(rule, size).unwrap();
        for _ in 0..random.usize(..4) {
            _ = position.play(Point::new(random.u8(..5), random.u8(..5)));
        }
        position.set_to_move(if random.bool() { Colour::Black } else { Colour::White });
        let drawn = |image: Position| {
            Vec::from_iter(image.points().map(|it| image.colour_at(it).map(|it| it as u8)))
        };
        let least = Symmetry::ALL.map(|it| drawn(it.image(&position))).into_iter().min();
        let name = classes.entry((rule, position.to_move(), least)).or_insert(String::new());
        assert_eq!(book.entry(&position).unwrap().unwrap_or_default().comment, *name);
        if name.is_empty() {
            *name = number.to_string();
            book.set_comment(&position, name).unwrap();
        }
    }
    assert!((300..1200).contains(&classes.len()), "{}", classes.len());
}

#[test]
fn points_turn_with_the_board_and_with_the_callers_view() {
    let folder = Folder::new();
    let (book, point) = (folder.book("a.db"), Point::new(20, 3));
    let (lopsided, even) = (position(Rule::Renju, 22, "a2v9"), position(Rule::Renju, 22, "a1"));
    book.set_label(&lopsided, point, "x").unwrap();
    book.set_label(&even, point, "x").unwrap();
    for symmetry in Symmetry::ALL {
        let labelled = |book: &Book, position| {
            let entry = book.entry(&symmetry.image(position)).unwrap().unwrap();
            Vec::from_iter(entry.labels.into_keys())
        };
        assert_eq!(labelled(&book, &lopsided), [symmetry.apply(point, 22)]);
        assert_eq!(labelled(&book.seen(symmetry.inverse()), &even), [symmetry.apply(point, 22)]);
    }
}

#[test]
fn deeper_work_replaces_shallower_and_a_proof_replaces_both() {
    use Assessment::{Estimate, Loss, Win};

    let folder = Folder::new();
    let book = folder.book("a.db");
    for (assessment, depth, kept) in [
        (Estimate(10), 5, (Value::Estimate(10), 5)),
        (Estimate(20), 4, (Value::Estimate(10), 5)),
        (Estimate(30), 9, (Value::Estimate(30), 9)),
        (Win(21), 2, (Value::Win(Some(21)), 2)),
        (Estimate(40), 50, (Value::Win(Some(21)), 2)),
        (Win(25), 50, (Value::Win(Some(21)), 2)),
        (Win(9), 1, (Value::Win(Some(9)), 1)),
    ] {
        book.add_search(&after("h8a2"), &[report("i9j9", assessment, depth)]).unwrap();
        assert_eq!(found(&book, "h8a2"), Some(kept));
        assert_eq!(found(&book, "h8a2i9"), Some((kept.0.after(), kept.1 - 1)));
    }
    let error = book.add_search(&after("h8a2"), &[report("i7", Loss(4), 3)]).unwrap_err();
    assert_eq!(error.to_string(), "two proofs disagree: a win in 9 and a loss in 4");
    assert_eq!(names(&book, "h8a2"), "i9");
    let best = book.deepest(&after("h8a2"), report("b1", Estimate(0), 3)).unwrap();
    assert_eq!((best.assessment, best.line), (Win(9), parse_points("i9j9").unwrap()));
}

#[test]
fn a_lost_position_wins_the_one_before_but_a_lost_move_or_a_foul_proves_nothing() {
    let folder = Folder::new();
    let (book, lost) = (folder.book("a.db"), [report("b1", Assessment::Loss(6), 3)]);
    book.add_moves(&after("h8a2i9"), &lost, &[]).unwrap();
    assert_eq!([found(&book, "h8a2i9"), found(&book, "h8a2")], [None, None]);
    book.add_search(&after("h8a2i9"), &lost).unwrap();
    assert_eq!([found(&book, "h8a2"), found(&book, "h8")], [Some((Value::Win(Some(7)), 4)), None]);

    let renju = |last: &str| position(Rule::Renju, 15, &format!("{}{last}", crate::TWO_TWOS));
    book.add_search(&renju("i8"), &lost).unwrap();
    assert_eq!(book.entry(&renju("")).unwrap().unwrap().finding, None);
}

#[test]
fn a_claim_is_shown_until_work_outweighs_it_and_never_becomes_a_finding() {
    let folder = Folder::new();
    let book = folder.book("a.db");
    import(&book, ";B[hh];W[ab]LB[ii:W5][jj:73%][kk:w][ll:L*](;B[ii])(;B[jj])(;B[kk])(;B[ll])");
    let shown = || {
        let moves = book.moves(&after("h8a2")).unwrap().into_iter();
        Vec::from_iter(moves.map(|it| it.value().map(Value::figure).or(it.label).unwrap()))
            .join(" ")
    };
    assert_eq!(shown(), "w5 73% w l*");
    assert_eq!([found(&book, "h8a2"), found(&book, "h8a2i9")], [None, None]);
    let level = |line| report(line, Assessment::Estimate(0), 9);
    book.add_search(&after("h8a2"), &[level("i9"), level("j10")]).unwrap();
    assert_eq!(shown(), "w5 50% w l*");
    book.add_moves(&after("h8a2"), &[report("i9", Assessment::Loss(8), 1)], &[]).unwrap();
    assert_eq!(shown(), "50% w l* l8");
}

#[test]
fn an_import_joins_comments_follows_passes_and_leaves_out_only_a_damaged_branch() {
    let folder = Folder::new();
    let book = folder.book("a.db");
    let moves = ";B[hh]C[one](;W[ii]C[bad];B[ii];W[aa])(;W[gg]C[a])(;W[];B[hi])(;B[ab])";
    for _ in 0..2 {
        assert_eq!(import(&book, moves), ["line 1: i9 is occupied, so that branch is left out"]);
        assert_eq!(book.entry(&after("h8i9")).unwrap().unwrap().comment, "bad\na");
        assert_eq!((names(&book, "h8"), book.count().unwrap()), ("i9 pass".into(), 6));
    }
}

#[test]
fn pruning_takes_a_move_with_all_that_follows_and_nothing_else() {
    let folder = Folder::new();
    let book = folder.book("a.db");
    let tree = "LB[ab:W9](;B[ab];W[cc];B[dd])(;B[hh]LB[ii:W5](;W[ii];B[jj])(;W[hi])(;W[];B[]))";
    import(&book, tree);
    let is_win = |value| matches!(value, Some(Value::Win(_)));
    book.prune(&after(""), is_win, false).unwrap();
    assert_eq!([names(&book, ""), names(&book, "h8")], ["h8", "i9 h9 pass"]);
    book.prune(&after(""), is_win, true).unwrap();
    assert_eq!((names(&book, "h8"), book.count().unwrap()), ("h9 pass".into(), 4));
    book.prune(&after("h8"), |_| true, false).unwrap();
    assert_eq!((names(&book, ""), book.count().unwrap()), ("h8".into(), 2));
}

#[test]
fn pruning_leaves_a_position_until_the_last_line_to_it_is_gone() {
    let folder = Folder::new();
    let book = folder.book("a.db");
    import(&book, "(;B[hh];W[ig];B[kh];W[aa]C[deep])(;B[kh];W[ig];B[hh])");
    assert_eq!(book.prune(&after("h8"), |_| true, false).unwrap(), []);
    assert_eq!((names(&book, "h8"), book.count().unwrap()), ("".into(), 6));
    assert_eq!(book.entry(&after("k8i7h8a1")).unwrap().unwrap().comment, "deep");
    let left = book.prune(&after("h8i7"), |_| true, false).unwrap();
    assert_eq!(
        (left, book.count().unwrap()),
        (vec![Some(Point::new(7, 4)), Some(Point::new(10, 7))], 6)
    );
    book.prune(&after("k8"), |_| true, false).unwrap();
    assert_eq!(book.count().unwrap(), 3);
}
