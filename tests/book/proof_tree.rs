//! `convert PROOF out.lib --tree`. The library is walked with nothing but the rules.

use std::{fs, path::Path};

use shisan::{
    Point, Position, Rule, Verdict,
    internals::{
        Rows, Symmetry,
        formats::{
            parse_tree, properties,
            tree::{GameTree, NodeId},
        },
        proof::ProofFile,
    },
    toolkit::{
        book::{ProofTree, Value},
        files::{Output, browse},
    },
};

use crate::{Folder, assert_has};

#[derive(Debug, Default)]
struct Walk {
    /// Those after the start.
    moves: u64,
    references: u64,
    /// The longest win at which a line ends without a reference.
    untold: u32,
    plies: u32,
}

fn played(position: &Position, point: Option<Point>) -> Position {
    let mut next = position.clone();
    match point {
        Some(point) => _ = next.play(point).unwrap(),
        None => next.set_to_move(!position.to_move()),
    }
    next
}

fn drawn(position: &Position) -> Vec<Option<u8>> {
    position.points().map(|it| position.colour_at(it).map(|it| it as u8)).collect()
}

fn point_of(tree: &GameTree, id: NodeId) -> Option<Point> {
    tree.node(id).played.unwrap().point
}

impl Walk {
    fn of(library: Vec<u8>, rule: Rule) -> Self {
        let (tree, mut walk) = (parse_tree(library, Default::default()).unwrap(), Self::default());
        let (mut id, mut position) = (0, Position::new(rule, 15).unwrap());
        while tree.node(id).get("START").is_none() {
            let point = point_of(&tree, id + 1);
            assert!(point.is_none_or(|it| position.judge(it) == Ok(Verdict::Legal)), "{point:?}");
            (id, position) = (id + 1, played(&position, point));
        }
        walk.plies = walk.follow(&tree, id, &position, true).unwrap();
        assert_has(tree.node(id).get("C").unwrap(), &format!("wins within {} plies", walk.plies));
        walk
    }

    /// The longest label on the moves after a node. Each must be one more than those after it.
    fn follow(
        &mut self,
        tree: &GameTree,
        id: NodeId,
        position: &Position,
        is_attack: bool,
    ) -> Option<u32> {
        let points = Vec::from_iter(browse::children(tree, id).map(|it| point_of(tree, it)));
        assert!((1..points.len()).all(|at| !points[..at].contains(&points[at])), "{points:?}");
        let distances = browse::children(tree, id).map(|child| {
            let point = point_of(tree, child);
            let on_point = |point| {
                let start = properties::letters(point) + ":";
                tree.node(id).values("LB").find_map(|it| it.strip_prefix(&start))
            };
            let label = point.map_or(tree.node(child).get("N"), on_point).unwrap();
            let value = Value::of_figure(label).unwrap();
            let (plies, next) = (value.plies().unwrap(), played(position, point));
            assert_eq!(matches!(value, Value::Win(_)), is_attack);
            let verdict = if plies == 1 { Verdict::Wins } else { Verdict::Legal };
            assert!(point.is_none_or(|it| position.judge(it) == Ok(verdict)));
            self.moves += 1;
            match self.follow(tree, child, &next, !is_attack) {
                Some(rest) => assert_eq!(plies, rest + 1),
                None if !is_attack => self.look_up(tree, tree.node(child).get("C").unwrap(), &next),
                None if plies == 3 => {
                    let passed = played(&next, None);
                    assert!(passed.points().any(|it| passed.judge(it) == Ok(Verdict::Wins)));
                }
                None => self.untold = self.untold.max(plies),
            }
            plies
        });
        distances.max()
    }

