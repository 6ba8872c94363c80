const dataLines = byId("data").textContent.split("\n");
const { plan, summary, llr_bound, trends, efforts, rows: counting, opening_rule, games: gameRows } = JSON.parse(dataLines[0]);
const games = gameRows
  .map(([number, seats, winner, reason, forfeited, length, opening, line]) => ({ number, seats, winner, reason, forfeited, length, opening, line }))
  .sort((a, b) => a.number - b.number);
const names = plan.brains.map(({ name }) => name);
const COLOURS = ["black", "white"];

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const signed = (number) => (Math.round(number) < 0 ? "" : "+") + Math.round(number);
const withInterval = (elo, [low, high]) => `${signed(elo)} [${signed(low)}, ${signed(high)}]`;
const record = ({ wins, draws, losses }) => `+${wins} =${draws} -${losses}`;
const shown = (number, digits = 0) => (Number.isFinite(number) ? number.toLocaleString("en", { maximumFractionDigits: digits }) : "-");
const loser = ({ seats, winner }) => seats[1 - COLOURS.indexOf(winner)];
const replayOf = ({ line }) => (line === null ? null : JSON.parse(dataLines[line]));
const gameColumn = ["Game", (game) => game.number, (game) => button(game.number, () => {
  openGame(game);
  byId("game-title").scrollIntoView();
})];

function showResult() {
  const clocks = [`${plan.turn_ms} ms a move`, plan.match_ms && `${plan.match_ms} ms a game`, plan.increment_ms && `plus ${plan.increment_ms} ms`];
  document.title = byId("title").textContent = names.join(names.length > 2 ? ", " : " against ");
  byId("about").textContent = `${capital(plan.rule).replace("-", " ")}, ${plan.size}×${plan.size}, ${[opening_rule, ...clocks].filter(Boolean).join(", ")}. ` +
    `${summary.games} of ${summary.planned_games} games. Rows count from the ${counting}.`;

  const against = (row, column) => {
    const find = (a, b) => summary.pairings.find(({ brain, opponent }) => brain === a.name && opponent === b.name);
    const theirs = find(column, row);
    return find(row, column) ?? (theirs && { wins: theirs.losses, draws: theirs.draws, losses: theirs.wins });
  };
  const ranked = [...summary.brains].sort((a, b) => b.rating - a.rating);
  table("crosstable", [
    ["Brain", (row) => row.name],
    ["Rating", (row) => row.rating, (row) => withInterval(row.rating, row.rating_interval)],
    ["Score", (row) => row.score, (row) => (row.score === null ? "-" : `${(100 * row.score).toFixed(1)}%`)],
    ...ranked.map((column) => [column.name, (row) => against(row, column)?.wins ?? -1, (row) => (against(row, column) ? record(against(row, column)) : "-")]),
  ], ranked);

  const verdict = ({ brain, opponent, elo, elo_interval, sprt }) => `${brain} against ${opponent}: Elo ${withInterval(elo, elo_interval)}.` +
    (sprt ? ` SPRT ${sprt.elo0},${sprt.elo1}: ${sprt.accepted ? `${sprt.accepted} accepted` : "undecided"}, LLR ${sprt.llr.toFixed(2)}.` : "");
  const { black_wins, white_wins, black_won_twice, white_won_twice } = summary.colours;
  byId("verdicts").textContent = [
    ...summary.pairings.filter(({ elo }) => elo !== null).map(verdict),
    `Black won ${black_wins} games and White ${white_wins}. One colour won twice in ${black_won_twice + white_won_twice} ` +
      `of ${sum(summary.pairings.flatMap(({ pairs }) => pairs))} pairs.`,
    ...(summary.seats ? [`The opener won ${summary.seats.opener_wins} games and the responder ${summary.seats.responder_wins}.`] : []),
  ].join("\n");
}

