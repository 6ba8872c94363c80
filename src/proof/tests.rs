use fastrand::Rng;

use super::{tree::SEEN, *};
use crate::{
    engine::{
        api::{Answer, Question, Solver},
        search::Stop,
    },
    game::{Colour, Point, Position, Rule, Variant, Verdict},
    toolkit::analysis::proof::{ProofBudget, export},
};

const VERSION_1: &str = include_str!("../../tests/data/proof-v1.sgf");
const VERSION_2: &str = include_str!("../../tests/data/proof-v2.sgf");

fn check(text: &str) -> Result<u64, String> {
    verify_proof(text.as_bytes()).map(|win| win.defences).map_err(|error| error.to_string())
}

/// A game on size 15, with Black's and White's stones as SGF values.
fn game(version: u8, rule: u8, [black, white]: [&str; 2], moves: &str) -> String {
    let values =
        |points: &str| String::from_iter(points.split(' ').map(|point| format!("[{point}]")));
    let (black, white, first) = (values(black), values(white), &moves[1..2]);
    format!("(;PROOF[{version}]RU[{rule}]AB{black}AW{white}PL[{first}]{moves})\n")
}

/// Fails unless `text` holds, or has the `gap` that is expected.
#[track_caller]
fn expect(text: &str, gap: Option<&str>) {
    let error = check(text).err();
    let as_expected =
        error.as_ref().map_or(gap.is_none(), |error| gap.is_some_and(|gap| error.ends_with(gap)));
    assert!(as_expected, "{text}{error:?}");
}

/// Stones in short broken rows, so that threats and fouls abound.
fn random_position(rng: &mut Rng, variant: Variant) -> Position {
    let mut position = variant.empty().unwrap();
    for _ in 0..14 {
        let [x, y] = [(); 2].map(|()| rng.i64(0..variant.size.into()));
        let (dx, dy) = rng.choice([(1, 0), (0, 1), (1, 1), (1, -1)]).unwrap();
        let colour = if rng.bool() { Colour::Black } else { Colour::White };
        for steps in [(); 2].map(|()| rng.i64(0..4)) {
            position.set_to_move(colour);
            let point = variant.point(x + steps * dx, y + steps * dy);
            if let Some(point) = point.filter(|&point| position.judge(point) == Ok(Verdict::Legal))
            {
                position.play(point).unwrap();
            }
        }
    }
    position
}

#[test]
fn every_win_under_every_rule_has_a_proof_that_holds() {
    let (mut rng, stop) = (Rng::with_seed(1), Stop::new());
    let question = Question { nodes: Some(3000), ..Question::default() };
    let (mut by_threats, mut with_references) = (0, 0);
    for &rule in Rule::ALL.repeat(120).iter() {
        let variant = Variant { rule, size: 10 };
        let (position, mut solver) =
            (random_position(&mut rng, variant), Solver::new(1, None).unwrap());
        let solution = solver.solve(&position, &question, &stop, |_| {}).unwrap();
        if !matches!(solution.answer, Answer::Fours | Answer::Threats) {
            continue;
        }
        let mut end = position.clone();
        let verdicts = Vec::from_iter(solution.line.iter().map(|&point| end.play(point).unwrap()));
        assert!(
            matches!(verdicts.split_last(), Some((Verdict::Wins, rest)) if rest.iter().all(|&v| v == Verdict::Legal))
        );
        let text = export(solver, &position, &solution, ProofBudget::to_check(1 << 30), &stop);
        let text = text.unwrap().to_sgf().unwrap();
        assert_eq!(check(&text).err(), None, "{text}");
        by_threats += usize::from(solution.answer == Answer::Threats);
        with_references += usize::from(text.contains(SEEN));
    }
    assert!(by_threats >= 60 && with_references >= 5, "{by_threats} and {with_references}");
}

#[test]
fn a_version_1_proof_holds_until_any_one_branch_is_cut() {
    let proof = || Proof::parse(VERSION_1).unwrap();
    assert_eq!(verify(&proof()).err().map(|error| error.to_string()), None);
    assert_eq!(proof().to_sgf().unwrap(), VERSION_1);
    let whole = proof();
    let mut cuts = 0;
    let end = |step: usize| step + whole.steps[step].length as usize;
    for cut in 1..whole.steps.len() {
        let above = Vec::from_iter((0..cut).filter(|&step| end(step) > cut));
        let (parent, length) = (above[above.len() - 1], whole.steps[cut].length);
        if whole.steps[parent].length == length + 1 {
            continue;
        }
        let mut damaged = proof();
        damaged.steps.drain(cut..end(cut));
        above.iter().for_each(|&step| damaged.steps[step].length -= length);
        let error = verify(&damaged).unwrap_err().to_string();
        let named = whole.steps[cut].point.map_or(String::new(), |point| format!("'s {point}"));
        assert!(error.ends_with(&format!("{named} escapes: it is not listed")), "{error}");
        cuts += 1;
    }
    assert!(cuts >= 10, "{cuts}");
}