    fn look_up(&mut self, tree: &GameTree, remark: &str, position: &Position) {
        self.references += 1;
        let (line, how) =
            remark.strip_prefix("Shisan: this line goes on at ").unwrap().split_once(" (").unwrap();
        let (mut id, mut there) = (0, Position::new(position.rule(), 15).unwrap());
        for word in line.split(' ') {
            let point = word.parse().ok().map(|it| Rows::Bottom.turn(it, 15));
            id = browse::children(tree, id).find(|&it| point_of(tree, it) == point).unwrap();
            there = played(&there, point);
        }
        let images = &Symmetry::ALL[..if how.contains("turned") { 8 } else { 1 }];
        assert!(images.iter().any(|it| drawn(&it.image(&there)) == drawn(position)), "{remark}");
        assert!(tree.node(id).subtree_length > 1, "{remark}");
    }
}

fn converted(folder: &Folder, rule: Rule) -> Walk {
    folder.run("convert proof.sgf proof.lib --tree --force");
    Walk::of(fs::read(folder.path("proof.lib")).unwrap(), rule)
}

fn sample(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).unwrap()
}

#[test]
fn a_proof_of_either_version_becomes_a_library_whose_lines_all_reach_the_five() {
    let folder = Folder::new();
    for (name, rule) in [("proof-v1.sgf", Rule::Renju), ("proof-v2.sgf", Rule::Freestyle)] {
        folder.write("proof.sgf", sample(name));
        let walk = converted(&folder, rule);
        assert!(walk.references == 0 && walk.untold <= 1 && walk.moves > 8, "{walk:?}");
    }
    folder.run("book import proof.lib --rule freestyle --book a.db");
    assert_has(
        &folder.run("book check --nodes 200000 --threads 1 --book a.db"),
        " proved, 0 wrong, 0 undecided",
    );
}

#[test]
fn a_deep_proof_that_is_too_large_refers_to_its_own_lines_and_then_cuts_them_short() {
    let folder = Folder::new();
    folder.run("solve h8h9i9g10 --rule renju --deep --threads 1 --proof proof.sgf");
    let within = |max_moves: u64| {
        let (games, file) =
            (ProofTree::default(), fs::File::open(folder.path("proof.sgf")).unwrap());
        let keep = |game| {
            games.add(&game);
            Ok(game)
        };
        let theorem = ProofFile::open(file).unwrap().verify(keep).unwrap();
        let (tree, note) = games.finish(max_moves).unwrap();
        let (library, _) = Output::Lib.write_tree(&tree, Default::default(), None).unwrap();
        let walk = Walk::of(library, Rule::Renju);
        assert!(theorem.lemmas.len() > 1 && theorem.plies == Some(walk.plies), "{walk:?}");
        assert!(walk.moves <= max_moves + 1, "{walk:?}");
        (walk, note.unwrap_or_default())
    };
    let whole = converted(&folder, Rule::Renju);
    assert!(whole.untold <= 1, "{whole:?}");
    let (once, note) = within(whole.moves - 1);
    assert!(once.references > 0, "{once:?}");
    assert_has(&note, "each position is written once");
    let (short, note) = within(once.moves / 10);
    assert!(short.untold > 3, "{short:?}");
    assert_has(&note, &format!("a line ends at a move that wins within {} plies", short.untold));
}

#[test]
fn a_proof_that_does_not_hold_or_does_not_fit_makes_no_library() {
    let folder = Folder::new();
    folder.write("proof.sgf", sample("proof-v1.sgf").replacen("(;W[hj];B[mj])", "", 1));
    assert_has(&folder.fail("convert proof.sgf proof.lib --tree"), "proof.sgf proves nothing");
    folder.run("solve c5a1d5i1e5a9 --size 9 --proof small.sgf");
    assert_has(&folder.fail("convert small.sgf proof.lib --tree"), "a library's size is 15, not 9");
    assert!(!folder.path("proof.lib").exists());
}

#[test]
fn the_stones_at_the_start_are_played_in_an_order_that_does_not_end_the_game() {
    let folder = Folder::new();
    folder.run("solve j8a1h8o1i8a15h6o15i7a8 --rule renju --proof proof.sgf");
    converted(&folder, Rule::Renju);
    folder
        .run("solve e8a1f8o1g8a15i8o15j8a8h8o8c3a12c4o12c5o4 --rule exact-five --proof proof.sgf");
    converted(&folder, Rule::ExactFive);
}
