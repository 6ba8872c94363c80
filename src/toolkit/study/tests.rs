use std::collections::{BTreeSet, HashSet};

use super::{
    History, Mark, Study, link,
    puzzles::{self, Reply},
};
use crate::{
    engine::{
        api::{Answer, Question, Solver},
        search::Stop,
    },
    formats::{self, Format, ReadOptions, Record},
    game::{CanonicalKey, Colour, Point, Rule, Variant, parse_points},
    proof,
    toolkit::{
        analysis::proof::{ProofBudget, export},
        files::Output,
    },
};

const TREE: &str =
    "(;SZ[15]RU[4]XY[kept];B[hh]C[one]LB[ii:A]TR[hh](;W[ii];B[jj])(;W[ig]C[two];B[aa]))";

fn open(text: &str) -> Study {
    Study::open(text.into(), ReadOptions::default(), Rule::Freestyle).unwrap().0
}

fn sgf(study: &Study) -> String {
    let text = String::from_utf8(study.write(Output::Game(Format::Sgf)).unwrap().0).unwrap();
    text.replace('\n', "").replace("CA[UTF-8]", "")
}

fn point(name: &str) -> Point {
    name.parse().unwrap()
}

fn play(study: &mut Study, moves: &str) {
    parse_points(moves).unwrap().into_iter().for_each(|it| study.play(Some(it)).unwrap());
}

#[test]
fn edits_change_their_own_part_and_keep_unknown_properties() {
    let mut study = open(TREE);
    play(&mut study, "h8i7");
    assert_eq!((sgf(&study), study.comment()), (TREE.into(), "two".into()));
    play(&mut study, "b2");
    study.set_comment("a ] b\0").unwrap();
    study.promote().unwrap();
    let start = "(;SZ[15]RU[4]XY[kept];B[hh]C[one]LB[ii:A]TR[hh]";
    let promoted = r"(;W[ig]C[two](;B[bb]C[a \] b])(;B[aa]))(;W[ii];B[jj]))";
    assert_eq!(sgf(&study), format!("{start}{promoted}"));
    assert_eq!(study.comment(), "a ] b");
    study.step(-1).unwrap();
    study.delete().unwrap();
    assert_eq!(sgf(&study), format!("{start};W[ii];B[jj])"));
    let marks = [("i9", "A"), ("h8", "△")].map(|it| Mark { point: point(it.0), text: it.1.into() });
    assert_eq!(study.marks(), marks);
}

/// Each line from the root to a node, with the node's comment.
fn lines(study: &Study) -> BTreeSet<(String, String)> {
    let mut walker = study.clone();
    let each = study.tree.ids().map(|id| {
        walker.go_to(id).unwrap();
        (formats::write(walker.record(), Format::Text).unwrap().trim().into(), walker.comment())
    });
    each.collect()
}

#[test]
fn random_edits_agree_with_a_set_of_lines() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut study = Study::of(&Record::new(Variant::DEFAULT)).unwrap();
    let mut expected = lines(&study);
    let mut largest = 0;
    for round in 0..400 {
        study.go_to(random.u32(study.tree.ids())).unwrap();
        let here = formats::write(study.record(), Format::Text).unwrap().trim().to_owned();
        match random.u8(..10) {
            0 if !here.is_empty() => {
                study.delete().unwrap();
                expected.retain(|(line, _)| !line.starts_with(&here));
            }
            1 | 2 => study.promote().unwrap(),
            3 | 4 => {
                let comment = "é".repeat(round % 4);
                study.set_comment(&comment).unwrap();
                expected.retain(|(line, _)| *line != here);
                expected.insert((here, comment));
            }
            _ => {
                let point = Point::new(random.u8(..4), random.u8(..4));
                if study.play(Some(point)).is_ok() {
                    expected.insert((format!("{here}{point}"), study.comment()));
                }
            }
        }
        assert_eq!(lines(&study), expected);
        largest = largest.max(expected.len());
    }
    assert!(largest > 30);
    assert_eq!(lines(&Study::from_sgf(&sgf(&study), 0).unwrap()), expected);
}

