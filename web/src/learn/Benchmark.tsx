import { useSignal, useSignalEffect } from "@preact/signals";
import { Gauge } from "lucide-preact";
import { startJob } from "../engine/searchWorker.ts";
import { Button } from "../ui/Button.tsx";

/** The totals that end the output of `pbrain-shisan bench`. */
const TOTALS = 3;

export function Benchmark() {
  const [isRunning, result] = [useSignal(false), useSignal("")];
  const finish = (text: string) => ([result.value, isRunning.value] = [text, false]);
  useSignalEffect(() => {
    if (!isRunning.value) return undefined;
    result.value = "";
    return startJob(
      { kind: "bench" },
      { done: (lines) => finish(lines.slice(-TOTALS).join(", ")), failed: finish },
    );
  });
  return (
    <div class="row">
      <Button icon={Gauge} disabled={isRunning.value} onClick={() => (isRunning.value = true)}>
        Measure its speed
      </Button>
      <output aria-label="Benchmark">{result}</output>
    </div>
  );
}
