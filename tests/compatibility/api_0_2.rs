//! Every public item that release 0.2 added, used with the types that it had.

use std::{path::Path, time::Duration};

use shisan::{
    Colour, Encoding, Engine, Error, FileError, Format, Foul, Game, GameFile, Limits, Move,
    Outcome, Point, Position, ProvedWin, ReadOptions, Rule, Verdict, verify_proof,
};

use crate::api_0_1::{is_copied, is_key, is_plain, is_sent, is_shared};

type Checked = Result<(), Box<dyn std::error::Error + Send + Sync>>;

#[test]
fn the_game_with_its_history() -> Checked {
    let (h8, mut game) = (Point::new(7, 7), Game::new(Rule::Renju, 15_usize)?);
    let pass = Move { colour: Colour::White, point: None::<Point> };
    assert_eq!([game.play(h8)?, game.push(pass)?], [Verdict::Legal; 2]);
    let (start, now): (&Position, &Position) = (game.start(), game.position());
    let (stones, moves): (&[Point], &[Move]) = (now.occupied(), game.moves());
    assert_eq!((start.size(), stones, moves.len()), (15_u8, &[h8][..], 2));
    assert_eq!(start.clone().points().collect::<Vec<Point>>().len(), 225);
    assert_eq!((game.outcome(), game.winning_stones()), (None::<Outcome>, Vec::<Point>::new()));
    assert_eq!(game.undo(), Some(pass));
    is_shared(&Game::starting_at(game.position().clone()));
    is_key(&[pass]);
    is_plain(&[Error::GameOver]);

    let outcomes = [
        Outcome::Five(Colour::Black),
        Outcome::Foul(Foul::Overline),
        Outcome::NoLegalMove,
        Outcome::FullBoard,
    ];
    is_copied(&outcomes);
    assert_eq!(
        outcomes.map(Outcome::winner),
        [Some(Colour::Black), Some(Colour::White), Some(Colour::White), None]
    );
    assert_eq!((Rule::Renju.number(), Rule::from_number(4_u8)), (4_u8, Some(Rule::Renju)));
    assert_eq!(format!("{} {}", Rule::ExactFive, Colour::Black), "Exact Five Black");

    let () = Engine::new().set_varied(true);
    assert_eq!(Limits::default().increment, Duration::ZERO);
    Ok(())
}

#[test]
fn game_files_and_proofs() -> Checked {
    let mut options = ReadOptions::default();
    (options.rule, options.size) = (None::<Rule>, Some(15_u8));
    (options.game, options.variation) = (Some(1_u32), Some(1_u32));
    options.encoding = Some("utf-8".parse::<Encoding>()?);
    is_copied(&[options]);
    is_copied(&[Format::Sgf, Format::Psq, Format::Text]);
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    let mut file = GameFile::read(data.join("release-0.2/game.sgf"), &options)?;
    let notes: &[String] = file.notes();
    assert_eq!((file.fact("PB"), file.is_rule_assumed(), notes.len()), (Some("Ann"), false, 0));
    let () = file.set_fact("PB", "Cy")?;
    let text: String = file.to_text(Format::Sgf)?;
    let game: Game = GameFile::parse(text.as_bytes(), &options)?.game()?;
    is_shared(&GameFile::from(&game));
    assert_eq!((text.contains("PB[Cy]"), game.moves().len()), (true, 11));

    let win = verify_proof(&std::fs::read(data.join("proof-v2.sgf"))?)?;
    is_shared(&win);
    let ProvedWin { position, first, defences, is_rule_assumed, .. } = win;
    assert_eq!(
        (position.judge(first)?, defences > 0_u64, is_rule_assumed),
        (Verdict::Legal, true, false)
    );
    let errors: [FileError; 2] =
        [verify_proof(b"").unwrap_err(), "?".parse::<Encoding>().unwrap_err()];
    is_sent(&errors);
    Ok(())
}
