//! Reads a game file, plays on, writes it in another format, and checks a proof.

use shisan::{Colour, Format, GameFile, Outcome, ReadOptions, verify_proof};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sgf = "(;SZ[15]RU[Renju]PB[Ann];B[hh];W[aa];B[ih];W[ao];B[jh];W[oa];B[kh];W[lh])";
    let file = GameFile::parse(sgf.as_bytes(), &ReadOptions::default())?;
    assert_eq!(file.fact("PB"), Some("Ann"));

    let mut game = file.game()?;
    assert_eq!((game.position().size(), game.moves().len(), game.outcome()), (15, 8, None));
    game.play("g8".parse()?)?;
    assert_eq!(game.outcome(), Some(Outcome::Five(Colour::Black)));
    print!("{}", GameFile::from(&game).to_text(Format::Psq)?);

    let win = verify_proof(b"(;SZ[15]AB[gh][hh][ih]AW[aa][ao][oa];B[jh])")?;
    println!("{} wins with {}", win.position.to_move(), win.first);
    Ok(())
}
