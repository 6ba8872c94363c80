//! What passes between the arena and the brains, kept in bounded memory.

use std::{
    collections::VecDeque,
    fmt,
    sync::{Arc, Mutex, MutexGuard},
    time::Instant,
};

use crate::platform::text::sanitise;

/// A longer dialogue loses its middle.
const MAX_DIALOGUE_BYTES: usize = 1 << 20;

/// The first and the last lines of a text that threads add to. Its clones share them.
#[derive(Clone)]
pub struct Excerpt(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    head: String,
    head_room: usize,
    left_out: u64,
    tail: VecDeque<String>,
    tail_bytes: usize,
    tail_room: usize,
}

impl Excerpt {
    /// With this many bytes for each end. The very last line is kept whatever its length.
    pub fn new(head_room: usize, tail_room: usize) -> Self {
        Self(Arc::new(Mutex::new(Kept { head_room, tail_room, ..Kept::default() })))
    }

    pub fn add(&self, line: &str) {
        let (kept, line) = (&mut *self.kept(), sanitise(line.trim_end()) + "\n");
        if kept.tail.is_empty() && kept.head.len() + line.len() <= kept.head_room {
            return kept.head.push_str(&line);
        }
        kept.tail_bytes += line.len();
        while kept.tail_bytes > kept.tail_room
            && let Some(oldest) = kept.tail.pop_front()
        {
            kept.tail_bytes -= oldest.len();
            kept.left_out += 1;
        }
        kept.tail.push_back(line);
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().expect("no thread panics while it adds a line")
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kept = self.kept();
        f.write_str(&kept.head)?;
        if kept.left_out > 0 {
            writeln!(f, "[{} lines left out]", kept.left_out)?;
        }
        kept.tail.iter().try_for_each(|line| f.write_str(line))
    }
}

/// All lines of one game, each with its time and its brain.
#[derive(Clone)]
pub struct Dialogue {
    started: Instant,
    pub lines: Excerpt,
}

#[derive(Clone, Copy)]
pub enum Stream {
    Input,
    Output,
    Errors,
}

/// Writes one brain's part of a dialogue, if one is kept.
#[derive(Clone)]
pub struct DialogueWriter {
    pub dialogue: Option<Dialogue>,
    pub name: String,
}

impl Dialogue {
    pub fn begin() -> Self {
        let half = MAX_DIALOGUE_BYTES / 2;
        Self { started: Instant::now(), lines: Excerpt::new(half, half) }
    }
}

impl DialogueWriter {
    pub fn note(&self, stream: Stream, text: &str) {
        let Some(Dialogue { started, lines }) = &self.dialogue else { return };
        let sign = match stream {
            Stream::Input => '<',
            Stream::Output => '>',
            Stream::Errors => '!',
        };
        let seconds = started.elapsed().as_secs_f64();
        text.lines()
            .for_each(|line| lines.add(&format!("{seconds:8.3} {} {sign} {line}", self.name)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_keeps_both_ends_and_counts_the_rest() {
        let excerpt = Excerpt::new(8, 8);
        ["one\r\n", "three", "a", "b", "six", "\u{1b}[m"].iter().for_each(|line| excerpt.add(line));
        assert_eq!(excerpt.to_string(), "one\n[3 lines left out]\nsix\n [m\n");
    }
}