#[test]
fn every_edit_is_undone_redone_and_restored_from_its_chunks() {
    let (mut random, mut history) = (fastrand::Rng::with_seed(2), History::default());
    let mut study = open(&format!("{TREE}(;RU[0];B[aa])"));
    let (mut chunks, mut states) = (vec![study.snapshot()], vec![sgf(&study)]);
    let mut refused = 0;
    for round in 0..300 {
        let node = random.u32(study.tree.ids());
        assert!(history.run(&mut study, |it| it.go_to(node)).unwrap().is_empty());
        let (kind, point) = (random.u8(..12), Point::new(random.u8(..3), random.u8(..3)));
        let edited = history.run(&mut study, |study| match kind {
            0 => study.delete(),
            1 | 2 => study.promote(),
            3 => study.set_comment(&"é".repeat(round)),
            4 => study.set_rule(Rule::ALL[round % 3]),
            5 => study.toggle_stone(point, Some(Colour::White)),
            _ => study.play(None).and_then(|()| study.play(Some(point))),
        });
        refused += usize::from(edited.is_err());
        match edited {
            Ok(chunk) if !chunk.is_empty() => {
                chunks.push(chunk);
                states.push(sgf(&study));
            }
            _ => assert_eq!(Some(&sgf(&study)), states.last()),
        }
    }
    assert!(states.len() > 100 && refused > 10, "{} edits, {refused} refused", states.len());
    for state in states.iter().rev().skip(1) {
        chunks.push(history.undo(&mut study).unwrap());
        assert_eq!(&sgf(&study), state);
    }
    assert!(!history.can_undo());
    for state in &states[1..] {
        chunks.push(history.redo(&mut study).unwrap());
        assert_eq!(&sgf(&study), state);
    }
    assert_eq!(sgf(&Study::from_chunks(&chunks).unwrap()), sgf(&study));
    assert_eq!(sgf(&Study::from_chunks(&[study.snapshot()]).unwrap()), sgf(&study));
}

/// A snapshot, and then a change of each kind. Every release must open them.
const CHUNKS_OF_VERSION_1: [&[u8]; 2] = [
    b"\x01\x04\x05\x00\x00\x00\x00\x03\x00\x05SZ\x009\x00\x00\x03\x04\x04\x00\x01\x03\x00\x00\x00\x02",
    b"\x01\x00\x01\x03\x02\x01\x00\x00\x04\x01\x02\x00\x02\x02\x03\x01\x01\x04\x03\x01\x05C\x00hi\x00",
];

#[test]
fn chunks_of_version_1_open_and_damaged_ones_are_refused() {
    let whole = sgf(&Study::from_chunks(&CHUNKS_OF_VERSION_1).unwrap());
    assert_eq!(whole, "(;RU[4]SZ[9](;B[]C[hi];W[bc])(;B[ee]))");
    let [snapshot, edits] = CHUNKS_OF_VERSION_1;
    for length in 0..snapshot.len() {
        assert!(Study::from_chunks(&[&snapshot[..length]]).is_err(), "{length}");
    }
    let outcomes = (0..edits.len()).flat_map(|at| {
        (0..8).map(move |byte| {
            let damaged = [&edits[..at], &[byte], &edits[at + 1..]].concat();
            Study::from_chunks(&[snapshot, &damaged]).map(|it| sgf(&it))
        })
    });
    assert!(outcomes.filter(Result::is_err).count() > 50);
}

#[test]
fn going_back_and_forth_stays_in_a_variation() {
    let mut study = open(TREE);
    study.step(2).unwrap();
    study.go_to_sibling(1).unwrap();
    study.step(isize::MIN).unwrap();
    study.go_to_move(3).unwrap();
    assert_eq!(study.record().moves[2].played.point, Some(point("a1")));
    let on_line = study.outline().into_iter().filter(|it| it.is_on_line).map(|it| it.id);
    assert_eq!(Vec::from_iter(on_line), [0, 1, 4, 5]);
}

#[test]
fn a_known_line_is_followed_past_nodes_with_no_move_or_several() {
    let mut study = open("(;RU[4];QPR[hh,ih,jh];C[between];W[aa])");
    let points = Vec::from_iter(parse_points("h8i8j8a1").unwrap().into_iter().map(Some));
    study.follow(&points).unwrap();
    assert_eq!((study.current(), study.node_count()), (3, 4));
}

#[test]
fn a_damaged_variation_is_refused_and_the_place_stays() {
    let mut study = open("(;RU[0];B[hh](;W[ii])(;W[hh]))");
    study.step(2).unwrap();
    let error = study.go_to_sibling(1).unwrap_err();
    assert_eq!(
        (format!("{error:#}"), study.current()),
        ("line 1: move 2: h8 is occupied".into(), 2)
    );
}