#[test]
fn each_way_to_cheat_is_named() {
    let three = ["gh hh ih", "aa oo ao"];
    let two_twos = ["gh hh ii ij", "aa oo ao oa"];
    let both_ends = ";B[ih];W[];B[fh];W[eh];B[jh]";
    for (rule, stones, moves, gap) in [
        (0, three, ";B[jh]", None),
        (0, three, ";B[kh]", Some("after k8, White's j8 escapes: it is not listed")),
        (0, three, ";B[kh];W[jh]", Some("after k8 j8, White's j8 escapes: it has no answer")),
        (0, three, ";B[kh];W[jh]SEEN[]", Some("White's j8 escapes: it was not proved earlier")),
        (0, three, ";B[hh]", Some("at the start, h8 is occupied or off the board")),
        (0, three, ";B[]", Some("at the start, Black passes")),
        (0, three, ";B[jh];B[kh]", Some("line 1: expected a move by White")),
        (0, three, ";B[jh];W[fh]AB[bb]", Some("line 1: stones are set up after the start")),
        (0, ["gh hh ih", "aa ab ac ad"], ";B[jh]", Some("White's a5 escapes: it makes five")),
        (0, ["gh hh ih jh kh", "aa"], ";B[bb]", Some("Black already has five, through g8")),
        (4, two_twos, both_ends, Some("at the start, Black's i8 is a forbidden double three")),
        // The open four comes too late after a counter-four.
        (0, ["gh hh ii ij", "aa ab ac"], both_ends, Some("White's a4 escapes: it is not listed")),
        // An overline does not win, and in Caro a stone at the other end boxes the five in.
        (1, ["eh gh hh ih", "aa"], ";B[jh]", Some("White's k8 escapes: it is not listed")),
        (0, ["gh hh ih", "eh"], ";B[jh]", None),
        (9, ["gh hh ih", "eh"], ";B[jh]", Some("White's k8 escapes: it is not listed")),
        // The block on i8 is a double three, so it is no defence in Renju alone.
        (4, ["gh hh ii ij dm", "fk gj el"], ";W[hi]", None),
        (0, ["gh hh ii ij dm", "fk gj el"], ";W[hi]", Some("Black's i8 escapes: it is not listed")),
    ] {
        expect(&game(1, rule, stones, moves), gap);
    }
    let later = VERSION_1.replace("PROOF[1]", "PROOF[3]");
    assert_eq!(check(&later).unwrap_err(), "it has version \"3\", and this release knows 1 and 2");
}

#[test]
fn what_is_not_checked_is_refused() {
    let sound = "(;RU[0]RE[B+]AB[gh][hh][ii][ij]AW[aa][oa][ao][oo]PL[B];B[ih]\
        (;W[if];B[fh])(;W[ig];B[fh])(;W[ik];B[fh])(;W[];B[ig]))";
    assert_eq!(check(&sound.replace("PL[B]", "PL[B]AP[Viewer]C[mine]TR[hh]")).err(), None);
    let unsound_pass = "the branch of White's pass is not just a win by fours";
    for (old, new, cause) in [
        ("PL[B]", "PL[B]AE[gh][hh][ii][ij]", "stones are taken off the board"),
        ("RE[B+]", "RE[W+]", "the result is \"W+\", but the proof is for Black"),
        ("RE[B+]", "RE[B+]RE[W+]", "RE is given twice"),
        ("PL[B]", "PL[B]HA[2]", "HA is not checked, so a proof must not have it here"),
        ("B[ih]", "B[ih]RU[4]", "RU is not checked, so a proof must not have it here"),
        ("B[ih]", "B[ih]RE[W+]", "RE is not checked, so a proof must not have it here"),
        ("B[ih]", "B[ih]SEEN[]", "SEEN is not checked, so a proof must not have it here"),
        ("B[ig]))", "B[ig])) W[aa]", "is outside the game, and is left out"),
        ("W[if];B[fh]", "W[if];B[fh];W[eh];B[jh];W[bb]", "moves follow the five on j8"),
        ("B[ig]))", "B[ig];W[bb]))", unsound_pass),
        ("B[ig]))", "B[ig])(;W[];B[bb]))", unsound_pass),
        (";W[];B[ig]", ";W[](;B[ig])(;B[bb])", unsound_pass),
    ] {
        let error = check(&sound.replace(old, new)).unwrap_err();
        assert!(error.ends_with(cause), "{new}: {error}");
    }
}

