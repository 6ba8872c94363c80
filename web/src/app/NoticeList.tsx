import { X } from "lucide-preact";
import { UnsavedNotice } from "../storage/UnsavedNotice.tsx";
import { IconButton } from "../ui/Button.tsx";
import { dismiss, type Notice, notices } from "./notices.ts";

function Shown({ notice }: { notice: Notice }) {
  return (
    <div class="notice" role={notice.isError ? "alert" : undefined}>
      <p>{notice.text}</p>
      <IconButton icon={X} label="Dismiss" onClick={() => dismiss(notice)} />
    </div>
  );
}

export function NoticeList() {
  return (
    <section class="notices" aria-label="Messages" aria-live="polite">
      {notices.value.map((notice) => (
        <Shown key={notice.text} notice={notice} />
      ))}
      <UnsavedNotice />
    </section>
  );
}
