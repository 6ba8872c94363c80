// JavaScript Promise Integration, which TypeScript's library does not know yet.
declare namespace WebAssembly {
  class Suspending {
    constructor(imported: () => Promise<void>);
  }
  function promising(exported: () => void): () => Promise<void>;
}
