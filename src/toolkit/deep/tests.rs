use ahash::AHashMap;
use fastrand::Rng;

use super::{threat_solver::ThreatSolver, threat_tree::ThreatTree, *};
use crate::{
    engine::api::{Answer, Solver},
    game::{self, CanonicalKey, Colour, Rule, parse_points},
    proof::{Proof, ProofFile, ProofStep, ProofVersion, ProvedWin, Subproof, verify_proof},
    testing::{after, can_make_five, forces_win, random_position, with_mover},
};

/// The proof of a win has been verified.
pub(super) fn solved(position: &Position) -> (DeepAnswer, Option<ProvedWin>) {
    let (question, proof) = (&Question::default(), Some(Rows::Top));
    let task = DeepQuestion {
        position,
        question,
        threads: 1,
        memory: 1 << 30,
        book: None,
        proof,
        share: &|_| true,
    };
    let DeepSolution { verdict, proof, .. } = solve(&task, &Stop::new(), |_| {}).unwrap();
    let win = proof.map(|proof| {
        let mut text = Vec::new();
        proof.write_to(&mut text).unwrap();
        let theorem = ProofFile::open(&text[..]).unwrap().verify(Ok).unwrap();
        assert_eq!(theorem.covers_passes, (position.rule() == Rule::Renju).then_some(true));
        theorem.win
    });
    (verdict, win)
}

/// By trying everything, with the referee alone.
fn is_won(position: &Position, known: &mut AHashMap<CanonicalKey, bool>) -> bool {
    let key = CanonicalKey::of(position).0;
    known.get(&key).copied().unwrap_or_else(|| {
        let wins = |point| {
            let passed = with_mover(&after(position, point), position.to_move());
            forces_win(position, point, |next| is_won(next, known))
                && (position.rule() != Rule::Renju || is_won(&passed, known))
        };
        let is_won = can_make_five(position) || position.empty_points().any(wins);
        known.insert(key, is_won);
        is_won
    })
}

/// A small board with eight empty points, on three lines that hold only the mover's stones.
fn endgame(rng: &mut Rng, rule: Rule) -> Position {
    loop {
        let (mut position, mover) =
            (Position::new(rule, 6).unwrap(), rng.choice(Colour::BOTH).unwrap());
        let crossing = Point::new(rng.u8(..6), rng.u8(..6));
        let mut points = Vec::from_iter(position.points());
        rng.shuffle(&mut points);
        let is_crossed = |it: &Point| it.x == crossing.x || it.y == crossing.y || it.x == it.y;
        let (crossed, others): (Vec<_>, Vec<_>) = points.into_iter().partition(is_crossed);
        others
            .iter()
            .for_each(|&it| position.place(it, rng.choice(Colour::BOTH).unwrap()).unwrap());
        crossed[8..].iter().for_each(|&it| position.place(it, mover).unwrap());
        let is_calm = |colour| !can_make_five(&with_mover(&position, colour));
        if position.five().is_none() && Colour::BOTH.into_iter().all(is_calm) {
            return with_mover(&position, mover);
        }
    }
}

#[test]
fn small_boards_get_the_answer_of_brute_force() {
    let (mut rng, mut counts) = (Rng::with_seed(1), [0; 2]);
    for rule in Rule::ALL.repeat(10) {
        let position = endgame(&mut rng, rule);
        let (is_win, (verdict, win)) = (is_won(&position, &mut AHashMap::new()), solved(&position));
        assert_eq!(
            (verdict == DeepAnswer::NoWin, win.is_some()),
            (!is_win, is_win),
            "{position:?}"
        );
        counts[usize::from(is_win)] += 1;
    }
    assert!(counts.iter().all(|&count| count >= 8), "{counts:?}");
}

fn check(position: &Position, steps: Vec<ProofStep>) -> Result<(), String> {
    let text = Proof::new(ProofVersion::Lemmas, position, steps).to_sgf().unwrap();
    verify_proof(text.as_bytes()).map(drop).map_err(|error| format!("{error} in {text}"))
}

