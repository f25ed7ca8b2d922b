// The replies of the API, as far as the page reads them: see server/openapi.json and docs/reference/report.md.

export type Values = Record<string, string>;
export type Answer = "same" | "different" | "unsure" | "none";

export interface Status {
  status: string;
  reading: boolean;
  records: number;
  rejected_rows: number;
  columns: string[];
  id_column: string | null;
  has_clusters: boolean;
  lasting: boolean;
  downloads: string[];
}

export interface Row {
  id: string;
  values: Values;
}
export interface Found extends Row {
  cluster_id: string | null;
  cluster_size: number;
}
export interface Pair {
  id_a: string;
  id_b: string;
}
export interface Decision extends Pair {
  decision: Answer;
  purpose: string;
  by: string;
  time: string;
}
export interface Wanted extends Pair {
  decision: Answer;
  was: Answer;
  purpose?: string;
}
export interface Shown {
  records?: Row[];
  clusters?: { size: number; ids: string[] }[];
  audit?: string;
}
export interface Entry {
  id: string;
  decisions: Decision[];
}
export interface Change {
  change: "learn" | "unlearn" | "column";
  column?: string;
  role?: string;
  subject?: string;
}
export interface Move {
  id: string;
  before: string;
  after: string;
}
export interface Outcome {
  merged: number;
  split: number;
  records: Move[];
  version: string;
}
export type Marks = Record<string, "same" | "filler" | "no_evidence" | undefined>;
export interface Link extends Pair {
  score: number;
  decision: Answer | null;
}
export interface Question extends Pair {
  values_a: Values;
  values_b: Values;
}
export interface Effect {
  answers: number;
  applied: number;
  linked: number;
  unlinked: number;
}

export interface ClusterSummary {
  cluster_id: string;
  size: number;
  weakest_score: number | null;
  values: Values;
}
export interface Cluster {
  cluster_id: string;
  size: number;
  records: Row[];
  merged: Values;
  sources: Values;
  links: Link[];
  related?: Related[];
  related_count?: number;
}
export interface Related extends Row {
  cluster_id: string;
  relation: "possible_match" | "household" | "same_address";
  score: number;
  size: number;
}

export interface Bits {
  stranger: number;
  rival: number;
}
export interface Fact {
  name: string;
  values: string[];
  agreement: string;
  bits: Bits;
}
export interface Explanation {
  ids: string[];
  facts: Fact[];
  rival: string;
  prior: Bits;
  moved?: Bits;
  correction?: Bits;
  total: Bits;
  probability: number;
  ground: string;
  decision?: Answer;
}

export interface Interval {
  value: number;
  low: number;
  high: number;
  answers: number;
}
export interface Estimate {
  precision: Interval | null;
  recall: Interval | null;
  unanswered: number;
  threshold: { present: number; suggested: number } | null;
}
export interface Quality {
  precision: number | null;
  recall: number | null;
  f1: number | null;
}
export interface Tally {
  value: string;
  count: number;
}
export interface Column {
  name: string;
  role: string;
  filled: number;
  subject: string;
  why?: string;
  filler_share: number;
  distinct: number;
  commonest?: Tally[];
  fillers?: Tally[];
}
export interface Profile {
  entity: string | null;
  sampled: number;
  columns: Column[];
}
export interface Report {
  records: number;
  rows: { rejected: number };
  pairs?: { count: number; quality: Quality | null };
  clusters?: { count: number; duplicates: number; largest: number; quality: Quality | null };
  estimate?: Estimate | null;
  warnings?: { cause: string; way_out: string }[];
}

/** The reply of each GET under /api. */
export interface Replies {
  status: Status;
  report: { report: Report; profile: Profile | null };
  search: { records: Found[]; more: boolean; misspelt: boolean };
  clusters: { total: number; clusters: ClusterSummary[] };
  cluster: Cluster;
  explanation: Explanation;
  review: { questions: Question[]; effect: Effect };
  estimate: { estimate: Estimate | null; sample: string | null };
  audit: { sample: string | null };
  records: Row;
  history: { total: number; entries: Entry[]; values: Record<string, Values> };
  columns: { roles: string[]; given_roles: Values; given_subjects: Values; fixed: boolean };
  decisions: { decisions: Decision[] };
}

/** What an element may hold. A string is always text, and false is nothing. */
export type Content = Node | string | false | Content[];

/** Draws a screen from the parameters in the page's address. */
export type Screen = (status: Status, parameters: URLSearchParams) => Content | Promise<Content>;
