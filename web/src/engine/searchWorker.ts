// The page's one worker that searches.

import { JobQueue, startInBrowser } from "./jobQueue.ts";

const jobs = new JobQueue(startInBrowser);

export const startJob = jobs.start.bind(jobs);