/// A new stone may make a foul of a listed defence, which only helps the attacker. `position` is
/// the one after the branch's first step.
fn without_fouls(position: &Position, branch: Subproof, attacker: Colour) -> Vec<ProofStep> {
    let mut steps = vec![branch.0[0]];
    for next in branch.next() {
        let position = match next.point().map(|point| (point, position.judge(point).unwrap())) {
            Some((_, game::Verdict::Forbidden(_))) if position.to_move() != attacker => continue,
            Some((point, _)) => after(position, point),
            None => with_mover(position, attacker),
        };
        steps.extend(without_fouls(&position, next, attacker));
    }
    steps[0].length = steps.len() as u32;
    steps
}

fn as_lemma(steps: &[ProofStep]) -> Vec<ProofStep> {
    let start = ProofStep { length: 1 + steps.len() as u32, ..ProofStep::new(None) };
    [&[start], steps].concat()
}

/// A random position with the mover's win by threats, if it has a quick one.
fn won_position(
    rng: &mut Rng,
    solver: &mut ThreatSolver,
    rule: Rule,
) -> Option<(Position, ThreatTree)> {
    let position = random_position(rng, rule, 11, 20);
    let is_live = |&point: &Point| position.colour_at(point).is_some();
    let tree =
        position.occupied().iter().all(is_live).then(|| solver.threat_tree(&position, None, 500));
    Some((position, tree??))
}

/// What a zone claims: with the stone on the board, the verifier takes the same steps.
#[test]
fn a_win_holds_after_each_move_outside_its_zone() {
    let (mut rng, stop) = (Rng::with_seed(2), Stop::new());
    let mut solver = ThreatSolver::new(&stop);
    let (mut with_passes, mut replayed) = (0, 0);
    for rule in Rule::ALL.repeat(150) {
        let Some((position, ThreatTree { steps, zone, .. })) =
            won_position(&mut rng, &mut solver, rule)
        else {
            continue;
        };
        with_passes += usize::from(steps.iter().any(|step| step.point.is_none()));
        let steps = as_lemma(&steps);
        assert_eq!(check(&position, steps.clone()), Ok(()));

        let passed = with_mover(&position, !position.to_move());
        let is_idle = |&point: &Point| {
            !zone.inner().contains(point) && passed.judge(point) == Ok(game::Verdict::Legal)
        };
        for point in passed.empty_points().filter(is_idle) {
            let position = after(&passed, point);
            let steps = without_fouls(&position, Subproof(&steps), position.to_move());
            assert_eq!(check(&position, steps), Ok(()), "with {point}");
            replayed += 1;
        }
    }
    assert!(with_passes >= 20 && replayed >= 5000, "{with_passes} and {replayed}");
}

#[test]
fn a_simulation_mends_its_model_or_fails_but_gives_no_false_win() {
    let (mut rng, stop) = (Rng::with_seed(5), Stop::new());
    let mut solver = ThreatSolver::new(&stop);
    let (mut mended, mut failed) = (0, 0);
    for rule in Rule::ALL.repeat(150) {
        let Some((position, model)) = won_position(&mut rng, &mut solver, rule) else { continue };
        let passed = with_mover(&position, !position.to_move());
        let is_legal = |&point: &Point| passed.judge(point) == Ok(game::Verdict::Legal);
        for point in model.zone.inner().iter().take(40).filter(is_legal) {
            let position = after(&passed, point);
            let Some(tree) = solver.simulate(&position, &model.steps) else {
                failed += 1;
                continue;
            };
            assert_eq!(check(&position, as_lemma(&tree.steps)), Ok(()));
            mended += usize::from(tree.steps != model.steps);
        }
    }
    assert!(mended >= 100 && failed >= 100, "{mended} and {failed}");
}

#[test]
fn a_quiet_win_is_proved_under_every_rule() {
    for rule in Rule::ALL {
        let mut position = Position::new(rule, 15).unwrap();
        position.play_all(&parse_points("h8a1i8o1").unwrap()).unwrap();
        let by_threats = Solver::new(1, None).unwrap().solve(
            &position,
            &Question::default(),
            &Stop::new(),
            |_| {},
        );
        assert_eq!(by_threats.unwrap().answer, Answer::NoWin);
        let (DeepAnswer::Win { line, .. }, Some(win)) = solved(&position) else { panic!("{rule}") };
        assert_eq!(line[0], win.first);
    }
}
