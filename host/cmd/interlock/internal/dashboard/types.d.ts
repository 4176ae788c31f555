// What the API answers. The Go types of the same names say what each field means.

type Counts = Record<string, number>;

interface Decision {
  id: string;
  ts: string;
  source: string;
  outcome: string;
  verdict: string;
  tool: string;
  agent?: string;
  identity?: string;
  profile?: string;
  model?: string;
  conversation?: string;
  project?: string;
  dir?: string;
  subject?: string;
  command?: string;
  call?: string;
  rule?: string;
  reason?: string;
  safer_way?: string;
  judge?: string;
  judge_reason?: string;
  code?: string;
  no_code?: string;
  copy?: string;
  not_kept?: string;
  kind?: string;
  secrets?: number;
}

interface Bar {
  start: number;
  end: number;
  since: string;
  until: string;
  counts: Counts;
}

interface LogFacts {
  records: number;
  names: string[];
  is_own: boolean;
  gaps: string[];
  projects: string[];
  agents: string[];
  profiles: string[];
  outcomes: string[];
}

interface Summary {
  total: number;
  since: number;
  until: number;
  command: string;
  chart: { has_days: boolean; bars: Bar[] };
  by_rule: Record<string, Counts>;
  outcomes: Counts;
  masked: Counts;
  conversations: { id: string; agent: string; project: string; last: string }[];
  log: LogFacts;
}

interface OpenKind {
  name: string;
  calls: number;
  example: string;
  entry?: string;
  why?: "needs-judge" | "arguments" | "unknown" | "partial";
}

interface OpenCalls {
  sorted: number;
  kinds: OpenKind[];
}

interface Exception {
  entries?: string[];
  file?: string;
  refusal?: string;
  explain?: string;
}

interface ListedCopy {
  id: string;
  ts: string;
  project: string;
  tool: string;
  subject: string;
  files: { path: string; fate: string }[];
  more_files: number;
  not_kept?: string;
}

interface CopiesView {
  total: number;
  copies: ListedCopy[];
  is_off: boolean;
  fault?: string;
}

interface Place {
  origin: string;
  source?: string;
  line?: number;
}

interface CatalogueRule {
  id: string;
  verdict: string;
  reason: string;
  safer_way?: string;
  on: boolean;
  locked: boolean;
  stops?: string[];
}

interface Relaxation extends Place {
  field: string;
  from?: string;
  to: string;
  refused: boolean;
  refused_by?: string;
}

interface PolicyView {
  state: string;
  level: string;
  workspace: string;
  monitors: boolean;
  is_gateway_log: boolean;
  rules: CatalogueRule[];
  machine: string[];
  fields: ({ name: string; value: string } & Place)[];
  rulebooks: ({ name: string; version: string; rules: object[] } & Place)[];
  relaxations: Relaxation[];
  problems: { source: string; line?: number; cause: string; inactive: string; repair: string }[];
}

interface Checked {
  verdict: "allow" | "ask" | "deny";
  cleared: boolean;
  rule: string;
  reason: string;
  safer_way?: string;
  exception?: Exception;
}

/** What may stand inside an element. Nothing is drawn for an empty value. */
type Child = Node | string | false | undefined;
