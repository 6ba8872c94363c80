-- What version 2 adds to `schema.sql`. A new book takes this step too.

-- The positions that were given as stones. A stored line starts at each, so no deletion of a move
-- takes it away. Some books of version 1 have this table already.
CREATE TABLE IF NOT EXISTS starts (
  key TEXT PRIMARY KEY -- the five columns of a position's key, with a space between them
) STRICT, WITHOUT ROWID;

-- A search for several moves has found that no move but the ranked ones is worth more than this.
ALTER TABLE positions ADD others_score INTEGER;
ALTER TABLE positions ADD others_proved TEXT;
ALTER TABLE positions ADD others_plies INTEGER;
ALTER TABLE positions ADD others_depth INTEGER;
ALTER TABLE positions ADD ranked TEXT;

-- The backed-up value, where it differs from what the search found.
ALTER TABLE positions ADD backed_up_score INTEGER;
ALTER TABLE positions ADD backed_up_proved TEXT;
ALTER TABLE positions ADD backed_up_plies INTEGER;
ALTER TABLE positions ADD backed_up_depth INTEGER;
ALTER TABLE positions ADD backed_up_line TEXT;

-- The legal moves to positions that have a backed-up value, whether they were stored from here or not.
ALTER TABLE positions ADD links TEXT;

-- What else Rapfi's database has in a claim.
ALTER TABLE positions ADD claimed_bound TEXT; -- upper, lower or unknown, if the score is not exact
ALTER TABLE positions ADD claimed_mark TEXT; -- one character, in place of a result
