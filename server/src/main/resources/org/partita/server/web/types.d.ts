// The types that the JSDoc comments name: the pages' own, and as much of the REST API's as they read.

export type Query = Record<string, string|number|boolean|undefined>;
export interface Visit { name: string; query: Record<string, string>; signal: AbortSignal }
export interface Shown { title: string; content: unknown; still?: boolean }
export type Page = (visit: Visit) => Promise<Shown>;
export type Column<Row> = [title: string, cell: (row: Row) => unknown, classes?: string];

export interface Problem { status: number; detail: string; hint?: string }

export interface JobCounts { running: number; suspended: number; queued: number; held: number }
export interface NodeSummary { name: string; state: string; cpus: number; cpus_used: number }
export interface Slot { cpus?: number; walltime?: number; starts_at?: number; why_none?: string }
export interface PartitionSummary {
    name: string; scheduler?: string; jobs: JobCounts; cpus: number; cpus_used: number; cpus_out: number;
    node_counts: Record<string, number>; nodes: NodeSummary[];
}
export interface Overview {
    server: string; at: number; jobs: JobCounts; partitions: PartitionSummary[];
    schedulers: {name: string; state: string; last_pass_micros?: number}[];
    queues: {name: string; partition?: string; jobs: JobCounts; slot: Slot}[];
    loans: {lender: string; borrower: string; jobs: number; cpus: number}[];
}

type Resources = Record<string, string|number|boolean|undefined>;
export interface Job {
    id: string; Job_Name: string; Job_Owner: string; euser: string; queue: string; job_state: string; ctime: number;
    Hold_Types: string; Resource_List: Resources; resources_used?: Resources; tree_used?: Resources; comment?: string;
    Account_Name?: string; project?: string; exec_host?: string; Output_Path?: string; Exit_status?: number; deleted_by?: string;
    parent?: string; depend?: string; array?: boolean; array_id?: string; array_state_count?: string;
}
export interface JobListing { jobs: Job[]; next_cursor?: string }
export interface JobTrace { events: {at: number; action: string; actor: string}[] }

export interface Forecast {
    position: number; waiting: number; is_top_job: boolean; top_jobs: number[];
    terms: {name: string; value: string}[];
    nodes: {verdict: string; resource?: string; count: number}[];
    borrowing?: {barred?: object; on_offer: number};
    start: {at?: number; rough: boolean; jobs_without_walltime: number[]; why_unknown?: string};
    advice: {change: string; starts_at?: number}[];
}
export interface Explanation {
    at: number; comment: string; scheduler?: string; borrowed_from: string[]; standstill?: object;
    reservation_start?: number; forecast?: Forecast; no_forecast?: string;
}

export interface PolicyReport {
    scheduler: string; scheduling: boolean; partitions: string[]; comment?: string; no_passes?: string;
    settings: {name: string; value: string; source: string}[];
    passes?: {passes: number; recent?: {micros: {median: number}}};
}
export interface ShareReport {
    fairshare_entity: string; fairshare_usage_res: string;
    tree: {name: string; parent?: string; shares: number; usage: number; fairshare_perc: number; fairshare_factor: number}[];
}
export interface Stay { kind: string; id?: string; name?: string; user?: string; start: number; end?: number; cpus: Record<string, number> }
export interface Timeline {
    at: number; until: number; stays: Stay[]; unplaced: number; cut: boolean;
    nodes: {name: string; cpus: number; in_service: boolean}[];
}

export interface Alert { severity: string; since: number; summary: string; remedy: string; cases: {subject: string; detail: string}[] }
export interface ReportOffer { kind: string; summary: string; parameters: Record<string, string> }
export interface ReportColumn { name: string; unit: string }
export type ReportRow = Record<string, string|number|undefined>;
export interface Report { kind: string; from: number; to: number; zone: string; columns: ReportColumn[]; rows: ReportRow[] }
export interface Series { label: string; data: (number|null)[] }
export interface Plot { labels: string[]; series: Series[]; overTime: boolean; stacked: boolean; unit: string; unshown: number }
export interface Drawing {
    /** What is asked for at first. */
    query?: Query;
    /** The columns that name a bar or a line; by default, the first text. */
    names?: string[];
    /** Columns that are drawn side by side. */
    paired?: string[];
    /** Whether its rows add up to a whole. */
    whole?: boolean;
}
export interface Balance {
    budget: string; holder: string; formula: string; period_end: number; allowance: number; used: number; held: number; left: number;
}
