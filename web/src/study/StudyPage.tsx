import type { FunctionComponent } from "preact";
import { Segments } from "../ui/fields.tsx";
import { AnalysisTool } from "./AnalysisTool.tsx";
import { FileMenu } from "./FileMenu.tsx";
import { GameHeader } from "./GameHeader.tsx";
import { Navigation } from "./Navigation.tsx";
import { ReviewTool } from "./ReviewTool.tsx";
import { SetupTool } from "./SetupTool.tsx";
import { SolveTool } from "./SolveTool.tsx";
import { StudyBoard } from "./StudyBoard.tsx";
import { chosenTab, isTool, isWide, type Tab, tab } from "./tabs.ts";
import { Variations } from "./Variations.tsx";

function FileTab() {
  return (
    <>
      <FileMenu onOpened={() => (chosenTab.value = "moves")} />
      <GameHeader />
    </>
  );
}

const TABS: Record<Tab, [name: string, content: FunctionComponent]> = {
  moves: ["Moves", Variations],
  analysis: ["Analysis", AnalysisTool],
  review: ["Review", ReviewTool],
  solve: ["Solve", SolveTool],
  setup: ["Set up", SetupTool],
  file: ["File", FileTab],
};

function Tabs() {
  const offered = (Object.keys(TABS) as Tab[]).filter((it) => !isWide.value || isTool(it));
  const [name, Content] = TABS[tab.value];
  return (
    <>
      <Segments<Tab>
        hidesLabel
        label="Tool"
        value={tab.value}
        options={offered.map((it) => [it, TABS[it][0]])}
        onChange={(it) => (chosenTab.value = it)}
      />
      <section key={name} class="card tool" aria-label={name}>
        <Content />
      </section>
    </>
  );
}

/** The board stays in view, and only the cards beside or below it scroll. */
export function StudyPage() {
  return (
    <main class={isWide.value ? "board-page study wide" : "board-page study narrow"}>
      <StudyBoard />
      <div class="panel">
        <Navigation />
        {isWide.value ? (
          <section class="card tool" aria-label="Moves">
            <Variations />
          </section>
        ) : (
          <Tabs />
        )}
      </div>
      {isWide.value && (
        <div class="panel">
          <FileMenu />
          <section class="card" aria-label="The game">
            <GameHeader />
          </section>
          <Tabs />
        </div>
      )}
    </main>
  );
}
