import { useSignal } from "@preact/signals";
import { Settings2 } from "lucide-preact";
import { LearnPage } from "../learn/LearnPage.tsx";
import { PlayPage } from "../play/PlayPage.tsx";
import { PuzzlesPage } from "../puzzles/PuzzlesPage.tsx";
import { StudyPage } from "../study/StudyPage.tsx";
import { IconButton } from "../ui/Button.tsx";
import { capitalised } from "../ui/words.ts";
import { NoticeList } from "./NoticeList.tsx";
import { dismissNotes } from "./notices.ts";
import { PAGES, page } from "./pages.ts";
import { SettingsDialog } from "./SettingsDialog.tsx";

const CONTENTS = { play: PlayPage, study: StudyPage, puzzles: PuzzlesPage, learn: LearnPage };

export function App() {
  const showsSettings = useSignal(false);
  const Content = CONTENTS[page.value];
  return (
    <>
      <header class="app-header">
        <h1>
          <span class="logo" aria-hidden="true" />
          <span class="name">Shisan</span>
        </h1>
        <nav aria-label="Pages">
          {PAGES.map((name) => (
            <a
              key={name}
              href={`#${name}`}
              onClick={dismissNotes}
              aria-current={name === page.value ? "page" : undefined}
            >
              {capitalised(name)}
            </a>
          ))}
        </nav>
        <IconButton
          icon={Settings2}
          label="Settings"
          onClick={() => (showsSettings.value = true)}
        />
      </header>
      <Content />
      {showsSettings.value && <SettingsDialog onClose={() => (showsSettings.value = false)} />}
      <NoticeList />
    </>
  );
}
