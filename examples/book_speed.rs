//! Times changes and queries in a book of a million searched positions, which it makes if need be.
//!
//! `cargo run --release --example book_speed -- big.db`

use std::{
    env,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use fastrand::Rng;
use shisan::{
    Assessment, Engine, Limits, Point, Position, Report, Rule, Verdict,
    toolkit::book::{Access, Book},
};

const POSITIONS: usize = 1_000_000;
const SAMPLES: u32 = 1000;

/// Makes up searches. Their moves are near the centre, so that many lines transpose.
struct Inventor {
    random: Rng,
    /// Only an engine can make a report at all.
    sample: Report,
}

impl Inventor {
    fn search(&mut self, position: &Position, lines: usize) -> Vec<Report> {
        let near = (5..10).flat_map(|x| (5..10).map(move |y| Point::new(x, y)));
        let legal = near.filter(|&it| position.judge(it) == Ok(Verdict::Legal));
        let (points, mut score) =
            (self.random.choose_multiple(legal, lines), self.random.i32(-100..200));
        let report = |point| {
            let mut report = self.sample.clone();
            score -= self.random.i32(0..40);
            (report.best, report.line) = (point, vec![point]);
            (report.assessment, report.depth) = (Assessment::Estimate(score), 16);
            report
        };
        points.into_iter().map(report).collect()
    }

    /// Half the time it follows the best line, where a change has the furthest to flow.
    fn leaf(&mut self, book: &Book) -> Result<Position> {
        let mut position = Position::new(Rule::Renju, 15)?;
        let follows_best = self.random.bool();
        while let Some(entry) = book.entry(&position)?
            && let Some(any) = self.random.choice(entry.moves).flatten()
        {
            let best = entry.backed_up.and_then(|it| it.line.first().copied());
            position.play(best.filter(|_| follows_best).unwrap_or(any))?;
        }
        Ok(position)
    }

    fn fill(&mut self, book: &Book) -> Result<()> {
        let (mut leaves, mut count) = (vec![Vec::new()], 1);
        while count < POSITIONS {
            let moves: Vec<Point> = leaves.swap_remove(self.random.usize(..leaves.len()));
            let mut position = Position::new(Rule::Renju, 15)?;
            moves.iter().try_for_each(|&it| position.play(it).map(drop))?;
            let reports = self.search(&position, 8);
            for Report { best, .. } in &reports {
                let mut next = position.clone();
                next.play(*best)?;
                if book.entry(&next)?.is_none() {
                    leaves.push([&moves[..], &[*best]].concat());
                    count += 1;
                }
            }
            book.add_search(&position, &reports)?;
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let path = PathBuf::from(env::args_os().nth(1).context("name the book")?);
    let is_new = !path.exists();
    let book = Book::open(&path, Access { may_create: true, patience: Duration::ZERO })?;
    let (mut limits, mut position) = (Limits::default(), Position::new(Rule::Renju, 15)?);
    limits.depth = Some(1);
    position.play(Point::new(7, 7))?;
    let mut inventor =
        Inventor { random: Rng::with_seed(1), sample: Engine::new().search(&position, &limits)? };
    if is_new {
        book.try_write(|| inventor.fill(&book))?.context("the book is in use")?;
    }
    println!("{} positions", book.count()?);

    let mut times = [Duration::ZERO; 4];
    for _ in 0..SAMPLES {
        let leaf = inventor.leaf(&book)?;
        let (reports, mut next) = (inventor.search(&leaf, 3), leaf.clone());
        next.play(reports.first().context("no move is left")?.best)?;
        let jobs: [&dyn Fn() -> Result<()>; 4] = [
            &|| book.add_search(&leaf, &reports),
            &|| book.entry(&leaf).map(drop),
            &|| book.moves(&leaf).map(drop),
            &|| book.forget(&next),
        ];
        for (job, time) in jobs.iter().zip(&mut times) {
            let started = Instant::now();
            job()?;
            *time += started.elapsed();
        }
    }
    for (name, time) in
        ["a search of 3 lines", "a value", "all moves", "a deletion"].iter().zip(times)
    {
        println!("{name}: {:.2?}", time / SAMPLES);
    }
    Ok(())
}
