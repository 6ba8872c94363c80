import { useSignal } from "@preact/signals";
import { FilePlus2, FolderOpen, Link, Save } from "lucide-preact";
import { Button } from "../ui/Button.tsx";
import { Segments } from "../ui/fields.tsx";
import { AnalysisTool } from "./AnalysisTool.tsx";
import { NewDialog, OpenDialog, SaveDialog, ShareDialog } from "./dialogs.tsx";
import { GameHeader } from "./GameHeader.tsx";
import { Navigation, PreviewButtons } from "./Navigation.tsx";
import { ReviewTool } from "./ReviewTool.tsx";
import { SetupTool } from "./SetupTool.tsx";
import { SolveTool } from "./SolveTool.tsx";
import { StudyBoard } from "./StudyBoard.tsx";
import { type Tool, tool } from "./searches.ts";
import { Variations } from "./Variations.tsx";

const MENU = [
  { name: "New", icon: FilePlus2, Dialog: NewDialog },
  { name: "Open", icon: FolderOpen, Dialog: OpenDialog },
  { name: "Save", icon: Save, Dialog: SaveDialog },
  { name: "Share", icon: Link, Dialog: ShareDialog },
];

const TOOLS = { analysis: AnalysisTool, review: ReviewTool, solve: SolveTool, setup: SetupTool };
const TOOL_NAMES: [Tool, string][] = [
  ["analysis", "Analysis"],
  ["review", "Review"],
  ["solve", "Solve"],
  ["setup", "Set up"],
];

function FileMenu() {
  const chosen = useSignal<(typeof MENU)[number] | undefined>(undefined);
  const Dialog = chosen.value?.Dialog;
  return (
    <div class="row even menu">
      {MENU.map((item) => (
        <Button key={item.name} icon={item.icon} onClick={() => (chosen.value = item)}>
          {item.name}
        </Button>
      ))}
      {Dialog && <Dialog onClose={() => (chosen.value = undefined)} />}
    </div>
  );
}

export function StudyPage() {
  const Chosen = TOOLS[tool.value];
  return (
    <main class="board-page">
      <StudyBoard />
      <div class="panel">
        <FileMenu />
        <section class="card" aria-label="Engine">
          <Navigation />
          <Segments
            hidesLabel
            label="Tool"
            value={tool.value}
            options={TOOL_NAMES}
            onChange={(it) => (tool.value = it)}
          />
          <Chosen />
          <PreviewButtons />
        </section>
        <section class="card" aria-label="Moves">
          <Variations />
        </section>
        <section class="card" aria-label="The game">
          <GameHeader />
        </section>
      </div>
    </main>
  );
}
