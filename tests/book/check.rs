//! A library's `a` and `c` as claims, and `book check`.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value as Json, json};
use shisan::{
    Point, Position, Question, Rule, Solver, Stop, Verdict,
    toolkit::book::{Checker, Part, Value},
};

use crate::{Folder, OPEN_THREE, TWO_TWOS, after, assert_has};

fn import_library(folder: &Folder, nodes: &str, rule: &str) -> String {
    folder.write("in.sgf", format!("(;{nodes})"));
    folder.run("convert in.sgf in.lib --tree --force");
    folder.run(&format!("book import in.lib --rule {rule} --book a.db"))
}

/// Each move with its label or else its claimed result.
fn shown(folder: &Folder, rest: &str) -> String {
    let shown = folder.json(&format!("book show {rest}"));
    let told = |it: &Json| {
        let what = it["label"].as_str().or(it["claimed"]["result"].as_str());
        format!("{} {}", it["move"].as_str().unwrap(), what.unwrap())
    };
    Vec::from_iter(shown["moves"].as_array().unwrap().iter().map(told)).join(", ")
}

#[test]
fn a_and_c_are_verdicts_in_a_library_unless_they_name_moves() {
    let folder = Folder::new();
    let nodes = ";B[hh];W[ab]LB[ii:a][jj:c][kk:c1];B[ii]LB[bb:a][cc:b][dd:c];W[bb]LB[ee:'a]";
    import_library(&folder, nodes, "freestyle");
    folder.run("book export out.lib --book a.db");
    folder.run("book import out.lib --rule freestyle --book b.db");
    for book in ["a.db", "b.db"] {
        assert_eq!(shown(&folder, &format!("h8a2 --book {book}")), "i9 win, k11 c1, j10 loss");
        assert_eq!(shown(&folder, &format!("h8a2i9 --book {book}")), "b2 a, c3 b, d4 c");
        assert_eq!(shown(&folder, &format!("h8a2i9b2 --book {book}")), "e5 a");
    }
    folder.run("book import in.sgf --rule freestyle --book c.db");
    assert_eq!(shown(&folder, "h8a2 --book c.db"), "i9 a, j10 c, k11 c1");
}

#[test]
fn a_verdict_replaces_its_old_label_and_takes_no_distance_away() {
    let folder = Folder::new();
    folder.book("a.db").set_label(&after("h8a2"), Point::new(9, 9), "c").unwrap();
    import_library(&folder, ";B[hh];W[ab]LB[ii:W7]", "freestyle");
    let told = import_library(&folder, ";B[hh];W[ab]LB[ii:a][jj:c]", "freestyle");
    assert_eq!(told, "in.lib is imported. Positions: 5.\n");
    assert_eq!(shown(&folder, "h8a2 --book a.db"), "i9 win, j10 loss");
    assert_eq!(folder.json("book show h8a2 --book a.db")["moves"][0]["claimed"]["plies"], 7);
}

#[test]
fn a_check_proves_what_holds_lists_what_is_wrong_and_leaves_the_rest() {
    let folder = Folder::new();
    let line = "LB[hh:a];B[hh];W[aa];B[ih];W[oa];B[jh]LB[ao:c];W[ao]LB[gh:a][kh:c]";
    import_library(&folder, &format!("{line};B[gh]LB[bb:D*];W[fh]LB[kh:a]"), "freestyle");
    for _ in 0..2 {
        let told = folder.run("book check --nodes 5000 --threads 1 --book a.db");
        assert_has(&told, "h8 a1 i8 o1 j8 a15 k8: L* is claimed, but W3 is proved");
        assert_has(&told, "h8 a1 i8 o1 j8 a15 g8 b2: D* is claimed, but L2 is proved");
        assert_has(&told, "Claims: 3 proved, 2 wrong, 1 undecided. Rows count from the top.");
    }
    let shown = |moves: &str| folder.json(&format!("book show {moves} --book a.db"));
    let proved = &shown(&format!("{OPEN_THREE}g8"))["backed_up"];
    assert_eq!((&proved["result"], &proved["plies"]), (&json!("loss"), &json!(2)));
    assert_eq!((&shown("h8")["found"], &shown("h8")["backed_up"]), (&Json::Null, &Json::Null));
    let part = format!("book check {OPEN_THREE}g8 --book a.db");
    assert_has(&folder.run(&part), "Claims: 2 proved, 1 wrong, 0 undecided.");
    assert_has(
        &folder.run("book check --rule renju --book a.db"),
        "0 proved, 0 wrong, 0 undecided",
    );
}