#[test]
fn a_version_2_proof_needs_each_of_its_lemmas_in_any_order() {
    let mut lemmas = Vec::from_iter(VERSION_2.split("(;FF").skip(1).map(|it| format!("(;FF{it}")));
    assert!(lemmas.len() >= 3 && VERSION_2.contains("ZONE[]"));
    expect(VERSION_2, None);
    lemmas[1..].reverse();
    expect(&lemmas.concat().replace('\n', "\r\n").replace("PL[", "C[a \\] (b]PL["), None);
    for at in 1..lemmas.len() {
        let with = |lemma| [&lemmas[..at], &[lemma], &lemmas[at + 1..]].concat().concat();
        expect(&with(String::new()), Some("no lemma proves the position"));
        expect(
            &with(lemmas[at].replace("PROOF[2]", "PROOF[1]").replace("ZONE[]", "")),
            Some("is no lemma"),
        );
        expect(&with(lemmas[at].replace("SZ[15]", "SZ[16]")), Some(""));
    }
    for (text, comment) in
        [VERSION_1, VERSION_2].into_iter().zip(["C[[1] a) b]", "C[see [1] :( c]"])
    {
        expect(&text.replace("PL[", &format!("{comment}PL[")), None);
    }
    expect(&VERSION_2.replace("ZONE[]", ""), Some("escapes: it is not listed"));
    expect(&VERSION_2[..VERSION_2.len() - 3], Some("the file ends before the game's closing )"));
    expect(&format!("{VERSION_1}{VERSION_2}"), Some("games instead of one"));
}

#[test]
fn a_lemma_stands_for_its_mirror_images_under_its_own_rule() {
    let three = ["gh hh ih", "fh aa ab"];
    let cites = game(2, 0, ["gh hh ih gj hj ij", "fh aa"], ";B[jh];W[kh]SEEN[]");
    for (rule, stones, five, gap) in [
        (0, ["gh hh ih jh gj hj ij", "fh aa kh"], ";B[jj]", None),
        (0, ["hg hh hi hj jg jh ji", "hf aa hk"], ";B[jj]", None),
        (
            1,
            ["gh hh ih jh gj hj ij", "fh aa kh"],
            ";B[jj]",
            Some("after j8 k8, no lemma proves the position"),
        ),
        (0, ["gh hh ih jh gj hj ij", "fh kh"], ";B[jj]", Some("no lemma proves the position")),
        (0, ["gh hh ih jh gj hj ij", "fh aa kh"], ";B[bb]", Some("escapes: it is not listed")),
    ] {
        expect(&(cites.clone() + &game(2, rule, stones, five)), gap);
    }
    // Neither a start nor a pass can be put off for ever.
    expect("(;PROOF[2]AB[hh]AW[aa]PL[B]SEEN[])", Some("so a proof must not have it here"));
    expect(&game(2, 0, three, ";B[cc];W[]SEEN[]"), Some("White's b1 escapes: it is not listed"));
}

#[test]
fn a_zone_covers_only_what_cannot_spoil_the_win() {
    let twos = "gh hh ii ij";
    let three = ";B[ih](;W[];B[ig])(;W[if];B[fh])(;W[ig];B[fh])(;W[ik];B[fh])";
    let by_defence = ";B[ih](;W[if]ZONE[];B[fh])(;W[eh];B[ig])(;W[fh];B[ig])(;W[jh];B[ig])";
    let quiet = format!(";B[ij];W[]{three}");
    for (rule, stones, moves, gap) in [
        (0, [twos, "aa oo"], three, None),
        (
            0,
            [twos, "aa oo"],
            &three.replace("(;W[ik];B[fh])", ""),
            Some("White's i11 escapes: it is not listed"),
        ),
        (
            0,
            [twos, "aa oo"],
            &three.replace("(;W[];B[ig])", ""),
            Some("White's b1 escapes: it is not listed"),
        ),
        (
            0,
            [twos, "aa oo"],
            &three.replace(";B[ig]", ";B[bb]"),
            Some("after i8 pass b2, White's b1 escapes: it is not listed"),
        ),
        (
            0,
            [twos, "aa oo"],
            &three.replace(";B[ig]", "(;B[ig])(;B[fh])"),
            Some("Black has more than one move"),
        ),
        (0, [twos, "aa oo"], &three.replace(";B[ig]", ""), Some("no move of Black is given")),
        (
            0,
            [twos, "aa oo"],
            &three.replace("W[if]", "W[hh]"),
            Some("h8 is listed, but is not a legal move"),
        ),
        // A counter-four lies in the zone, however far away.
        (0, [twos, "aa ab ac"], three, Some("White's a4 escapes: it is not listed")),
        (0, [twos, "aa ab ac ad"], three, Some("White's a5 escapes: it makes five")),
        // After a quiet move, so does the three that prepares one.
        (0, ["gh hh ii", "aa ab"], &quiet, Some("White's a3 escapes: it is not listed")),
        (0, ["gh hh ii", "aa"], &quiet, Some("White's i6 escapes: it is not listed")),
        (0, [twos, "aa oo"], by_defence, None),
        (
            1,
            [twos, "aa oo"],
            by_defence,
            Some("i6 has ZONE, which Exact Five allows only for a pass"),
        ),
        (
            0,
            [twos, "aa oo"],
            &three.replace("B[ih]", "B[ih]ZONE[]"),
            Some("so a proof must not have it here"),
        ),
        // In Caro the far end of a five is in its zone.
        (0, ["gh hh ih", "eh"], ";B[jh]", None),
        (9, ["gh hh ih", "eh"], ";B[jh]", Some("White's k8 escapes: it is not listed")),
        // The block on i8 is a double three, so it is no defence in Renju alone.
        (4, ["gh hh ii ij dm", "fk gj el"], ";W[hi]", None),
        (0, ["gh hh ii ij dm", "fk gj el"], ";W[hi]", Some("Black's i8 escapes: it is not listed")),
    ] {
        expect(&game(2, rule, stones, moves), gap);
    }
    expect(&game(1, 0, [twos, "aa oo"], by_defence), Some("so a proof must not have it here"));
}

