import { Benchmark } from "./Benchmark.tsx";
import { Diagram } from "./Diagram.tsx";
import { Licences } from "./Licences.tsx";
import { FOULS, KEYS, type Lesson, OPENINGS, RULES, SHAPES } from "./lessons.ts";

function Lessons({ lessons }: { lessons: Lesson[] }) {
  return (
    <div class="lessons">
      {lessons.map(({ name, text, rows }) => (
        <section key={name} class="card">
          <Diagram rows={rows} />
          <h3>{name}</h3>
          <p>{text}</p>
        </section>
      ))}
    </div>
  );
}

function Glossary({ entries }: { entries: string[][] }) {
  return (
    <dl>
      {entries.map(([term, meaning]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}

export function LearnPage() {
  return (
    <main class="article">
      <h2>Five in a row</h2>
      <p>
        Black and White take turns to put a stone on a crossing, and Black begins. Stones never
        move. The first to have five in a row, across, down or diagonally, wins. A full board is a
        draw.
      </p>
      <Glossary entries={RULES} />

      <h2>The basic shapes</h2>
      <p>A single threat is simply blocked. You win by making two with one stone.</p>
      <Lessons lessons={SHAPES} />
      <p>
        Each threat leaves the opponent few answers, so threats can be chained. A win by a chain of
        fours is called VCF, and one that also uses threes VCT. The puzzles train both.
      </p>

      <h2>Renju's forbidden points</h2>
      <p>
        Moving first is a great advantage, so Renju denies Black three shapes. A stone that makes
        exactly five is always allowed.
      </p>
      <Lessons lessons={FOULS} />

      <h2>Opening rules</h2>
      <p>
        Tournaments level the game at its start. If your opponent may take your colour, you had
        better lay a fair position.
      </p>
      <Glossary entries={OPENINGS} />

      <h2>Keys</h2>
      <Glossary entries={KEYS} />

      <h2>The engine</h2>
      <p>
        Shisan runs on your own device, and sends nothing anywhere. It is free software under the
        MIT licence.
      </p>
      <Benchmark />
      <Licences />
    </main>
  );
}