#[test]
fn a_forbidden_move_proves_nothing() {
    let folder = Folder::new();
    let line = ";B[gh];W[aa];B[hh];W[oa];B[ii];W[ao];B[ij];W[oo]LB[ih:c]";
    import_library(&folder, line, "renju");
    assert_has(&folder.run("book check --book a.db"), "0 proved, 0 wrong, 0 undecided");
    let shown = folder.json(&format!("book show {TWO_TWOS} --rule renju --book a.db"));
    assert_eq!(shown["moves"][0]["found"], json!(null));
}

/// The result for the side to move, and in how many plies, by trying everything.
fn truth(position: &Position, known: &mut HashMap<Vec<u8>, (i8, u32)>) -> (i8, u32) {
    let key =
        Vec::from_iter(position.points().map(|it| position.colour_at(it).map_or(2, |it| it as u8)));
    if let Some(&truth) = known.get(&key) {
        return truth;
    }
    let results = position.points().filter_map(|point| {
        let mut next = position.clone();
        match next.play(point).ok()? {
            Verdict::Wins => Some((1, 1)),
            Verdict::Legal => Some(truth(&next, known)).map(|(result, plies)| (-result, plies + 1)),
            _ => None,
        }
    });
    let best =
        results.max_by_key(|&(result, plies)| (result, -i64::from(result) * i64::from(plies)));
    *known.entry(key).or_insert(best.unwrap_or((0, 0)))
}

#[test]
fn whatever_is_claimed_a_check_proves_only_what_is_true() {
    let (mut solver, stop) = (Solver::new(1, Some(32 << 20)).unwrap(), Stop::new());
    let (mut right, mut wrong, mut losses) = (0, 0, 0);
    for seed in 0..60 {
        let (folder, mut random) = (Folder::new(), Rng::with_seed(seed));
        let rule = [Rule::Freestyle, Rule::ExactFive, Rule::Caro][seed as usize % 3];
        let (book, mut position) = (folder.book("a.db"), Position::new(rule, 7).unwrap());
        let mut claimed = Vec::new();
        loop {
            let is_quiet = |&point: &Point| position.judge(point) == Ok(Verdict::Legal);
            let Some(point) = random.choice(Vec::from_iter(position.points().filter(is_quiet)))
            else {
                break;
            };
            position.play(point).unwrap();
            if position.occupied().len() >= 40 {
                let result = random.choice([Value::Win(None), Value::Loss(None), Value::Draw]);
                book.set_claim(&position, |claim, _| claim.result = result).unwrap();
                claimed.push(position.clone());
            }
        }
        let checker = Checker { solver: &mut solver, limits: Question::default(), stop: &stop };
        let checked =
            book.check(&Part::All { rule: None, size: None }, checker, |_, _| Ok(())).unwrap();
        assert_eq!(checked.right + checked.wrong + checked.open, claimed.len() as u64);
        (right, wrong) = (right + checked.right, wrong + checked.wrong);
        let known = &mut HashMap::new();
        for position in claimed {
            let Some(proof) = book.entry(&position).unwrap().unwrap().proved() else { continue };
            let (result, plies) = truth(&position, known);
            assert_eq!(proof.score().signum(), i32::from(result), "seed {seed}");
            assert!(proof.plies().is_none_or(|bound| plies <= bound), "seed {seed}");
            losses += u32::from(result < 0);
        }
    }
    assert!(right > 50 && wrong > 50 && losses > 20, "{right} {wrong} {losses}");
}
