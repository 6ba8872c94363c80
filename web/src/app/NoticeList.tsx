import { X } from "lucide-preact";
import { Button, IconButton } from "../ui/Button.tsx";
import { dismiss, type Notice, notices } from "./notices.ts";

function Shown({ notice }: { notice: Notice }) {
  const undo = () => {
    dismiss(notice);
    notice.undo?.();
  };
  return (
    <div class="notice" role={notice.isError ? "alert" : undefined}>
      <p>{notice.text}</p>
      {notice.undo && <Button onClick={undo}>Bring it back</Button>}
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
    </section>
  );
}