#[test]
fn setting_up_loses_no_game() {
    let mut study = open("h8i9");
    study.toggle_stone(point("a1"), Some(Colour::White)).unwrap();
    study.toggle_stone(point("h8"), Some(Colour::Black)).unwrap();
    assert_eq!(study.game_number(), [2, 2]);
    assert_eq!(study.record().setup, ["a1", "i9"].map(|it| (Colour::White, point(it))));
    for name in ["a2", "a3", "a4"] {
        study.toggle_stone(point(name), Some(Colour::White)).unwrap();
    }
    let five = study.toggle_stone(point("a5"), Some(Colour::White)).unwrap_err();
    assert_eq!(five.to_string(), "White already has five, through a1");
    study.delete().unwrap();
    assert_eq!((study.game_number(), study.whole_line().moves.len()), ([1, 1], 2));
}

#[test]
fn a_file_without_a_rule_takes_the_assumed_one_and_says_so() {
    let (study, notes) = Study::open("h8".into(), ReadOptions::default(), Rule::Renju).unwrap();
    assert_eq!(notes, ["it names no rule, so Renju is assumed"]);
    assert_eq!(Study::from_sgf(&sgf(&study), 1).unwrap().record().variant.rule, Rule::Renju);
}

#[test]
fn a_link_of_version_1_opens_and_is_written_again() {
    let text = "v=1&rule=renju&size=15&black=a1b1&white=o15&first=white&moves=h8passh9";
    let record = link::read(text).unwrap();
    assert_eq!(record.setup[0], (Colour::Black, point("a15")));
    assert_eq!(record.position(3).unwrap().colour_at(point("h7")), Some(Colour::White));
    assert_eq!(link::write(&record), text);
    let out_of_turn = open("(;RU[0];B[hh];B[ii])");
    assert!(link::write(out_of_turn.record()).ends_with("moves=h8passi7"));
}

#[test]
fn a_bad_link_names_its_fault() {
    for (text, fault) in [
        ("rule=renju", "it has no v="),
        ("v=2&more=1", "it has version \"2\""),
        ("v=1&rule=go&size=15", "\"go\" is not a rule"),
        ("v=1&rule=renju&size=4", "the size is \"4\""),
        ("v=1&rule=renju&size=15&mov", "\"mov\" is not one of"),
        ("v=1&rule=renju&size=15&moves=h9h9", "move 2: h9 is occupied"),
        ("v=1&rule=renju&size=15&moves=h9&moves=a1", "\"moves\" is given twice"),
        ("v=1&rule=renju&size=15&moves=h9i", "\"i\" is not a point"),
    ] {
        let error = format!("{:#}", link::read(text).unwrap_err());
        assert!(error.contains(fault), "{text}: {error}");
    }
}

#[test]
fn a_wrong_attack_is_refuted_or_called_no_threat() {
    let position = formats::parse("g8a1h8o1i9a15i10o15", ReadOptions::default()).unwrap();
    let (position, solver) = (position.position(8).unwrap(), &mut Solver::new(1, None).unwrap());
    let reply = puzzles::reply(solver, &position, point("a8"), &Question::default(), &Stop::new());
    let why = "Black has no forcing win with a8: it threatens no win by fours.";
    assert_eq!(reply.unwrap(), Reply::Failed(None, why.into()));
}

#[test]
fn every_puzzle_is_new_has_a_proof_and_can_be_played_to_the_five() {
    let (budget, stop, question) =
        (ProofBudget::to_check(256 << 20), Stop::new(), Question::default());
    let mut seen = HashSet::new();
    for puzzle in puzzles::built_in().puzzles() {
        assert!(seen.insert(CanonicalKey::of(&puzzle.position).0), "{} is a twin", puzzle.id);
        let mut solver = Solver::new(1, Some(budget.solver_bytes)).unwrap();
        let win = solver.solve(&puzzle.position, &question, &stop, |_| {}).unwrap();
        assert!(matches!(win.answer, Answer::Fours | Answer::Threats), "{}", puzzle.id);

        let mut position = puzzle.position.clone();
        loop {
            let attack = solver.solve(&position, &question, &stop, |_| {}).unwrap().line[0];
            match puzzles::reply(&mut solver, &position, attack, &question, &stop).unwrap() {
                Reply::Defence(defence) => position.play_all(&[attack, defence]).unwrap(),
                Reply::Solved => break,
                other => panic!("{}: {other:?}", puzzle.id),
            }
        }
        let proof = export(solver, &puzzle.position, &win, budget, &stop).unwrap();
        proof::verify(&proof).unwrap();
    }
    assert_eq!(seen.len(), 200);
}
