import { Engine, Game, solve, verifyProof } from "shisan";

function show(text: string | undefined): void {
  document
    .querySelector("ol")
    ?.append(Object.assign(document.createElement("li"), { textContent: text }));
}

const [game, engine] = [new Game("renju"), new Engine()];
while (!game.isOver) {
  const [first = ""] = game.legalMoves();
  game.play(game.toMove === "black" ? first : (await engine.search(game, { nodes: 2000 })).move);
}
show(game.outcome);

const stop = new AbortController();
document.querySelector("button")?.addEventListener("click", () => stop.abort());
let reports = 0;
const onProgress = () => reports++ === 0 && show("searching");
await engine
  .analyse(new Game("renju", { moves: "h8 i9" }), {
    seconds: Infinity,
    signal: stop.signal,
    onProgress,
  })
  .catch((error: Error) => show(error.name));

const four = new Game("freestyle", { moves: "g8 f8 h8 a1 i8 o1 j8" });
show(`${four.toMove} blocks on ${(await engine.search(four, { nodes: 2000 })).move}`);

const three = new Game("freestyle", { moves: "g8 a1 h8 o1 i8 a15" });
const { result, proof = "" } = await solve(three, { nodes: 100_000, proof: true });
await verifyProof(proof);
show(`${result}, and its proof holds`);
