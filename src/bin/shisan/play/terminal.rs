//! Play on the whole terminal, with keys and the mouse.

use std::{
    io::{self, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::Result;
use crossterm::{
    cursor,
    event::{
        self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
    },
    execute, queue,
    style::{Print, Stylize},
    terminal::{self, Clear, ClearType},
};
use shisan::{
    Point,
    internals::{OpeningRule, Rows, Step},
};

use super::{
    screen::{self, Look},
    session::PlaySession,
};

/// How often to look for the engine's answer.
const TICK: Duration = Duration::from_millis(30);
/// Commands that can be clicked, row by row.
const MENU: [&[&str]; 4] = [
    &["undo", "hint", "new", "swap"],
    &["redo", "review", "resign", "opening"],
    &["rule", "level", "two", "crosses"],
    &["save", "load", "help", "quit"],
];
/// Larger numbers of offers are typed.
const MAX_NUMBERS_SHOWN: u8 = 8;
const MENU_TOP: u16 = 3;
const MENU_PITCH: u16 = 7;
const PANEL_GAP: u16 = 2;
const PANEL_WIDTH: u16 = 4 * MENU_PITCH;
const MIN_ROWS: u16 = 18;
const PROMPT: &str = "Click, use the arrows and Enter, or type h8 or a command";

struct Terminal<'a> {
    session: &'a mut PlaySession,
    colour: bool,
    cursor: Point,
    typed: String,
}

/// Gives the terminal back when it is dropped.
struct RawMode;

impl RawMode {
    fn begin() -> io::Result<Self> {
        // A panic's message must land on the ordinary screen.
        let report = std::panic::take_hook();
        let owner = std::thread::current().id();
        std::panic::set_hook(Box::new(move |panic| {
            if std::thread::current().id() == owner {
                drop(Self);
            }
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        let takeover = Self;
        execute!(io::stdout(), terminal::EnterAlternateScreen, event::EnableMouseCapture)?;
        Ok(takeover)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        // If the terminal is gone, there is nothing to restore.
        let _ = execute!(
            io::stdout(),
            event::DisableMouseCapture,
            terminal::LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}

pub fn run(session: &mut PlaySession) -> Result<()> {
    let signalled = Arc::new(AtomicBool::new(false));
    let flag = signalled.clone();
    ctrlc::set_handler(move || {
        flag.store(true, Relaxed);
        // Once the terminal has been closed, polling it never returns, and the flag goes unseen.
        std::thread::sleep(Duration::from_secs(1));
        drop(RawMode);
        std::process::exit(1);
    })?;
    let _takeover = RawMode::begin()?;
    let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut terminal =
        Terminal { cursor: session.variant().centre(), session, colour, typed: String::new() };
    terminal.draw()?;
    while !terminal.session.over && !signalled.load(Relaxed) {
        let handled = event::poll(TICK)? && terminal.handle(event::read()?);
        if terminal.session.think(false)? || handled {
            terminal.draw()?;
        }
    }
    Ok(())
}

impl Terminal<'_> {
    /// Says whether the screen may have changed.
    fn handle(&mut self, event: Event) -> bool {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(key),
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                self.click(mouse.column, mouse.row)
            }
            Event::Resize(..) => {}
            _ => return false,
        }
        if self.session.variant().point(self.cursor.x.into(), self.cursor.y.into()).is_none() {
            self.cursor = self.session.variant().centre();
        }
        true
    }

    fn press(&mut self, key: KeyEvent) {
        match key.code {
            KeyCode::Char('c' | 'd') if key.modifiers == KeyModifiers::CONTROL => {
                self.session.enter("quit")
            }
            KeyCode::Left => self.shift(-1, 0),
            KeyCode::Right => self.shift(1, 0),
            KeyCode::Up => self.shift(0, -1),
            KeyCode::Down => self.shift(0, 1),
            KeyCode::Enter | KeyCode::Char(' ') if self.typed.is_empty() => {
                self.session.enter(&self.cursor.to_string())
            }
            KeyCode::Enter => self.session.enter(&std::mem::take(&mut self.typed)),
            KeyCode::Backspace => _ = self.typed.pop(),
            KeyCode::Esc => self.typed.clear(),
            KeyCode::Char(letter) if key.modifiers != KeyModifiers::CONTROL => {
                self.typed.push(letter)
            }
            _ => {}
        }
    }

    fn shift(&mut self, dx: i64, dy: i64) {
        let dy = if self.session.rows == Rows::Top { dy } else { -dy };
        let moved = self
            .session
            .variant()
            .point(i64::from(self.cursor.x) + dx, i64::from(self.cursor.y) + dy);
        self.cursor = moved.unwrap_or(self.cursor);
    }

    fn click(&mut self, column: u16, row: u16) {
        let panel = self.panel_column();
        let word = || {
            let words = self.menu().into_iter().nth(row.checked_sub(MENU_TOP)?.into())?;
            words.into_iter().nth((column.checked_sub(panel)? / MENU_PITCH).into())
        };
        if let Some(point) = screen::point_at(self.session, column, row) {
            self.cursor = point;
            self.session.enter(&point.to_string());
        } else if let Some(word) = word() {
            self.session.enter(&word);
        }
    }

    /// The rows of commands, and then those of the answers that the opening rule allows now.
    fn menu(&self) -> Vec<Vec<String>> {
        let (game, owned) = (&self.session.human_game.game, |words: &[&str]| {
            Vec::from_iter(words.iter().map(|&it| it.to_owned()))
        });
        let most = game.opening().map_or(0, OpeningRule::most_offers).min(MAX_NUMBERS_SHOWN);
        let answers = match game.step() {
            _ if self.session.human_game.is_engines_turn() || game.is_over() => Vec::new(),
            Step::Choose => owned(&["swap", "stay"]),
            Step::ChooseOrAdd => owned(&["swap", "stay", "add"]),
            Step::ChooseOrOffer => owned(&["swap", "stay", "offer"]),
            Step::Announce => (1..=most).map(|count| count.to_string()).collect(),
            Step::Move if game.opening().is_some() => owned(&["pass"]),
            _ => Vec::new(),
        };
        MENU.map(owned)
            .into_iter()
            .chain(answers.chunks(MENU[0].len()).map(<[_]>::to_vec))
            .collect()
    }

    fn panel_column(&self) -> u16 {
        screen::board_width(self.session.variant().size) + PANEL_GAP
    }

    /// Overwrites the screen in one write, without clearing it first, so that nothing flickers.
    fn draw(&self) -> io::Result<()> {
        let (columns, rows) = terminal::size()?;
        let board =
            screen::board(self.session, Look { colour: self.colour, cursor: Some(self.cursor) });
        let needed = (self.panel_column() + PANEL_WIDTH + 1, MIN_ROWS.max(board.len() as u16 + 1));
        let mut frame = Vec::new();
        if columns < needed.0 || rows < needed.1 {
            let advice =
                format!("Make the window at least {}x{}, or press Ctrl-C.", needed.0, needed.1);
            queue!(frame, Clear(ClearType::All), cursor::MoveTo(0, 0), Print(advice))?;
        } else {
            let panel = self.panel(usize::from(columns - self.panel_column() - 1).min(60));
            for row in 0..rows - 1 {
                queue!(frame, cursor::MoveTo(0, row))?;
                board
                    .get(usize::from(row))
                    .into_iter()
                    .flatten()
                    .try_for_each(|piece| queue!(frame, Print(piece)))?;
                queue!(
                    frame,
                    Clear(ClearType::UntilNewLine),
                    cursor::MoveTo(self.panel_column(), row)
                )?;
                panel
                    .get(usize::from(row))
                    .into_iter()
                    .try_for_each(|line| queue!(frame, Print(line)))?;
            }
            self.draw_prompt(&mut frame, rows - 1, usize::from(columns) - 3)?;
        }
        io::stdout().write_all(&frame)?;
        io::stdout().flush()
    }

    fn draw_prompt(&self, frame: &mut Vec<u8>, row: u16, room: usize) -> io::Result<()> {
        let hidden = self.typed.chars().count().saturating_sub(room);
        let typed: String = self.typed.chars().skip(hidden).collect();
        queue!(
            frame,
            cursor::MoveTo(0, row),
            Print("> "),
            Print(typed),
            Clear(ClearType::UntilNewLine)
        )?;
        if self.typed.is_empty() && room >= PROMPT.len() {
            let prompt = if self.colour { PROMPT.dim() } else { PROMPT.stylize() };
            queue!(frame, Print(prompt), cursor::MoveTo(2, row))?;
        }
        Ok(())
    }

    fn panel(&self, width: usize) -> Vec<String> {
        let session = &*self.session;
        let wrapped = |text: &str| {
            let text = text.replace(char::is_control, "?");
            Vec::from_iter(textwrap::wrap(&text, width).into_iter().map(String::from))
        };
        let mut lines = vec![
            screen::title(session),
            format!("Move {}", session.human_game.game.game().moves().len())
                + &screen::opening_rule(session).map_or(String::new(), |rule| format!(", {rule}")),
            screen::opening_name(session).unwrap_or_default(),
        ];
        let pitch = usize::from(MENU_PITCH);
        lines.extend(
            self.menu()
                .iter()
                .map(|words| words.iter().map(|word| format!("{word:pitch$}")).collect()),
        );
        lines.push(String::new());
        let emphasised = |line: String| if self.colour { line.bold().to_string() } else { line };
        lines.extend(wrapped(&session.status()).into_iter().map(emphasised));
        lines.push(String::new());
        lines.extend(session.notes.iter().flat_map(|note| wrapped(note)));
        lines
    }
}
