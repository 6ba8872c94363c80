//! Random imports, edits and deletions against a plain model, and the round trip of what they leave.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use shisan::{
    Colour, Point, Position, ReadOptions, Rule,
    internals::{
        Symmetry,
        formats::{parse_tree, properties::letters},
    },
    toolkit::{
        book::{Book, Claim, Entry, Outcome, Value},
        files::Output,
    },
};

use crate::{Folder, after};

const FIGURES: [&str; 6] = ["W7", "L8", "W*", "D*", "53%", "7%"];
const LABELS: [&str; 6] = ["A", "定石", "a:b]", "W7", "'53%", "'"];
const COMMENTS: [&str; 6] = [
    "",
    "two\nlines\n",
    "\n[a] \\ 根",
    "Shisan: value W7",
    "x\n'Shisan: this line goes on at h8",
    "Shisan: value unknown",
];

/// The least image of a board, with the side to move.
type Class = (bool, Vec<(Point, bool)>);

#[derive(Default)]
struct Node {
    /// Any position of its class.
    sample: Option<Position>,
    next: BTreeSet<Class>,
    claim: Claim,
    /// By their points in the least image.
    labels: BTreeMap<Point, String>,
    comment: String,
}

#[derive(Default)]
struct Model(BTreeMap<Class, Node>);

fn least(position: &Position) -> (Class, Symmetry) {
    let image = |symmetry: Symmetry| {
        let stone = |&it| (symmetry.apply(it, 15), position.colour_at(it) == Some(Colour::Black));
        let stones = BTreeSet::from_iter(position.occupied().iter().map(stone));
        ((position.to_move() == Colour::Black, Vec::from_iter(stones)), symmetry)
    };
    Symmetry::ALL.map(image).into_iter().min_by(|a, b| a.0.cmp(&b.0)).unwrap()
}

pub fn next(position: &Position, point: Option<Point>) -> Position {
    let mut next = position.clone();
    point.inspect(|&it| next.place(it, position.to_move()).unwrap());
    next.set_to_move(!position.to_move());
    next
}

/// So few that most lines transpose into each other, or into each other's images.
fn free_points(position: &Position) -> Vec<Point> {
    let points = shisan::parse_points("h8i8h9i9g8j9").unwrap().into_iter();
    points.filter(|&it| position.colour_at(it).is_none()).collect()
}

/// In a symmetrical position, which image of its point a label is on depends on the caller.
fn label_point(position: &Position, random: &mut Rng) -> Option<Point> {
    random.choice(free_points(position)).filter(|_| Symmetry::of(position).len() == 1)
}

fn claim_of(figure: &str) -> Claim {
    Value::of_figure(figure).unwrap().after().into()
}

impl Model {
    fn node(&mut self, position: &Position) -> &mut Node {
        let node = self.0.entry(least(position).0).or_default();
        node.sample.get_or_insert(position.clone());
        node
    }

    fn play(&mut self, position: &Position, point: Option<Point>) -> Position {
        let next = next(position, point);
        self.node(position).next.insert(least(&next).0);
        self.node(&next);
        next
    }

    fn store_line(&mut self, position: &Position) -> &mut Node {
        position.occupied().iter().fold(after(""), |before, &it| self.play(&before, Some(it)));
        self.node(position)
    }

