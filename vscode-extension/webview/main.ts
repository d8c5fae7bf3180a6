import type { ToPanel } from "../src/messages";
import { host } from "./dom";
import { showExplanation } from "./explanation";
import { showReport } from "./report";

let shown = "";

window.addEventListener("message", ({ data }: MessageEvent<ToPanel>) => {
  // Most moves of the cursor change nothing, and redrawing would lose the scroll position.
  const arrived = JSON.stringify(data);
  if (arrived === shown) {
    return;
  }
  shown = arrived;
  if ("report" in data) {
    showReport(data.report);
  } else {
    showExplanation(data.explanation);
  }
});
host.postMessage("ready");
