// Each sample's outcome. One that failed is open, with the first line that differs marked.
import type { Sample } from "../src/messages";
import { element } from "./dom";

export function drawSamples(samples: Sample[]): Node[] {
  const firstFailed = samples.find(hasFailed);
  return samples.map((sample) => {
    const { name, passed, failure, input, expected, got } = sample;
    const unjudged = expected === null ? "ran; no output is expected" : "differs, but may be right too";
    const outcome = failure ?? (passed === null ? unjudged : passed ? "passed" : "wrong answer");
    const [sign, tone] = hasFailed(sample) ? ["✗", "error"] : passed ? ["✓", "passed"] : ["•", ""];
    const differing = passed === false ? firstDifference(expected ?? "", got) : -1;
    const columns = [
      column("Input", input, -1),
      ...(expected === null ? [] : [column("Expected", expected, differing)]),
      column("Got", got, differing),
    ];
    const summary = element("summary", "", element("b", tone, sign), ` ${name}: ${outcome}`);
    const details = element("details", "sample", summary, element("div", "columns", ...columns));
    details.open = sample === firstFailed;
    return details;
  });
}

function hasFailed(sample: Sample): boolean {
  return sample.passed === false || sample.failure !== null;
}

function firstDifference(expected: string, got: string): number {
  const words = (text: string) => text.split("\n").map((line) => line.trim().split(/\s+/).join(" "));
  const [one, other] = [words(expected), words(got)];
  return (one.length > other.length ? one : other).findIndex((_, n) => (one[n] ?? "") !== (other[n] ?? ""));
}

function column(heading: string, text: string, marked: number): Node {
  const lines = (text.trimEnd() || "(nothing)").split("\n");
  const rows = lines.map((line, n) => (n === marked ? element("mark", "", `${line}\n`) : `${line}\n`));
  return element("div", "", element("h3", "", heading), element("pre", "", ...rows));
}
