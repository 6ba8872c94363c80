-- A book of version 1. `version-2.sql` has the rest.
CREATE TABLE positions (
  -- The key. Points are SGF's two letters, run together. Of a position's eight images one is kept.
  rule INTEGER NOT NULL, -- Gomocup's number
  size INTEGER NOT NULL,
  to_move TEXT NOT NULL, -- B or W
  black TEXT NOT NULL,
  white TEXT NOT NULL,

  -- What the search found, for the side to move: a score, or a proved result.
  score INTEGER,
  proved TEXT CHECK (proved IN ('win', 'loss')),
  plies INTEGER, -- the five comes within so many moves of both sides, if that is known
  depth INTEGER,
  line TEXT, -- the best move first

  -- The solver's answer.
  solved TEXT CHECK (solved IN ('vcf', 'vct', 'none')),
  solved_line TEXT,

  -- What a file or a person says, for the side to move.
  claimed TEXT CHECK (claimed IN ('win', 'loss', 'draw')),
  claimed_score INTEGER, -- with a win or a loss, 30000 less the plies, signed
  claimed_depth INTEGER,

  moves TEXT NOT NULL, -- those that were stored from here; a pass is --
  grown INTEGER NOT NULL, -- how many best moves `shisan book grow` has searched for
  labels TEXT, -- a JSON object, by point
  comment TEXT,

  PRIMARY KEY (rule, size, to_move, black, white)
) STRICT, WITHOUT ROWID