    /// Makes a file, takes it in, and counts the values and labels that differ.
    fn import(&mut self, random: &mut Rng) -> (String, usize) {
        let (mut text, mut conflicts) = (String::from("(;RU[0]"), 0);
        let (mut claims, mut labels) = (BTreeMap::new(), BTreeMap::new());
        for _ in 0..random.usize(1..6) {
            let mut position = after("");
            text += "(";
            for _ in 0..random.usize(1..6) {
                let point = random.choice(free_points(&position)).filter(|_| random.u8(..6) > 0);
                let colour = if position.to_move() == Colour::Black { "B" } else { "W" };
                text += &format!(";{colour}[{}]", point.map(letters).unwrap_or_default());
                position = self.play(&position, point);
                if random.u8(..4) == 0 {
                    let (word, node) =
                        (random.choice(["a", "b", "c"]).unwrap(), self.node(&position));
                    text += &format!("C[{word}]");
                    if !node.comment.lines().any(|line| line == word) {
                        node.comment
                            .extend([if node.comment.is_empty() { "" } else { "\n" }, word]);
                    }
                }
                let Some(point) = label_point(&position, random) else { continue };
                let (class, symmetry) = least(&position);
                let label = random.choice([&FIGURES[..], &["A", "B"]].concat()).unwrap();
                text += &format!("LB[{}:{label}]", letters(point));
                let at = symmetry.apply(point, 15);
                let first = if FIGURES.contains(&label) {
                    let own = &mut self.node(&position).labels;
                    if own.get(&at).is_some_and(|it| it == "W7") {
                        conflicts += usize::from(own.remove(&at).unwrap() != label);
                    }
                    claims.entry(least(&self.play(&position, Some(point))).0).or_insert(label)
                } else {
                    labels.entry((class, at)).or_insert(label)
                };
                let only_tells_distance = matches!([*first, label], ["W*", "W7"] | ["W7", "W*"]);
                conflicts += usize::from(*first != label && !only_tells_distance);
                if only_tells_distance {
                    *first = "W7";
                }
            }
            text += ")";
        }
        for (class, figure) in claims {
            let old = &mut self.0.get_mut(&class).unwrap().claim;
            if figure == "W7" && *old == claim_of("W*") {
                *old = claim_of(figure);
            } else if old
                .value()
                .is_none_or(|it| !it.before().figure().eq_ignore_ascii_case(figure))
                && !(figure == "W*" && old.result == claim_of(figure).result)
            {
                conflicts +=
                    usize::from(std::mem::replace(old, claim_of(figure)) != Claim::default());
            }
        }
        for ((class, at), label) in labels {
            let old = self.0.get_mut(&class).unwrap().labels.insert(at, label.into());
            conflicts += usize::from(old.is_some_and(|old| old != label));
        }
        (text + ")", conflicts)
    }

    fn forget(&mut self, position: &Position) {
        let class = least(position).0;
        match self.0.remove(&class).filter(|node| !node.next.is_empty()) {
            Some(Node { sample, next, .. }) => {
                _ = self.0.insert(class, Node { sample, next, ..Node::default() })
            }
            None => self.0.values_mut().for_each(|node| _ = node.next.remove(&class)),
        }
    }

    /// Cuts the moves, and then keeps just what the empty board still reaches.
    fn prune(
        &mut self,
        start: &Position,
        is_unwanted: fn(Option<Value>) -> bool,
        is_recursive: bool,
    ) {
        let is_cut = |node: &Node| is_unwanted(node.claim.value().map(Value::before));
        let unwanted =
            BTreeSet::from_iter(self.0.iter().filter(|it| is_cut(it.1)).map(|it| it.0.clone()));
        let shown = start.points().filter(|&it| start.colour_at(it).is_none());
        let shown =
            shown.map(|it| least(&next(start, Some(it))).0).filter(|it| !unwanted.contains(it));
        let mut sifted = Vec::from_iter(shown.filter(|it| is_recursive && self.0.contains_key(it)));
        sifted.push(least(start).0);
        self.walk(sifted, |node| {
            node.next.retain(|it| !unwanted.contains(it));
            is_recursive
        });
        let reached = self.walk(vec![least(&after("")).0], |_| true);
        self.0.retain(|class, _| reached.contains(class));
    }

    fn walk(
        &mut self,
        mut due: Vec<Class>,
        goes_on: impl Fn(&mut Node) -> bool,
    ) -> BTreeSet<Class> {
        let mut seen = BTreeSet::new();
        while let Some(class) = due.pop() {
            if let Some(node) = self.0.get_mut(&class).filter(|_| seen.insert(class))
                && goes_on(node)
            {
                due.extend(node.next.iter().cloned());
            }
        }
        seen
    }