function showTrends() {
  const lines = (point) => summary.pairings.map(({ brain, opponent }, at) => ({ name: `${brain} against ${opponent}`, points: trends[at].map(point) }));
  const end = Math.max(2, ...trends.map((trend) => trend.at(-1)?.games ?? 0));
  // The first pairs swing widely, and would flatten the rest.
  const settled = trends.flatMap((trend) => trend.slice(trend.length / 8).flatMap(({ elo }) => elo));
  chart("elo", lines(({ games, elo: [low, elo, high] }) => [games, elo, low, high]), { end, low: Math.min(0, ...settled) - 10, high: Math.max(0, ...settled) + 10 });
  byId("sprt").hidden = !plan.sprt;
  const reach = 1.1 * Math.max(llr_bound, ...trends.flat().map(({ llr }) => Math.abs(llr)));
  chart("llr", lines(({ games, llr }) => [games, llr]), { end, low: -reach, high: reach, levels: [-llr_bound, llr_bound] });
}

function showConduct() {
  const lines = efforts.map((own, at) => ({ name: names[at], points: own.flatMap(({ moves, ms }, stones) => (moves ? [[stones + 1, ms / moves]] : [])) }));
  const most = (at) => Math.max(1, ...lines.flatMap(({ points }) => points.map((point) => point[at])));
  chart("times", lines, { end: most(0), low: 0, high: 1.05 * most(1) });

  const total = (row, field) => sum(efforts[row.at].map((effort) => effort[field]));
  const figure = (title, value, digits) => [title, (row) => value(row) || 0, (row) => shown(value(row), digits)];
  table("conduct", [
    ["Brain", (row) => row.name],
    figure("Seconds in all", (row) => total(row, "ms") / 1000),
    figure("Mean ms", (row) => total(row, "ms") / total(row, "moves"), 1),
    figure("Slowest ms", (row) => row.slowest_ms),
    figure("Mean depth", (row) => total(row, "depth") / total(row, "depths_told"), 1),
    figure("Nodes a ms", (row) => total(row, "nodes") / total(row, "counted_ms")),
    figure("MB", (row) => Math.ceil((row.memory_bytes ?? NaN) / 2 ** 20)),
    ["Forfeits", (row) => row.forfeits, (row) => Object.entries(row.forfeit_reasons).map(([why, count]) => `${count} ${why}`).join(", ") || "none"],
    ["Failed launches", (row) => row.failed_launches],
  ], summary.brains.map((brain, at) => ({ ...brain, at })));

  const forfeits = games.filter((game) => game.forfeited);
  byId("forfeits").hidden = !forfeits.length;
  table("forfeits", [gameColumn, ["Forfeited by", (game) => names[loser(game)]], ["Reason", (game) => game.reason, (game) => replayOf(game).detail]], forfeits);
}

function showOpenings() {
  const rows = new Map();
  games.forEach((game, at) => {
    if (game.opening === null) return;
    if (!rows.has(game.opening)) rows.set(game.opening, { index: game.opening, black: 0, draw: 0, white: 0, twice: 0, wins: 0, draws: 0, losses: 0 });
    const row = rows.get(game.opening);
    const partner = game.number % 2 === 0 && games[at - 1]?.number === game.number - 1 ? games[at - 1] : null;
    row[game.winner]++;
    row.twice += game.winner !== "draw" && game.winner === partner?.winner;
    if (game.seats.includes(0)) row[game.winner === "draw" ? "draws" : loser(game) === 0 ? "losses" : "wins"]++;
  });
  byId("by-opening").hidden = !rows.size;
  table("openings", [
    ["Opening", (row) => row.index, (row) => button(`${row.index + 1}. ${plan.openings[row.index]}`, () => {
      listGames(row.index);
      byId("games-title").scrollIntoView();
    })],
    ["Black won", (row) => row.black],
    ["Drawn", (row) => row.draw],
    ["White won", (row) => row.white],
    ["Pairs won by one colour", (row) => row.twice],
    [names[0], (row) => row.wins - row.losses, record],
  ], [...rows.values()]);
}

const OUTCOMES = [
  ["All games", () => true],
  ...names.map((name, at) => [`Lost by ${name}`, (game) => loser(game) === at]),
  ["Drawn", (game) => game.winner === "draw"],
];

