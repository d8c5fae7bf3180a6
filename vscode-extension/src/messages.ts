// What passes between the server, the extension and its panels.

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Status {
  uri: string;
  label: string | null;
  detail: string;
  held: boolean;
}

/** Something worth rating points. `jump` is null once its text has been edited. */
export interface Scored {
  points: number;
  jump: Range | null;
}

export interface Edge extends Scored {
  kind: string;
  from: Range;
  to: Range;
}

export interface FunctionShare extends Scored {
  name: string;
}

export interface DrawnFunction extends FunctionShare {
  firstLine: number;
  lines: string[];
  edges: Edge[];
}

export interface Explanation extends Status {
  function: DrawnFunction | null;
  functions: FunctionShare[];
  findings: (Scored & { text: string })[];
}

export interface Report {
  title: string;
  sections: {
    heading: string;
    rows: { label: string; value: string; uri: string | null; line: number }[];
  }[];
  warnings: string[];
  notes: string[];
}

export interface CommandResult {
  status: "ok" | "abstained" | "error" | "cancelled";
  reason: string | null;
  report?: Report;
  line?: number | null;
}

export type ToPanel = { explanation: Explanation } | { report: Report };
export type FromPanel = "ready" | { uri: string; range: Range };