    fn assert_equals(&self, book: &Book, context: &str) {
        assert_eq!(book.count().unwrap(), self.0.len() as u64, "{context}");
        for node in self.0.values() {
            let position = node.sample.as_ref().unwrap();
            let Entry { moves, claim, labels, comment, .. } =
                book.entry(position).unwrap().expect(context);
            let classes =
                BTreeSet::from_iter(moves.into_iter().map(|it| least(&next(position, it)).0));
            let symmetry = least(position).1;
            let labels =
                BTreeMap::from_iter(labels.into_iter().map(|it| (symmetry.apply(it.0, 15), it.1)));
            assert_eq!(
                (&classes, claim, &labels, &comment),
                (&node.next, node.claim, &node.labels, &node.comment),
                "{context}, after {:?}",
                position.occupied()
            );
        }
    }
}

fn change_both(book: &Book, model: &mut Model, random: &mut Rng) {
    let mut position = after("");
    for _ in 0..random.usize(..4) {
        position = next(&position, random.choice(free_points(&position)));
    }
    match random.u8(..10) {
        0..4 => {
            let ((text, expected), mut count) = (model.import(random), 0);
            let tree = parse_tree(text.clone().into(), Default::default()).unwrap();
            let imported = book.import(
                &tree,
                Default::default(),
                || {},
                |conflict| {
                    count += usize::from(conflict.outcome != Outcome::CommentsJoined);
                },
            );
            assert_eq!((imported.unwrap().is_whole(), count), (true, expected), "{text}");
        }
        4 => {
            let comment = random.choice(COMMENTS).unwrap();
            book.set_comment(&position, comment).unwrap();
            model.store_line(&position).comment = comment.into();
        }
        5 => {
            let Some(point) = label_point(&position, random) else { return };
            let (label, at) = (random.choice(LABELS).unwrap(), least(&position).1.apply(point, 15));
            book.set_label(&position, point, label).unwrap();
            model.store_line(&position).labels.insert(at, label.into());
        }
        6 => {
            let result = random.choice([None, Some(Value::Win(None)), Some(Value::Draw)]).unwrap();
            let score = random.choice([None, Some(201), Some(29_990)]).unwrap();
            let claim =
                Claim { result, score, depth: random.bool().then_some(9), ..Claim::default() };
            book.set_claim(&position, |old, _| *old = claim).unwrap();
            model.store_line(&position).claim = claim;
        }
        7 => {
            book.forget(&position).unwrap();
            model.forget(&position);
        }
        _ => {
            let filters: [fn(Option<Value>) -> bool; 3] =
                [|_| true, |it| it.is_none(), |it| it.is_some_and(Value::is_decided)];
            let (filter, is_recursive) = (random.choice(filters).unwrap(), random.bool());
            if is_recursive {
                // Passes could lead back to the start, and cut its only line from the empty board.
                book.set_claim(&position, |_, _| {}).unwrap();
                model.store_line(&position);
            }
            book.prune(&position, filter, is_recursive).unwrap();
            model.prune(&position, filter, is_recursive);
        }
    }
}

#[test]
fn after_random_changes_a_book_equals_its_model_and_so_does_its_export() {
    let mut transposing = 0;
    for seed in 0..30 {
        let (folder, mut random) = (Folder::new(), Rng::with_seed(seed));
        let (book, mut model) = (folder.book("a.db"), Model::default());
        for step in 0..40 {
            change_both(&book, &mut model, &mut random);
            model.assert_equals(&book, &format!("seed {seed}, step {step}"));
        }
        book.set_comment(&after(""), "root").unwrap();
        model.node(&after("")).comment = "root".into();
        for name in ["a.sgf", "a.lib"] {
            let (tree, format) =
                (book.export(&after(""), |_| Ok(())).unwrap().0, Output::of(name.as_ref()));
            let (bytes, _) = format.unwrap().write_tree(&tree, Default::default(), None).unwrap();
            transposing += usize::from(String::from_utf8_lossy(&bytes).contains("goes on at h"));
            let mut options = ReadOptions::default();
            options.rule = Some(Rule::Freestyle);
            let (tree, copy) =
                (parse_tree(bytes, options).unwrap(), folder.book(&format!("{name}.db")));
            for target in [&copy, &copy, &book] {
                let imported =
                    target.import(&tree, options, || {}, |it| panic!("seed {seed}: {it}"));
                assert!(imported.unwrap().is_whole());
                model.assert_equals(target, &format!("seed {seed}, {name}"));
            }
        }
    }
    assert!(transposing > 20, "{transposing}");
}