function listGames(opening) {
  const [[, hasOutcome], reason] = [OUTCOMES[byId("outcome").selectedIndex], byId("reason").value];
  const isWanted = (game) => hasOutcome(game) && (!reason || game.reason === reason) && (opening === null || game.opening === opening);
  byId("outcome").onchange = byId("reason").onchange = () => listGames(opening);
  Object.assign(byId("all-openings"), { hidden: opening === null, textContent: `Only opening ${opening + 1} ×`, onclick: () => listGames(null) });
  table("games", [
    gameColumn,
    ["Black", (game) => names[game.seats[0]]],
    ["White", (game) => names[game.seats[1]]],
    ["Winner", (game) => capital(game.winner)],
    ["Reason", (game) => game.reason],
    ["Moves", (game) => game.length],
  ], games.filter(isWanted));
}

const winRate = ({ score, win_rate, mate }) => win_rate ?? (mate ? Number(mate > 0) : 1 / (1 + Math.exp(-score / {{score_per_logit}})));
const standing = ({ score, win_rate, mate }) =>
  mate ? `${mate > 0 ? "win" : "loss"} in ${Math.abs(mate)}` : win_rate === undefined ? `score ${signed(score)}` : `win rate ${(100 * win_rate).toFixed(1)}%`;

function openGame(game) {
  const replay = replayOf(game);
  const [black, white] = game.seats.map((seat) => names[seat]);
  byId("game-title").textContent = `Game ${game.number}: ${black} (Black) against ${white}` +
    (replay ? "" : ". The page had no room for its moves; they are in the match's folder.");
  byId("replay").hidden = !replay;
  if (!replay) return;
  const moves = replay.moves.map(([move, ms, evaluation, depth, nodes, line], at) =>
    ({ number: at + 1, colour: COLOURS[at % 2], brain: [black, white][at % 2], move, ms, evaluation, depth, nodes, line }));
  const told = ({ number, brain, move, ms, evaluation, depth, nodes, line }) => number <= replay.opening_moves ? `${number}. ${move}, from the opening` :
    [`${number}. ${move} by ${brain}: ${ms} ms`, evaluation && standing(evaluation), depth && `depth ${depth}`, nodes && `${shown(nodes)} nodes`].filter(Boolean).join(", ") +
    (line ? `\n${line.replace(/(\d)([a-z])/g, "$1 $2")}` : "");
  const scores = COLOURS.map((own, seat) => ({
    name: `${[black, white][seat]} (${capital(own)})`,
    points: moves.filter(({ colour, evaluation }) => colour === own && evaluation).map(({ number, evaluation }) => [number, 100 * Math.abs(seat - winRate(evaluation))]),
  }));
  const go = connectControls((count) => {
    drawBoard(plan.size, moves.slice(0, count).filter(({ move }) => move !== "pass"), count, counting);
    chart("scores", scores, { end: Math.max(moves.length, 1), low: 0, high: 100, levels: [50], cursor: count, onpick: go });
    byId("move").textContent = count > 0 ? told(moves[count - 1]) : "The start.";
    byId("previous").textContent = count > 1 ? told(moves[count - 2]) : "";
  });
  byId("detail").textContent = replay.detail + (replay.opening ? `. ${replay.opening.opener} opened, and the steps were: ${replay.opening.steps.join(" ")}` : "");
  Object.assign(byId("stderr"), { hidden: !replay.stderr, textContent: replay.stderr });
  byId("stderr").scrollTop = byId("stderr").scrollHeight;
  byId("slider").max = moves.length;
  go(moves.length);
}

showResult();
showTrends();
showConduct();
showOpenings();
byId("outcome").append(...OUTCOMES.map(([title]) => new Option(title)));
byId("reason").append(new Option("Any reason", ""), ...[...new Set(games.map((game) => game.reason))].sort().map((reason) => new Option(reason)));
listGames(null);
if (games.length) openGame(games[0]);