#[test]
fn a_renju_proof_says_whether_it_covers_passes() {
    let covers =
        |text: &str| ProofFile::open(text.as_bytes()).unwrap().verify(Ok).unwrap().covers_passes;
    let stones = ["gh hh ih", "aa ab"];
    assert_eq!(covers(&game(2, 4, stones, ";B[jh]")), Some(true));
    assert_eq!(covers(&game(2, 0, stones, ";B[jh]")), None);

    // After a move that makes nothing, every point is listed, and then the pass too.
    let points = ('a'..='o').flat_map(|x| ('a'..='o').map(move |y| format!("{x}{y}")));
    let stones = ["gh hh ih gk hk ik", "aa"];
    let is_empty = |point: &String| point != "oo" && !stones.join(" ").contains(point);
    let answer = |point: String| {
        let four = if point.ends_with('h') { "jk" } else { "jh" };
        format!("(;W[{point}];B[{four}])")
    };
    let listed = format!(";B[oo]{}", String::from_iter(points.filter(is_empty).map(answer)));
    let with = |pass: &str| game(2, 4, stones, &format!("{listed}{pass}"));
    let passed = game(2, 4, ["gh hh ih gk hk ik oo", "aa"], ";B[jh]");
    assert_eq!(covers(&with("")), Some(false));
    assert_eq!(covers(&(with("(;W[]SEEN[])") + &passed)), Some(true));
    expect(&with("(;W[]SEEN[])"), Some("after o15 pass, no lemma proves the position"));
    expect(&with("(;W[];B[bb])"), Some("escapes: it is not listed"));
}

#[test]
fn no_stone_outside_its_grounds_changes_a_ruling() {
    let (mut rng, mut rulings) = (Rng::with_seed(2), 0);
    for _ in 0..300 {
        let mut position = random_position(&mut rng, Variant { rule: Rule::Renju, size: 12 });
        position.set_to_move(Colour::Black);
        let is_doubtful = |&point: &Point| {
            position.looks_like_double_three(point) || position.judge(point) != Ok(Verdict::Legal)
        };
        for point in position.empty_points().filter(is_doubtful) {
            let (grounds, mut crowded) = (position.grounds_of_foul(point), position.clone());
            for other in position.empty_points().filter(|other| !grounds.contains(other)) {
                crowded.place(other, rng.choice(Colour::BOTH).unwrap()).unwrap();
            }
            assert_eq!(crowded.judge(point), position.judge(point), "{point} in {position:?}");
            rulings += usize::from(position.looks_like_double_three(point));
        }
    }
    assert!(rulings >= 50, "{rulings}");
}

#[test]
fn a_renju_win_may_end_without_a_five() {
    let text = "(;FF[4]GM[4]SZ[7]RU[Renju]PROOF[2]AB[aa][ba][da][ea][fa][cb][db][gb][ac][bc][ec][fc][cd][dd][gd][ae][be][ee][fe][cf][df][gf][ag][bg][eg][fg]\
        AW[ga][ab][bb][eb][fb][cc][dc][gc][ad][bd][ed][fd][ce][de][ge][af][bf][ef][ff][dg][gg]PL[W];W[cg])";
    let theorem = ProofFile::open(text.as_bytes()).unwrap().verify(Ok).unwrap();
    assert_eq!(theorem.plies, Some(1));
}
