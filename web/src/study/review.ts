// Where the board stands in the review that is shown.

import { computed } from "@preact/signals";
import { review, study } from "./study.ts";

/** How many moves it has, if they are those of the reviewed line. */
export const placeInReview = computed(() => {
  const [here, reviewed] = [study.value.board.line.moves, review.value?.line.moves];
  const isOnLine = here.every(
    ({ point }, index) => reviewed?.[index] && point === reviewed[index].point,
  );
  return isOnLine ? here.length : undefined;
});

export const reviewedMoveHere = computed(() =>
  review.value?.moves.find(({ number }) => number === placeInReview.value),
);
